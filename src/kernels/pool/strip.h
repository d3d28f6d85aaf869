/* What the strip loop takes. With few channels, one or two vectors hold the whole width of several
 * windows. The loop moves down the rows with them in registers, folds each window's columns, and
 * then folds across with one shuffle for each tap. The shuffles take in any stride along the row,
 * and its borders, at no extra cost. A strip is the output columns that one such pass makes. */
#ifndef KERNELS_POOL_STRIP_H
#define KERNELS_POOL_STRIP_H

#include "pool/sweep.h"

/* The square windows that have a loop: their side, and their stride down the rows. */
#define EACH_STRIP_WINDOW(X) X(2, 1) X(2, 2) X(3, 1) X(3, 2) X(5, 1)
enum { WIDEST_STRIP_WINDOW = 5 };

typedef struct {
    int32_t sources[WIDEST_VECTOR / 4]; /* a shuffle, as in pool_pass */
    int32_t keeps[WIDEST_VECTOR / 4];   /* set in the lanes where the tap is on the input */
} strip_tap;

typedef struct {
    strip_tap taps[WIDEST_STRIP_WINDOW];
    float weights[WIDEST_VECTOR / 4]; /* for a floating-point average */
    int64_t src_offset;               /* bytes from the row's start */
    int64_t dst_offset;
    int outputs;   /* lanes */
    bool has_room; /* for a whole vector before the output row ends */
} pool_strip;

typedef struct {
    const fold_spec *fold;
    int side;
    int stride;
    int inputs;            /* lanes of a vector that a row has */
    int64_t second_offset; /* 0, or bytes from the first vector to a second; those move in words */
    const pool_strip *strips;
    int64_t strip_count;
    int64_t input_rows;
    int64_t pad_top;
    const float *row_weights;
    int64_t src_row; /* bytes */
    int64_t dst_row;
    int64_t src_plane;
    int64_t dst_plane;
} strip_layout;

/* The same output rows of some planes: few enough to stay in cache from strip to strip. */
typedef struct pool_block {
    const strip_layout *layout;
    const char *src; /* the first plane's first row */
    char *dst;
    int64_t planes;
    int64_t row_begin;
    int64_t row_end;
    int64_t src_ahead; /* 0, or bytes to the next block, which is then prefetched */
    int64_t dst_ahead;
} pool_block;

#endif
