/* A pooling problem as the digits of its source, in memory order, each with a window. A digit that
 * is not pooled has a window of one tap. */
#ifndef KERNELS_BOX_AXES_H
#define KERNELS_BOX_AXES_H

#include "pool/geometry.h"

typedef struct {
    int64_t first;
    int64_t count;
} range;

typedef struct {
    pool_axis pooled;
    range whole;  /* the outputs whose taps are all on the input */
    bool divides; /* an average's divisor varies along it */
    bool has_empty;
} box_axis;

/* Outermost first. There is at least one. */
typedef struct {
    int count;
    box_axis axes[MAX_DIGITS];
    int64_t taps;    /* of a window, as declared */
    int64_t divisor; /* of the axes along which it does not vary */
    bool divides;
    bool has_empty;
} axis_list;

axis_list axes_of(const rb_problem *problem);
/* The order of the pooling's inputs, or of its outputs. */
space space_of_axes(const axis_list *list, bool outputs);
/* What a step along the axis adds to a tap's number. */
int64_t number_step(const axis_list *list, int axis);
/* The windows that may have a tap on some of these inputs. */
range windows_over(const pool_axis *axis, range inputs);

static inline bool is_pooled(const pool_axis *axis) {
    return axis->window.kernel > 1 || axis->window.stride > 1 || axis->window.pad_begin != 0 ||
           axis->outputs != axis->along.size;
}

/* Whether the axis has one window, over neighbouring inputs. */
static inline bool is_lone_run(const box_axis *axis) {
    return axis->pooled.outputs == 1 && axis->pooled.window.dilation == 1 && !axis->has_empty;
}

/* The part of [first, end) that is in [0, size). */
static inline range clip_range(int64_t first, int64_t end, int64_t size) {
    first = min64(max64(first, 0), size);
    return (range){first, max64(min64(end, size) - first, 0)};
}

#endif
