/* The reduce engine: pooling that folds each window on its own, for global pooling and for large
 * windows that hardly overlap. */
#ifndef KERNELS_REDUCE_H
#define KERNELS_REDUCE_H

#include "pool/pool.h"
#include "reduce/block.h"

/* What an average would divide by, if one window covers the whole input; else 0. */
int64_t global_divisor(const pool_geometry *shape);
/* Whether all windows meet the input alike, in evenly spaced lines of evenly spaced taps. */
bool can_reduce(const pool_geometry *shape);
/* Roughly, on one thread. */
double reduce_cycles(const kernel *k, const pool_geometry *shape);
bool plan_reduce(kernel *k, const pool_geometry *shape);

/* Between the planner and run.c. A work unit is a part of the rows of a chunk of one plane's
 * columns; for planar data, a part of one plane. */
typedef struct {
    const kernel *owner;
    fold_spec fold;
    reduce_block block; /* the members that are the same for every unit */
    bool is_planar;
    view planes; /* a plane here is one window's inputs */
    int64_t origin;
    int64_t plane_count;
    int64_t rows;
    int64_t inner;
    int64_t chunk_width;
    int64_t chunks;
    int64_t parts;
    int total_size;
    const map_plan *epilogue;
    size_t buffer_scratch;
    size_t tile_scratch;

    /* Null, or every part's totals, which a second stage combines. */
    char *partials;
    int64_t partial_pitch;
    fold_spec partial_fold;
    int64_t exact_divisor; /* 0 unless that stage rounds an exact average itself */
    int64_t zero_point_sum;
    int64_t part_rows;
    int64_t long_parts; /* the first so many have one row more */
} reduce_plan;

enum { REDUCE_TILE = 2048 }; /* totals that go through the epilogue at once */

void reduce_parts(const void *context, const share *work);
void combine_parts(const void *context, const share *work);

#endif
