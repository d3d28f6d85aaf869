#include "cli/selection.h"

static exit_status list(const invocation *call, error *out) {
    selection chosen;
    if (!selection_load(call, &chosen, out)) {
        return EXIT_BAD;
    }
    for (int64_t index = 0; index < chosen.count && !ferror(stdout); index++) {
        suite_entry entry;
        selection_get(&chosen, index, &entry);
        puts(entry.id);
    }
    selection_free(&chosen);
    return EXIT_OK;
}

const command list_command = {.name = "list",
                              .operands = "SUITE...",
                              .summary = "Print the id of every problem, one a line.",
                              .examples =
                                  "ridgebench list quick\n"
                                  "ridgebench list headline --filter '^prelu/' --shard 1/2\n",
                              .groups = OPTIONS_SELECT,
                              .run = list};
