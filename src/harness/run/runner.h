/* Checks and times problems, a row for each backend, ISA, variant, thread count and cache mode.
 * The kernels run in a worker process, which is started again after a crash or a hang. */
#ifndef RUN_RUNNER_H
#define RUN_RUNNER_H

#include "machine/ceilings_table.h"
#include "results/row.h"
#include "run/options.h"
#include "spec/suite.h"

typedef struct runner runner;

/* What the options came to on this machine. */
typedef struct {
    run_options options; /* with every default, `all` and `scale` worked out */
    topology machine;
    char host[HOST_NAME_MAX + 1];
    struct {
        char name[PATH_MAX]; /* its own, or its path where two would share a name */
        char version[128];
    } backends[MAX_BACKENDS];
} run_plan;

typedef struct {
    /* Gets the rows that were measured together: those of one thread count and cache mode. They
     * and their text last until it returns. Returning false ends runner_run. */
    bool (*on_rows)(void *context, const result_row rows[], size_t count, error *out);
    /* May be null. True leaves out a backend's rows for the current problem. */
    bool (*is_done)(void *context, const char *backend, int threads, const char *cache);
    void *context;
} row_sink;

/* Validates the options against the machine, starts the worker and loads the backends. The worker
 * is this same executable, whose main must hand WORKER_COMMAND to worker_main. */
runner *runner_open(const run_options *options, error *out);
void runner_close(runner *state);

/* Ends the worker, whose CPU time then counts as this process's. A later call starts another. */
void runner_stop_worker(runner *state);

const run_plan *runner_plan(const runner *state);

/* Holds for the problems that follow, in place of what the options said. They must have been
 * `timed` if this is. */
void runner_treat(runner *state, const treatment *how);

/* A wrong result, a crash or a skip is a row, not a failure. It fails if the sink does, if no
 * worker can be started, or once interrupt_requested(). */
bool runner_run(runner *state, const suite_entry *entry, const row_sink *sink, error *out);

/* Measures the ceilings of a team of this size. */
bool runner_ceilings(runner *state, int threads, ceilings_request request, ceilings_table *table,
                     error *out);

#endif
