#include "cli/gate_sides.h"
#include "cli/values.h"
#include "cli/verdicts.h"
#include "gate/rounds.h"
#include "machine/team.h"
#include "run/interrupt.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#define USUAL_THRESHOLD "2.5%"

static const option gate_options[] = {
    {.name = "base", .value = "PATH", .help = "a ridgebench executable, or a plug-in (.so)"},
    {.name = "new", .value = "PATH", .help = "the one that must be no slower"},
    {.name = "base-args", .value = "OPTIONS", .help = "options for the base alone"},
    {.name = "new-args", .value = "OPTIONS", .help = "options for the new side alone"},
    {.name = "budget",
     .value = "TIME",
     .help = "start no more timing after this long, such as 5min"},
    VERDICT_OPTIONS(USUAL_THRESHOLD),
    {0}};

typedef struct {
    verdicts report;
    gate_side sides[SIDES];
    round_limits limits;
    FILE *input; /* a copy of standard input, which both sides must read */
} gating;

static bool read_limits(const invocation *call, round_limits *limits, error *out) {
    const given_option *budget = invocation_find(call, "budget");
    double seconds = INFINITY;
    if (budget && !parse_duration(budget->text, &seconds, out)) {
        return fail_option(out, budget, out->text);
    }
    *limits = (round_limits){.deadline = seconds_now() + seconds,
                             .timeout = call->shared.run.timeout_seconds,
                             .shows_progress = isatty(STDERR_FILENO)};
    return true;
}

static bool keep_input(const invocation *call, gating *self, error *out) {
    for (int i = 0; i < call->operand_count && !self->input; i++) {
        if (strcmp(call->operands[i], "-") != 0) {
            continue;
        }
        self->input = tmpfile();
        for (int byte; self->input && (byte = getchar()) != EOF;) {
            fputc(byte, self->input);
        }
        if (!self->input || fflush(self->input) != 0 || ferror(self->input) || ferror(stdin)) {
            return fail(out, "cannot copy standard input: %s", strerror(errno));
        }
    }
    return true;
}

/* Under OMP_PROC_BIND this process starts out bound to one CPU, which is all that the sides would
 * inherit. Loading the topology undoes that. */
static bool regain_cpus(error *out) {
    topology machine;
    const bool loaded = topology_load(&machine, out);
    topology_free(&machine);
    return loaded;
}

static bool prepare(const invocation *call, gating *self, error *out) {
    if (!gate_side_read(call, "base", &self->sides[BASE], out) ||
        !gate_side_read(call, "new", &self->sides[NEW], out)) {
        return false;
    }
    if (call->operand_count == 0) {
        return fail(out, "`gate` needs a suite, such as `quick`");
    }
    self->report.result.labels[BASE] = self->sides[BASE].label;
    self->report.result.labels[NEW] = self->sides[NEW].label;
    return regain_cpus(out) && read_limits(call, &self->limits, out) &&
           keep_input(call, self, out) && verdicts_open(&self->report, call, USUAL_THRESHOLD, out);
}

static bool measure(const invocation *call, gating *self, error *out) {
    comparison *result = &self->report.result;
    for (int side = 0; side < SIDES; side++) {
        if (!side_check(&self->sides[side], call->operands, call->operand_count, self->input,
                        &result->results[side], out) ||
            interrupt_requested()) {
            return false;
        }
    }
    if (!comparison_pair(result, &self->report.limits, out)) {
        return false;
    }
    comparison_notice_differences(result);
    return gate_rounds(result, self->sides, &self->limits, out);
}

/* A gate that breaks off still writes its reports, which say so. */
static exit_status measure_and_report(const invocation *call, gating *self, error *out) {
    interrupt_catch();
    error reason = {""};
    if (!measure(call, self, &reason)) {
        self->report.result.unfinished = reason;
    }
    if (interrupt_requested()) {
        self->report.result.count = 0;
        fail(&self->report.result.unfinished, "interrupted");
    }
    const exit_status status = verdicts_report(&self->report, out);
    return interrupt_requested() ? EXIT_INTERRUPTED : status;
}

static exit_status run_gate(const invocation *call, error *out) {
    gating self = {};
    const exit_status status =
        prepare(call, &self, out) ? measure_and_report(call, &self, out) : EXIT_BAD;
    if (self.input) {
        fclose(self.input);
    }
    gate_side_free(&self.sides[BASE]);
    gate_side_free(&self.sides[NEW]);
    verdicts_free(&self.report);
    return status;
}

const command gate_command = {
    .name = "gate",
    .operands = "--base A --new B SUITE...",
    .summary = "Time two builds or plug-ins in turn, and fail if the new one is slower.",
    .examples = "ridgebench gate --base old/ridgebench --new build/ridgebench quick\n"
                "ridgebench gate --base main.so --new branch.so suite.yaml --junit gate.xml\n"
                "ridgebench gate --base build/ridgebench --new build/ridgebench quick \\\n"
                "    --base-args '--isa portable' --threshold 5%\n",
    .groups = OPTIONS_SELECT | OPTIONS_PLACE | OPTIONS_BACKEND | OPTIONS_CHECK,
    .own_options = gate_options,
    .run = run_gate};
