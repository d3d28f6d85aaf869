/* What the rolling loop takes. For dense 2-D windows at stride 1, it moves along GROUP_ROWS output
 * rows with one vector of channels, folds each input column once, and keeps the windows that are
 * still open in registers. It then does the rows below with the same channels. The input rows that
 * those share with the rows above wait in scratch, as their *history*, so each input is loaded and
 * converted only once. */
#ifndef KERNELS_POOL_ROLL_H
#define KERNELS_POOL_ROLL_H

#include "pool/divisor.h"
#include "pool/sweep.h"

/* The sides of squares whose open windows stay in registers, a vector for each column and row. The
 * columns of any other wait in scratch. */
#define EACH_ROLLING_SIDE(X, KIND) X(KIND, 3) X(KIND, 5)
enum { WIDEST_ROLL = 5 };

typedef struct {
    const fold_spec *fold;
    int64_t input_rows;
    int64_t input_columns;
    int64_t output_columns;
    int64_t kernel_height;
    int64_t kernel_width;
    int64_t pad_top;
    int64_t pad_left;
    const pool_span *columns;
    int64_t column_spans;
    const divisor_constants *divisors; /* of a sum, for each output row and each of `columns` */
    int64_t src_row;                   /* bytes */
    int64_t dst_row;
    int64_t pixel;
    int64_t chunk;         /* vectors of channels that take turns, since they share cache lines */
    int64_t history;       /* vectors of scratch for each of those */
    int64_t prefetch_rows; /* how far ahead; 0 for no prefetch */
    const char *zeros;     /* for sums, a row that stands for padding */
    int side;              /* 0 for a window that is not listed above */
    bool streams;
} roll_layout;

/* Some output rows of a plane. */
typedef struct pool_roll {
    const roll_layout *layout;
    const char *src; /* the plane's first row */
    char *dst;
    char *histories;
    char *columns; /* GROUP_ROWS vectors for each column of the padded row, and a few more */
    int64_t row_begin;
    int64_t row_end;
    int64_t channel_begin; /* at least a vector apart */
    int64_t channel_end;
} pool_roll;

/* Vectors from one column's history to the next. A square's is replaced where it lies. Any other
 * grows by a group's rows at one end, into the room that the next column's has left at the other.
 */
static inline int64_t history_pitch(int side, int64_t kernel_height) {
    return side > 0 ? side - 1 : kernel_height + GROUP_ROWS - 1;
}

#endif
