#include "cli/command.h"
#include "gate/sampler.h"

static exit_status run_sample(const invocation *call, error *out) {
    return sampler_serve(&call->shared.run, out) ? EXIT_OK : EXIT_BAD;
}

/* It takes whatever the gate gives to `check`, and ignores what it has no use for. */
const command sample_command = {
    .name = "sample",
    .operands = "",
    .summary = "Serve one side of `gate`; not for use by hand.",
    .examples = "ridgebench gate --base old/ridgebench --new build/ridgebench quick\n",
    .groups = OPTIONS_SELECT | OPTIONS_PLACE | OPTIONS_BACKEND | OPTIONS_CHECK,
    .run = run_sample};
