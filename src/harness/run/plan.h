/* Works out what the options come to on a machine, and refuses what it cannot honour. */
#ifndef RUN_PLAN_H
#define RUN_PLAN_H

#include "run/options.h"

/* How many CPUs may be used besides those that the topology leaves out. */
typedef struct {
    double cpu_quota;  /* of the cgroup; infinite for none */
    int thread_limit;  /* OMP_THREAD_LIMIT */
    int threads_asked; /* OMP_NUM_THREADS, which only sets the default */
} thread_limits;

thread_limits thread_limits_here();

/* Fills in every default. The thread counts come out as plain numbers, rising and distinct. */
bool options_resolve(run_options *options, const topology *machine, thread_limits limits,
                     error *out);

#endif
