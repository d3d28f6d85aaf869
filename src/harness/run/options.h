/* How to check and time problems. The struct holds no pointers, as it travels to the worker. */
#ifndef RUN_OPTIONS_H
#define RUN_OPTIONS_H

#include "machine/placement.h"
#include "run/impl_filter.h"

#include <limits.h>

enum { MAX_BACKENDS = 16, MAX_ISAS = 4, MAX_THREAD_COUNTS = 64 };

/* In `thread_counts`, beside plain numbers. */
enum { THREADS_ALL = -1, THREADS_SCALE = -2 };

enum { CACHE_WARM = 1 << 0, CACHE_COLD = 1 << 1 };
enum { CHECK_TYPICAL = 1 << 0, CHECK_EDGE = 1 << 1 };

/* All zeros is the default for everything: check builtin on every core. */
typedef struct {
    bool timed; /* false to check only */
    int thread_count_count;
    int thread_counts[MAX_THREAD_COUNTS];
    pinning pin;
    bool has_numa;
    int numa; /* as for topology_bind_memory */
    bool small_pages;
    int backend_count;
    char backends[MAX_BACKENDS][PATH_MAX]; /* "builtin", or a plug-in's path */
    int isa_count;
    char isas[MAX_ISAS][16];
    bool all_variants;
    unsigned cache_modes; /* CACHE_ bits */
    unsigned data_kinds;  /* CHECK_ bits */
    uint64_t seed;
    bool strict;
    char dump_folder[PATH_MAX];
    double budget_seconds;  /* time each row for this long, rather than until it is steady */
    int64_t fixed_calls;    /* or for this many calls */
    double timeout_seconds; /* for one call into a backend */
    bool no_roof;           /* leave out the stream loop, and so the roofline columns */
    bool timing_varies;     /* from problem to problem, through a `treatment` */
} run_options;

/* What may differ between the problems of one run. */
typedef struct {
    bool timed;
    unsigned cache_modes;
    double budget_seconds;
    int64_t fixed_calls;
    impl_filter impls;
} treatment;

static inline void options_take_treatment(run_options *options, const treatment *how) {
    options->timed = how->timed;
    options->cache_modes = how->cache_modes;
    options->budget_seconds = how->budget_seconds;
    options->fixed_calls = how->fixed_calls;
}

#endif
