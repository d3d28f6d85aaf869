#include "cli/selection.h"
#include "spec/benchdnn/case.h"

static exit_status print_lines(const invocation *call, error *out) {
    selection chosen;
    if (!selection_load(call, &chosen, out)) {
        return EXIT_BAD;
    }
    int64_t missing = 0;
    for (int64_t index = 0; index < chosen.count && !ferror(stdout); index++) {
        suite_entry entry;
        selection_get(&chosen, index, &entry);
        char storage[PROBLEM_TEXT_SIZE];
        text_buffer line = text_begin(storage);
        error cause;
        if (problem_to_benchdnn(&entry.problem, entry.name, &line, &cause)) {
            puts(storage);
        } else {
            printf("# %s: %s\n", entry.id, cause.text);
            missing++;
        }
    }
    if (missing > 0) {
        fail(out, "%lld of %lld problems have no benchdnn line; a comment stands for each",
             (long long)missing, (long long)chosen.count);
    }
    const exit_status status = missing < chosen.count ? EXIT_OK : EXIT_BAD;
    selection_free(&chosen);
    return status;
}

const command to_benchdnn_command = {
    .name = "to-benchdnn",
    .operands = "SUITE...",
    .summary = "Print each problem as a benchdnn command line, where one exists.",
    .examples = "ridgebench to-benchdnn pool/max/1x64x112x112/kernel=3/stride=2/pad=1\n"
                "ridgebench to-benchdnn headline --filter '^prelu/'\n",
    .groups = OPTIONS_SELECT,
    .run = print_lines};
