/* ridgebench's layouts as XNNPACK's dense row-major shapes. */
#include "plan.h"

#include <stdlib.h>

/* A logical axis, or one level of a blocked one: index i of it is logical index i * unit. */
typedef struct {
    int axis;
    int64_t unit;
    int64_t size;
    int64_t stride;
} level;

static int by_falling_stride(const void *left, const void *right) {
    const int64_t a = ((const level *)left)->stride;
    const int64_t b = ((const level *)right)->stride;
    return (a < b) - (a > b);
}

/* The tensor's levels of more than one element, outermost first. */
static int list_levels(const rb_tensor *tensor, level *levels) {
    int count = 0;
    for (int axis = 0; axis < tensor->rank; axis++) {
        int64_t unit = 1;
        for (int block = tensor->block_count - 1; block >= 0; block--) {
            if (tensor->blocks[block].axis == axis && tensor->blocks[block].size > 1) {
                levels[count++] = (level){axis, unit, tensor->blocks[block].size,
                                          rb_tensor_axis_offset(tensor, axis, unit)};
                unit *= tensor->blocks[block].size;
            }
        }
        if (tensor->dims[axis] > unit) {
            levels[count++] = (level){axis, unit, tensor->dims[axis] / unit, tensor->strides[axis]};
        }
    }
    qsort(levels, (size_t)count, sizeof *levels, by_falling_stride);
    return count;
}

static bool follows_levels(const rb_tensor *tensor, const level *levels, int count) {
    int64_t stride = 1;
    for (int i = count - 1; i >= 0; i--) {
        if (tensor->dims[levels[i].axis] > 1) {
            if (rb_tensor_axis_offset(tensor, levels[i].axis, levels[i].unit) != stride) {
                return false;
            }
            stride *= levels[i].size;
        }
    }
    return stride == rb_tensor_elements(tensor) &&
           (size_t)stride * rb_type_size(tensor->type) == rb_tensor_span(tensor);
}

/* Neighbouring levels merge if every tensor varies along both or along neither. */
static bool merges(const rb_problem *problem, rb_arg first, const level *outer,
                   const level *inner) {
    for (int arg = first; arg < RB_ARG_COUNT; arg++) {
        const rb_tensor *tensor = &problem->tensors[arg];
        if (tensor->access != RB_UNUSED &&
            (tensor->dims[outer->axis] > 1) != (tensor->dims[inner->axis] > 1)) {
            return false;
        }
    }
    return true;
}

bool view_tensors(const rb_problem *problem, rb_arg first, view *out) {
    level levels[RB_MAX_RANK + RB_MAX_BLOCKS];
    const int count = list_levels(&problem->tensors[RB_DST], levels);
    for (int arg = first; arg < RB_ARG_COUNT; arg++) {
        const rb_tensor *tensor = &problem->tensors[arg];
        if (tensor->access != RB_UNUSED && !follows_levels(tensor, levels, count)) {
            return false;
        }
        size_t *size = out->sizes[arg];
        *size = 1;
        for (int i = 0; i < count; i++) {
            if (i > 0 && !merges(problem, first, &levels[i - 1], &levels[i])) {
                *++size = 1;
            }
            *size *= tensor->dims[levels[i].axis] > 1 ? (size_t)levels[i].size : 1;
        }
        out->rank = (size_t)(size - out->sizes[arg]) + 1;
    }
    return true;
}

size_t slice_shape(const slice *part, rb_arg arg, size_t shape[]) {
    size_t elements = 1;
    for (size_t axis = 0; axis < part->whole->rank; axis++) {
        const size_t size = part->whole->sizes[arg][axis];
        shape[axis] = axis == 0 && size > 1 ? part->count : size;
        elements *= shape[axis];
    }
    return elements;
}

place slice_place(const slice *part, const rb_problem *problem, rb_arg arg) {
    const size_t rows = part->whole->sizes[arg][0];
    const size_t row_bytes = rb_tensor_span(&problem->tensors[arg]) / rows;
    return (place){arg, rows > 1 ? part->first * row_bytes : 0};
}
