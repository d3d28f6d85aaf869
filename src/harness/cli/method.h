/* Describes a run for its record: the machine, the backends, and how rows were measured. */
#ifndef CLI_METHOD_H
#define CLI_METHOD_H

#include "results/meta.h"
#include "results/reader.h"
#include "run/runner.h"

/* The record points into the plan. */
bool describe_run(const run_plan *plan, run_record *run, error *out);

/* Rows that are added to a file must be measured as its others were, on the same kind of CPU. */
bool check_same_method(const result_file *earlier, const run_plan *plan, const run_record *run,
                       error *out);

#endif
