/* Turns what a worker measured into rows: the problem's columns, the rates and the roofline. */
#ifndef RUN_ROWS_H
#define RUN_ROWS_H

#include "run/protocol.h"
#include "run/runner.h"

#include <core/id.h>

/* What all of a problem's rows share. */
typedef struct {
    result_row common;
    char dtype[PROBLEM_TEXT_SIZE];
    char layout[PROBLEM_TEXT_SIZE];
    char shape[PROBLEM_TEXT_SIZE];
    /* Each pick's thread-seconds at the fewest threads, by cache mode, backend and ISA. */
    double base_work[2][MAX_BACKENDS][MAX_ISAS];
} row_maker;

void rows_start(row_maker *maker, const run_plan *plan, const suite_entry *entry);

/* The row points into all of the arguments. */
result_row rows_make(row_maker *maker, const run_plan *plan, const job *task,
                     const job_report *answer, const outcome *result);

const char *cache_mode_name(bool cold);

#endif
