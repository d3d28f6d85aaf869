/* The fields that give shapes, and broadcasting. */
#include "operator.h"

#include <inttypes.h>
#include <string.h>

void shape_tensor(rb_tensor *tensor, int rank, const int64_t dims[]) {
    tensor->rank = rank;
    tensor->scale = 1;
    memcpy(tensor->dims, dims, sizeof *dims * (size_t)rank);
}

void shape_by_mask(rb_tensor *operand, const rb_tensor *full, unsigned mask) {
    shape_tensor(operand, full->rank, full->dims);
    for (int axis = 0; axis < full->rank; axis++) {
        operand->dims[axis] = mask >> axis & 1 ? full->dims[axis] : 1;
    }
}

bool same_shape(const rb_tensor *a, const rb_tensor *b) {
    return memcmp(a->dims, b->dims, sizeof a->dims) == 0;
}

bool has_mask_shape(const rb_tensor *operand, const rb_tensor *full, unsigned mask) {
    rb_tensor trial = {};
    shape_by_mask(&trial, full, mask);
    return same_shape(&trial, operand);
}

FIELD_READER(shape) {
    const operator_info *info = operators[state->problem->op];
    if (value.start == nullptr) {
        return reject(state, "is missing; give %s", field_infos[FIELD_SHAPE].help);
    }
    int64_t dims[RB_MAX_RANK];
    const int rank = read_axes(state, value, 1, MAX_TENSOR_ELEMENTS, dims);
    if (rank == 0) {
        return false;
    }
    if (rank < info->min_rank || rank > info->max_rank) {
        return reject(state,
                      "'%.*s' has %d axes, but %s takes %d to %d; write one shape as 1x64x56x56 "
                      "or [1, 64, 56, 56], and a sweep as [1x64x56x56, 1x128x28x28]",
                      SLICE_ARGS(value), rank, info->name, info->min_rank, info->max_rank);
    }
    shape_tensor(&state->problem->tensors[RB_SRC], rank, dims);
    shape_tensor(&state->problem->tensors[RB_DST], rank, dims);
    return true;
}

FIELD_WRITER(shape) {
    text_add_axes(text, problem->tensors[arg].dims, problem->tensors[arg].rank);
}

FIELD_READER(leading_size) {
    rb_tensor *tensors = state->problem->tensors;
    const int axis = state->current == FIELD_BATCH ? 0 : 1;
    int64_t size = 0;
    if (value.start == nullptr) {
        return true;
    }
    if (!slice_to_whole(value, &size) || size < 1 || size > MAX_TENSOR_ELEMENTS) {
        return reject(
            state,
            "'%.*s' is not a whole number from 1 to 2^48; write 32, [1, 32] or {from: 1, to: 32}",
            SLICE_ARGS(value));
    }
    if (axis >= tensors[RB_SRC].rank) {
        return state->values->is_default[state->current] ||
               reject(state, "a shape of one axis has no channels; remove it, or add an axis");
    }
    tensors[RB_SRC].dims[axis] = tensors[RB_DST].dims[axis] = size;
    return true;
}

enum { PATTERN_COUNT = 7, SAME = 0, CHANNEL = 2 };
static const char *const patterns[PATTERN_COUNT] = {"same",  "scalar",  "channel", "batch_channel",
                                                    "width", "spatial", "sample"};

static unsigned pattern_mask(int pattern, int rank) {
    const unsigned masks[PATTERN_COUNT] = {~0U, 0, 2, 3, 1U << (rank - 1), ~3U, ~1U};
    return masks[pattern];
}

static int default_pattern(const rb_problem *problem) {
    return problem->op == RB_PRELU ? CHANNEL : SAME;
}

/* NumPy pads the shorter shape with leading 1s, and oneDNN with trailing ones. */
static bool reject_other_rank(builder *state, slice value, const int64_t dims[], int rank) {
    const rb_tensor *src = &state->problem->tensors[RB_SRC];
    const bool shorter = rank < src->rank;
    const int full = shorter ? src->rank : rank;
    const int part = shorter ? rank : src->rank;
    if (full > RB_MAX_RANK) {
        return reject(state, "'%.*s' has %d axes, but shape has %d", SLICE_ARGS(value), rank,
                      src->rank);
    }
    int64_t numpy[RB_MAX_RANK] = {1, 1, 1, 1, 1, 1};
    int64_t onednn[RB_MAX_RANK] = {1, 1, 1, 1, 1, 1};
    memcpy(numpy + full - part, shorter ? dims : src->dims, sizeof *dims * (size_t)part);
    memcpy(onednn, shorter ? dims : src->dims, sizeof *dims * (size_t)part);
    return reject(state,
                  "'%.*s' has rank %d, but shape has rank %d; write %s in full: NumPy would read "
                  "%s, and oneDNN %s",
                  SLICE_ARGS(value), rank, src->rank, shorter ? "it" : "shape",
                  axes_text(numpy, full).text, axes_text(onednn, full).text);
}

/* Only a binary's first operand may broadcast too. */
static bool broadcast(builder *state) {
    rb_tensor *tensors = state->problem->tensors;
    const rb_tensor *src = &tensors[RB_SRC];
    const int64_t *dims1 = tensors[RB_SRC1].dims;
    const bool both_ways = state->problem->op == RB_BINARY;
    for (int axis = 0; axis < src->rank; axis++) {
        if (both_ways && src->dims[axis] == 1) {
            tensors[RB_DST].dims[axis] = dims1[axis];
        } else if (dims1[axis] != 1 && dims1[axis] != src->dims[axis]) {
            return reject(state,
                          "%s does not broadcast with %s: axis %d is %" PRId64
                          ", and must be %s%" PRId64,
                          axes_text(dims1, src->rank).text, axes_text(src->dims, src->rank).text,
                          axis, dims1[axis], src->dims[axis] > 1 ? "1 or " : "", src->dims[axis]);
        }
    }
    return true;
}

FIELD_READER(shape1) {
    const rb_tensor *src = &state->problem->tensors[RB_SRC];
    rb_tensor *src1 = &state->problem->tensors[RB_SRC1];
    src1->access = RB_READ;
    for (int pattern = 0; pattern < PATTERN_COUNT; pattern++) {
        if (value.start == nullptr ? pattern == default_pattern(state->problem)
                                   : slice_is(value, patterns[pattern])) {
            shape_by_mask(src1, src, pattern_mask(pattern, src->rank));
            return true;
        }
    }
    int64_t dims[RB_MAX_RANK];
    if (slice_to_axes(value, dims) == 0) {
        return reject(state, "'%.*s' is neither a shape nor a pattern; %s", SLICE_ARGS(value),
                      suggest(state->values->text[FIELD_SHAPE1], patterns, PATTERN_COUNT).text);
    }
    const int rank = read_axes(state, value, 1, MAX_TENSOR_ELEMENTS, dims);
    if (rank != src->rank) {
        return rank != 0 && reject_other_rank(state, value, dims, rank);
    }
    shape_tensor(src1, rank, dims);
    return broadcast(state);
}

FIELD_WRITER(shape1) {
    const rb_tensor *src = &problem->tensors[RB_SRC];
    const rb_tensor *src1 = &problem->tensors[RB_SRC1];
    if (has_mask_shape(src1, src, pattern_mask(default_pattern(problem), src->rank))) {
        return;
    }
    for (int pattern = 0; pattern < PATTERN_COUNT; pattern++) {
        if (has_mask_shape(src1, src, pattern_mask(pattern, src->rank))) {
            text_add(text, patterns[pattern]);
            return;
        }
    }
    write_shape(problem, arg, text);
}
