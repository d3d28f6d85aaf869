/* Prints rows as benchdnn does: a status line each, performance rows, and a summary. */
#ifndef CLI_BENCHDNN_OUTPUT_H
#define CLI_BENCHDNN_OUTPUT_H

#include "cli/session.h"
#include "spec/benchdnn/batch.h"

enum { FAILURES_SHOWN = 10 };

typedef struct {
    char text[2 * PROBLEM_TEXT_SIZE];
} output_line;

typedef struct {
    FILE *stream;
    const invocation *call;
    const batch *loaded;
    const run_plan *plan; /* the caller sets it before the first row */
    const batch_problem *problem;
    int64_t index;
    double started, last_printed;
    const char *perf_template; /* the one whose header was printed last */
    int64_t passed, skipped, failed, listed;
    double total_min_ms, total_mean_ms;
    output_line failures[FAILURES_SHOWN];
} benchdnn_output;

benchdnn_output benchdnn_output_start(const invocation *call, const batch *loaded);

/* The problem must last until its rows are printed. */
void benchdnn_begin_problem(benchdnn_output *report, const batch_problem *problem, int64_t index);

/* A row_listener, whose context is the benchdnn_output. */
bool benchdnn_print_row(void *context, const result_row *row, error *out);
bool benchdnn_print_listed(benchdnn_output *report, error *out);
void benchdnn_print_summary(const benchdnn_output *report);

#endif
