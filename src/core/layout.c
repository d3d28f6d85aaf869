#include "core/layout.h"

#include <stdckdint.h>
#include <string.h>

layout layout_row_major(int rank) {
    return (layout){.rank = rank, .order = {0, 1, 2, 3, 4, 5}};
}

layout layout_channels_last(int rank) {
    layout result = layout_row_major(rank);
    for (int place = 1; place < rank; place++) {
        result.order[place] = place + 1 < rank ? place + 1 : 1;
    }
    return result;
}

static bool grow(int64_t *elements, int64_t factor) {
    return !ckd_mul(elements, *elements, factor) && *elements <= MAX_TENSOR_ELEMENTS;
}

/* Steps along an axis from tile to tile. */
static int64_t tiles_along(const rb_tensor *tensor, int axis) {
    const int64_t tile = rb_tensor_tile(tensor, axis);
    return tile > 1 ? (tensor->dims[axis] + tile - 1) / tile : tensor->dims[axis];
}

bool layout_apply(const layout *wanted, rb_tensor *tensor) {
    int64_t elements = 1;
    tensor->block_count = wanted->block_count;
    memset(tensor->blocks, 0, sizeof tensor->blocks);
    for (int block = 0; block < wanted->block_count; block++) {
        tensor->blocks[block] = wanted->blocks[block];
        if (!grow(&elements, wanted->blocks[block].size)) {
            return false;
        }
    }
    for (int place = wanted->rank - 1; place >= 0; place--) {
        const int axis = wanted->order[place];
        tensor->strides[axis] = elements;
        if (!grow(&elements, tiles_along(tensor, axis))) {
            return false;
        }
    }
    return true;
}

bool layout_matches(const layout *candidate, const rb_tensor *tensor) {
    rb_tensor trial = *tensor;
    return layout_apply(candidate, &trial) &&
           memcmp(trial.strides, tensor->strides, sizeof trial.strides) == 0 &&
           memcmp(trial.blocks, tensor->blocks, sizeof trial.blocks) == 0;
}

/* An axis of one tile shares its stride with the axis outside it. */
static bool lies_outside(const rb_tensor *tensor, int axis, int other) {
    if (tensor->strides[axis] != tensor->strides[other]) {
        return tensor->strides[axis] > tensor->strides[other];
    }
    return tiles_along(tensor, axis) > 1 && tiles_along(tensor, other) == 1;
}

layout layout_of(const rb_tensor *tensor) {
    layout found = layout_row_major(tensor->rank);
    found.block_count = tensor->block_count;
    memcpy(found.blocks, tensor->blocks, sizeof found.blocks);
    if (layout_matches(&found, tensor)) {
        return found;
    }
    const layout channels_last = layout_channels_last(tensor->rank);
    if (layout_matches(&channels_last, tensor)) {
        return channels_last;
    }
    for (int axis = 1; axis < tensor->rank; axis++) {
        int place = axis;
        for (; place > 0 && lies_outside(tensor, axis, found.order[place - 1]); place--) {
            found.order[place] = found.order[place - 1];
        }
        found.order[place] = axis;
    }
    return found;
}

bool tensor_is_dense(const rb_tensor *tensor) {
    const layout found = layout_of(tensor);
    return layout_matches(&found, tensor);
}

layout layout_for_operand(layout leader, const rb_tensor *operand, const rb_tensor *output) {
    layout result = leader;
    result.block_count = 0;
    for (int block = 0; block < leader.block_count; block++) {
        const int axis = leader.blocks[block].axis;
        if (operand->dims[axis] == output->dims[axis]) {
            result.blocks[result.block_count++] = leader.blocks[block];
        }
    }
    return result;
}
