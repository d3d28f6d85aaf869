/* Walks a range of a tensor's elements, keeping their coordinates and their places. */
#ifndef CHECK_CURSOR_H
#define CHECK_CURSOR_H

#include <ridgebench/tensor.h>

typedef enum { LOGICAL_ORDER, MEMORY_ORDER } walk_order;

typedef struct {
    int64_t at[RB_MAX_RANK];
    int64_t index;  /* logical */
    int64_t offset; /* in memory, in elements */
    int64_t left;   /* elements to go, with this one */

    const rb_tensor *tensor;
    int axes[RB_MAX_RANK]; /* the fastest first */
    int64_t index_steps[RB_MAX_RANK];
    int64_t axis_offsets[RB_MAX_RANK];
} cursor;

static inline void cursor_move(cursor *walk, int axis, int64_t coordinate) {
    const int64_t axis_offset = rb_tensor_axis_offset(walk->tensor, axis, coordinate);
    walk->index += (coordinate - walk->at[axis]) * walk->index_steps[axis];
    walk->offset += axis_offset - walk->axis_offsets[axis];
    walk->at[axis] = coordinate;
    walk->axis_offsets[axis] = axis_offset;
}

/* Sorts the axes by stride, with those of size 1 last. A blocked axis goes by its tiles. */
static inline void cursor_sort_axes(cursor *walk, walk_order order) {
    const rb_tensor *tensor = walk->tensor;
    const int64_t *steps = order == MEMORY_ORDER ? tensor->strides : walk->index_steps;
    int64_t keys[RB_MAX_RANK];
    for (int axis = 0; axis < tensor->rank; axis++) {
        const int64_t key = tensor->dims[axis] == 1 ? INT64_MAX : steps[axis];
        int place = axis;
        for (; place > 0 && keys[place - 1] > key; place--) {
            keys[place] = keys[place - 1];
            walk->axes[place] = walk->axes[place - 1];
        }
        keys[place] = key;
        walk->axes[place] = axis;
    }
}

/* Over `count` elements, after the first `skipped` in that order. */
static inline cursor cursor_over(const rb_tensor *tensor, walk_order order, int64_t skipped,
                                 int64_t count) {
    cursor walk = {.left = count, .tensor = tensor};
    int64_t step = 1;
    for (int axis = tensor->rank - 1; axis >= 0; axis--) {
        walk.index_steps[axis] = step;
        step *= tensor->dims[axis];
    }
    cursor_sort_axes(&walk, order);
    for (int level = 0; level < tensor->rank; level++) {
        const int axis = walk.axes[level];
        cursor_move(&walk, axis, skipped % tensor->dims[axis]);
        skipped /= tensor->dims[axis];
    }
    return walk;
}

static inline cursor cursor_over_all(const rb_tensor *tensor) {
    return cursor_over(tensor, LOGICAL_ORDER, 0, rb_tensor_elements(tensor));
}

static inline void cursor_next(cursor *walk) {
    walk->left--;
    for (int level = 0; level < walk->tensor->rank; level++) {
        const int axis = walk->axes[level];
        if (walk->at[axis] + 1 < walk->tensor->dims[axis]) {
            cursor_move(walk, axis, walk->at[axis] + 1);
            return;
        }
        cursor_move(walk, axis, 0);
    }
}

#endif
