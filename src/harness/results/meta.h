/* NAME.meta.yaml: the record of a run, beside its CSV. */
#ifndef RESULTS_META_H
#define RESULTS_META_H

#include "machine/ceilings_table.h"
#include "machine/record.h"
#include "results/summary.h"

#include <time.h>

/* The ceilings are measured for the smallest team and the largest. */
enum { MAX_CEILINGS = 2 };

typedef struct {
    int argc;
    char *const *argv;
    time_t started;
    double seconds;
    bool finished;
    machine_record record;
    fact_list backends;
    fact_list method;
    summary results;
    int ceiling_count;
    ceilings_table ceilings[MAX_CEILINGS];
} run_record;

/* Replaces the file in one step, so that it is never seen half written. */
bool meta_write(const char *csv_path, const run_record *run, error *out);

#endif
