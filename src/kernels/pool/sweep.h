/* What the window engine's loops take. The planner has cut each axis into pieces whose windows all
 * meet the input alike, so that no loop tests for a border. */
#ifndef KERNELS_POOL_SWEEP_H
#define KERNELS_POOL_SWEEP_H

#include "common/fold_spec.h"

enum { GROUP_ROWS = 4 }; /* output rows that a loop works on at once */
/* The most windows below it that a strided window may share lines with. */
enum { MOST_OVERLAPS = 3 };

/* Whether a fold's divisor may differ from lane to lane, through `weights`. */
static inline bool takes_weights(fold_kind kind) {
    return kind == SUM_F32 || kind == SUM_F16 || kind == SUM_BF16;
}

/* Outputs along one axis that have the same taps on the input. */
typedef struct {
    int64_t first;
    int64_t count;
    int64_t input; /* where the first output's first such tap lies */
    int64_t first_tap;
    int64_t taps;
    int64_t divisor;
} pool_span;

/* A span of a row: `pixels` times, `length` contiguous outputs. Where neighbouring pixels can share
 * a vector, they make up one length. */
typedef struct {
    int64_t src_offset; /* bytes from the row's start */
    int64_t dst_offset;
    int64_t pixels;
    int64_t length;
    int64_t reach; /* the contiguous inputs that one tap reads for a length */
    int64_t first_tap;
    int64_t taps;
    int64_t divisor;
} pool_stretch;

/* Distances in bytes for one pass over the data. */
typedef struct {
    int64_t plane_step; /* from tap to tap in depth, height and width */
    int64_t line_step;
    int64_t tap_step;
    int64_t src_row;  /* from one input row to the next */
    int64_t row_step; /* in the input, from one output row to the next */
    int64_t dst_row;
    int64_t src_pixel; /* in the input, from one output pixel to the next */
    int64_t dst_pixel;
    /* With few channels and a stride, a vector is computed as if for stride 1 and `shuffle` moves
     * the wanted lanes to the front. A step then takes in_lanes inputs to out_lanes outputs. */
    int in_lanes;
    int out_lanes;
    bool shuffles;
    bool moves_words;
    int32_t shuffle[WIDEST_VECTOR / 4]; /* as shuffle_lanes takes it */
    bool groups;
    bool slides;       /* neighbouring output rows are one tap apart, and share their input rows */
    int64_t row_lines; /* taps in height from one output row to the next; 0 unless a whole number */
    bool streams;
    int64_t prefetch_bytes; /* of the rows to come, for each vector of output; 0 for none */
} pool_pass;

/* Rows [row_begin, row_end) of one plane. */
typedef struct pool_sweep {
    const fold_spec *fold;
    const pool_pass *pass;
    const pool_stretch *stretches;
    int64_t stretch_count;
    const pool_span *depth;
    const pool_span *span; /* the one that holds row_begin; the later ones follow it */
    int64_t row_begin;
    int64_t row_end;
    const char *src; /* input row 0 at the first tap in depth; for pool_across, row_begin's */
    char *dst;       /* row_begin's */

    char (*held_lines)[CACHE_LINE]; /* GROUP_ROWS of them, for a pass that streams */
    /* pool_across: null, or a factor for each output of the row's one stretch. */
    const float *weights;
    /* pool_columns: 0, or how many bytes at `dst` to fill with the fold's identity first. */
    int64_t identity_bytes;

    /* pool_argmax, whose dst is the workspace: the number of each window's first maximum. */
    int index_size;
    int32_t plane_taps; /* tap numbers to a step in depth */
    int32_t line_taps;  /* and in height */
    char *maxima;       /* Null, or where the maximum for `dst` goes, in as dense a tensor */
} pool_sweep;

#endif
