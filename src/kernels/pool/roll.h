/* What the rolling loop takes. For dense 2-D windows at stride 1, it moves along GROUP_ROWS output
 * rows with one vector of channels, folds each input column once, and keeps the windows that are
 * still open in registers. */
#ifndef KERNELS_POOL_ROLL_H
#define KERNELS_POOL_ROLL_H

#include "pool/sweep.h"

/* The sides of squares whose open windows stay in registers, a vector for each column and row. The
 * columns of any other wait in scratch. */
#define EACH_ROLLING_WIDTH(X, KIND) X(KIND, 3) X(KIND, 5)
enum { WIDEST_ROLL = 5, MOST_ROLLING_SPANS = 32 };

typedef struct {
    const fold_spec *fold;
    int64_t input_rows;
    int64_t input_columns;
    int64_t kernel_height;
    int64_t kernel_width;
    int64_t pad_top;
    int64_t pad_left;
    const pool_span *columns;
    int64_t column_spans;
    int64_t src_row; /* bytes */
    int64_t src_pixel;
    int64_t dst_row;
    int64_t dst_pixel;
    const char *zeros; /* for sums, a row that stands for padding */
    bool streams;
    bool prefetches;
} roll_layout;

/* Up to GROUP_ROWS output rows. */
typedef struct pool_roll {
    const roll_layout *layout;
    const char *src; /* the plane's first row */
    char *dst;
    char *scratch; /* GROUP_ROWS vectors for each column of the padded row, and a few more */
    int64_t first_row;
    int rows;
    int64_t channel_begin; /* at least a vector apart */
    int64_t channel_end;
    const pool_span *spans[GROUP_ROWS];
} pool_roll;

#endif
