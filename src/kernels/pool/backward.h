/* The plan of the window engine's backward pass; gradient.h explains it. A work unit is one row of
 * the source's gradient. */
#ifndef KERNELS_POOL_BACKWARD_H
#define KERNELS_POOL_BACKWARD_H

#include "pool/gradient.h"
#include "pool/pool.h"

/* The windows that cover one phase of an axis, as a stride-1 pooling of the outputs. */
typedef struct {
    pool_axis over;
    int64_t last_tap; /* the real tap that its tap 0 stands for */
} phase;

typedef struct {
    const kernel *owner;
    pool_geometry shape;
    const phase *phases[WINDOW_AXES];
    int64_t tap_steps[WINDOW_AXES];
    axis_weights weights[WINDOW_AXES];
    view src_planes;
    view dst_planes;
    const pool_workspace *workspace;
    gradient_layout layout;
    size_t lines_scratch;
    size_t moves_scratch;
    int64_t plane_windows;
    int64_t band; /* rows that are made a phase at a time, and stay in the cache meanwhile */
} backward_plan;

/* Ends a span of one phase where a tap would pass to a window of another weight. */
pool_span with_even_weights(const backward_plan *plan, int axis, pool_span span);
void run_backward(const void *context, const share *work);

#endif
