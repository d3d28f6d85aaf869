/* What the backward loop takes. It makes rows of the source's gradient, gathering from
 * every window that covers them, so no two threads ever add to the same element.
 *
 * Along a row, the columns with one remainder by the stride, a phase, are covered by the same taps
 * of consecutive windows. A phase is thus a stride-1 pooling of the output's gradient. */
#ifndef KERNELS_POOL_GRADIENT_H
#define KERNELS_POOL_GRADIENT_H

#include "pool/sweep.h"

enum {
    GRADIENT_VECTORS = 4, /* made at once */
    LISTED_MOVES = 256    /* after which no further stretch is listed */
};

/* An average's factor for each window along an axis. Whole windows all have the same, so only the
 * first of them is listed. */
typedef struct {
    const double *values; /* Null for a maximum */
    int64_t first_whole;
    int64_t unlisted;
} axis_weights;

static inline double weight_of(const axis_weights *weights, int64_t window) {
    return weights
        ->values[window - min64(max64(window - weights->first_whole, 0), weights->unlisted)];
}

/* A row of windows that covers the row. Offsets are in elements. */
typedef struct {
    int64_t gradient_offset;
    int64_t number_offset;
    int32_t tap;   /* the number of its tap on this row, less that of the tap's column */
    double weight; /* for an average */
} gradient_line;

/* One window that covers a column, with the same members. */
typedef struct {
    int64_t gradient_offset;
    int64_t number_offset;
    int32_t tap;
    float weight;
} gradient_move;

/* Columns of a phase that the same taps cover, with the same weights: `pixels` times, `length`
 * contiguous elements. */
typedef struct {
    int64_t window; /* the first that covers the first column */
    int64_t offset; /* of the first column, in elements of the row */
    int64_t pixels;
    int64_t length;
    int64_t taps;
    int32_t tap; /* the first window's; later windows cover a column with earlier taps */
} gradient_stretch;

typedef struct {
    bool is_max;
    bool sums_integers; /* in 64 bits, where f32 would not be exact */
    rb_type type;       /* of the output's gradient */
    int number_size;
    output_format output;
    int64_t inner;
    int64_t gradient_pixel; /* elements */
    int64_t result_pixel;
    int64_t gradient_row; /* bytes, from a row to the next of its phase */
    int64_t number_row;
    int64_t result_row;
    int64_t window_step;  /* windows from one covering tap to the next */
    int32_t tap_step;     /* and how many taps earlier that is */
    axis_weights weights; /* along the row */
    bool streams;
    int64_t prefetch_bytes; /* how far ahead of each store, in whole rows; or 0 */
    const gradient_stretch *stretches;
    int64_t stretch_count;
} gradient_layout;

/* Rows of one phase that the same taps cover. The lines and addresses are those of the first. */
typedef struct gradient_job {
    const gradient_layout *layout;
    const gradient_line *lines;
    int64_t line_count;
    const char *gradient;
    const char *numbers;
    char *row;
    int64_t rows;
    gradient_move *moves; /* room for LISTED_MOVES, and for one stretch's more */
} gradient_job;

#endif
