/* Any pooling problem, in any layout, as [planes][depth][height][width][inner]: `inner` elements
 * are contiguous, and the three window axes are in memory order. Planar data has an inner of 1. */
#ifndef KERNELS_POOL_GEOMETRY_H
#define KERNELS_POOL_GEOMETRY_H

#include "common/space.h"
#include "pool/sweep.h"

enum { DEPTH, HEIGHT, WIDTH, WINDOW_AXES };

typedef struct {
    rb_window window;
    digit along; /* its size is the input's */
    int64_t outputs;
    bool counts_padding;
    int64_t src_stride; /* in elements */
    int64_t dst_stride; /* only if dst_matches */
} pool_axis;

typedef struct {
    space planes;
    pool_axis axes[WINDOW_AXES];
    space inner_order;
    int64_t inner;
    bool dst_matches; /* the output has the same inner elements, contiguous */
} pool_geometry;

/* The inputs, padding included, from a window's first tap to its last. */
static inline int64_t window_reach(const rb_window *window) {
    return (window->kernel - 1) * window->dilation + 1;
}

/* The same, for that many neighbouring windows. */
static inline int64_t window_extent(const pool_axis *axis, int64_t outputs) {
    return (outputs - 1) * axis->window.stride + window_reach(&axis->window);
}

pool_geometry geometry_of(const rb_problem *problem);
/* If there is one window axis alone, makes a plane axis the height, so that rows come in groups. */
void borrow_height(pool_geometry *shape, const rb_problem *problem);

/* The order in which the engine makes its outputs. */
space output_space(const pool_geometry *shape);
/* Whether a window's taps along the axis are more than the one cache set that they share can hold.
 */
bool overfills_a_set(const pool_axis *axis, int size);
int64_t window_taps(const pool_geometry *shape);
/* Whether the window axes are in logical order, as tap numbers need. */
bool is_in_logical_order(const pool_geometry *shape);

/* The longest span that starts at `output`. */
pool_span span_at(const pool_axis *axis, int64_t output);
/* The outputs whose taps are all on the input; there may be none. */
pool_span whole_windows(const pool_axis *axis);

typedef struct {
    const pool_span *spans;
    int64_t count;
    bool has_empty;
    bool has_one_divisor;
} span_list;

/* Covers the whole axis; no spans when out of memory. */
span_list spans_of(kernel *k, const pool_axis *axis);
const pool_span *span_holding(const span_list *list, int64_t output);

#endif
