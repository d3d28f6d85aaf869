/* What the loops behind the ceilings take. */
#ifndef KERNELS_STREAM_JOB_H
#define KERNELS_STREAM_JOB_H

#include <ridgebench/problem.h>

enum {
    STREAM_BLOCK = 256,
    STREAM_MAX_WAYS = 8,
    STREAM_MAX_LANES = 2 * STREAM_MAX_WAYS + 2 * RB_ARG_COUNT
};

/* One address-ordered stream, which moves on by `step` bytes, a multiple of STREAM_BLOCK, a round.
 * It starts on a cache line. */
typedef struct {
    char *data;
    int64_t step;
} stream_lane;

/* Reads come first in `lanes`, then writes. */
typedef struct stream_share {
    stream_lane lanes[STREAM_MAX_LANES];
    int read_count;
    int write_count;
    int64_t rounds;
    int64_t repeats; /* of all the rounds, after the first time */
    bool streams;
    bool prefetches;
    bool couples; /* stores to loads, where the mix is a common one */
} stream_share;

typedef struct peak_job {
    rb_type type;
    int64_t rounds;
    double *operations; /* how many it did */
} peak_job;

#endif
