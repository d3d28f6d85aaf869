#include "fuzz.h"

#include "spec/benchdnn/perf_report.h"

static void write_perf_row(const batch_problem *problem) {
    char line[256];
    const perf_facts facts = {problem, 0, problem->line, "", "", "", 1, 1, 1, 1, 1, 1};
    FILE *stream = fmemopen(line, sizeof line, "w");
    if (stream != nullptr) {
        perf_write_row(stream,
                       perf_template_of(problem->controls->perf_template, problem->given.owner),
                       &facts);
        fclose(stream);
    }
}

/* Finds --batch and --match, which lead into other files and into libc's regular expressions. */
static bool reaches_outside(const uint8_t *data, size_t size) {
    size_t matched = 0;
    for (size_t i = 0; i < size && matched < 4; i++) {
        if (data[i] > ' ' && data[i] != '\\') {
            matched = (data[i] | ' ') == "atch"[matched] ? matched + 1 : (data[i] | ' ') == 'a';
        }
    }
    return matched == 4;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    error cause;
    batch *loaded = reaches_outside(data, size)
                        ? nullptr
                        : batch_parse("fuzz", (const char *)data, size, &cause);
    for (int64_t index = 0; loaded != nullptr && index < batch_size(loaded);
         index = 2 * index + 1) {
        batch_problem problem;
        batch_get(loaded, index, &problem);
        if (problem.entry.skip_reason == nullptr) {
            require_sound(&problem.entry.problem);
            write_perf_row(&problem);
        }
    }
    batch_free(loaded);
    return 0;
}
