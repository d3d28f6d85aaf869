/* The fields that say how a tensor is stored: type, layout, strides, and in place. */
#include "operator.h"

#include <inttypes.h>
#include <stdckdint.h>
#include <string.h>

static rb_type default_type(const rb_problem *problem, rb_arg arg) {
    return arg == RB_SRC ? RB_F32 : problem->tensors[RB_SRC].type;
}

FIELD_READER(type) {
    int type = (int)default_type(state->problem, state->arg);
    if (value.start != nullptr && !read_name(state, value, NAMES_TYPE, ALL_NAMES, &type)) {
        return false;
    }
    state->problem->tensors[state->arg].type = (rb_type)type;
    return true;
}

FIELD_WRITER(type) {
    if (problem->tensors[arg].type != default_type(problem, arg)) {
        text_add(text, type_name(problem->tensors[arg].type));
    }
}

static layout default_layout(const rb_problem *problem, rb_arg arg, layout leader) {
    const rb_tensor *tensors = problem->tensors;
    return arg == RB_SRC ? layout_row_major(tensors[arg].rank)
                         : layout_for_operand(leader, &tensors[arg], &tensors[RB_DST]);
}

static bool names_a_layout(const char *text) {
    return text != nullptr && !slice_is(slice_of(text), "any");
}

FIELD_READER(layout) {
    layout wanted = default_layout(state->problem, state->arg, state->leader);
    if (names_a_layout(state->values->text[state->current]) &&
        !read_layout_tag(state, value, &wanted)) {
        return false;
    }
    if (state->arg == RB_SRC) {
        state->leader = wanted;
    }
    return layout_apply(&wanted, &state->problem->tensors[state->arg]) || reject_too_large(state);
}

FIELD_WRITER(layout) {
    const rb_tensor *tensor = &problem->tensors[arg];
    const layout implied = default_layout(problem, arg, layout_of(&problem->tensors[RB_SRC]));
    if (!layout_matches(&implied, tensor) && tensor_is_dense(tensor)) {
        const layout found = layout_of(tensor);
        layout_add_name(text, &found);
    }
}

/* Each axis must step over all of those inside it, so that no two elements share a place. */
static bool check_strides(builder *state, const rb_tensor *tensor) {
    const layout found = layout_of(tensor);
    int64_t span = 1;
    for (int place = tensor->rank - 1; place >= 0; place--) {
        const int axis = found.order[place];
        int64_t reach = 0;
        if (tensor->dims[axis] > 1 && tensor->strides[axis] < span) {
            return reject(
                state,
                "%s makes elements of %s overlap; the stride of axis %d must be at least %" PRId64,
                axes_text(tensor->strides, tensor->rank).text,
                axes_text(tensor->dims, tensor->rank).text, axis, span);
        }
        if (ckd_mul(&reach, tensor->dims[axis] - 1, tensor->strides[axis]) ||
            reach > MAX_TENSOR_ELEMENTS - span) {
            return reject_too_large(state);
        }
        span += reach;
    }
    return true;
}

FIELD_READER(strides) {
    rb_tensor *tensor = &state->problem->tensors[state->arg];
    const field_values *values = state->values;
    const field rival = FIELD_LAYOUT + (state->current - FIELD_SRC_STRIDES);
    const bool has_layout = names_a_layout(values->text[rival]);
    const bool own_layout = has_layout && !values->is_default[rival];
    if (means_none(value) || (own_layout && values->is_default[state->current])) {
        return true;
    }
    /* Beside src_strides, `layout` still leads the other tensors. */
    if (own_layout && state->arg != RB_SRC) {
        return reject(state, "stands in place of %s; give only one of them",
                      field_infos[rival].key);
    }
    const int count = read_axes(state, value, 1, MAX_TENSOR_ELEMENTS, tensor->strides);
    if (count != tensor->rank) {
        return count != 0 &&
               reject(state,
                      "'%.*s' has %d strides for %d axes; write one each, as 48x16x1 or "
                      "[48, 16, 1], and a sweep as [48x16x1, 96x32x1]",
                      SLICE_ARGS(value), count, tensor->rank);
    }
    tensor->block_count = 0;
    memset(tensor->blocks, 0, sizeof tensor->blocks);
    if (state->arg == RB_SRC && !has_layout) {
        state->leader = layout_of(tensor);
    }
    return check_strides(state, tensor);
}

FIELD_WRITER(strides) {
    const rb_tensor *tensor = &problem->tensors[arg];
    if (!tensor_is_dense(tensor) && !(problem->inplace && arg == RB_DST)) {
        text_add_axes(text, tensor->strides, tensor->rank);
    }
}

static bool same_places(const rb_tensor *a, const rb_tensor *b) {
    for (int axis = 0; axis < a->rank; axis++) {
        if (rb_tensor_padded_dim(a, axis) > rb_tensor_tile(a, axis) &&
            a->strides[axis] != b->strides[axis]) {
            return false;
        }
    }
    return memcmp(a->blocks, b->blocks, sizeof a->blocks) == 0;
}

static const char *obstacle_to_inplace(const builder *state) {
    const rb_tensor *src = &state->problem->tensors[RB_SRC];
    const rb_tensor *dst = &state->problem->tensors[RB_DST];
    const char *const *given = state->values->text;
    if (!same_shape(src, dst)) {
        return "the first operand broadcasts, so it is smaller than the output";
    }
    if (src->type != dst->type) {
        return "the output's type differs from the source's";
    }
    if ((names_a_layout(given[FIELD_DST_LAYOUT]) || given[FIELD_DST_STRIDES] != nullptr) &&
        !same_places(src, dst)) {
        return "the output's layout differs from the source's";
    }
    return nullptr;
}

FIELD_READER(inplace) {
    rb_problem *problem = state->problem;
    bool wanted = false;
    if (!read_flag(state, value, &wanted) || (wanted && !keep_if_forward(state, &value))) {
        return false;
    }
    if (!wanted || value.start == nullptr) {
        return true;
    }
    const char *obstacle = obstacle_to_inplace(state);
    if (obstacle != nullptr) {
        return reject(state, "%s; set inplace to false", obstacle);
    }
    const rb_tensor *src = &problem->tensors[RB_SRC];
    rb_tensor *dst = &problem->tensors[RB_DST];
    problem->inplace = true;
    dst->block_count = src->block_count;
    memcpy(dst->blocks, src->blocks, sizeof dst->blocks);
    memcpy(dst->strides, src->strides, sizeof dst->strides);
    return true;
}

FIELD_WRITER(inplace) {
    text_add(text, problem->inplace ? "true" : "");
}

void assign_gradients(rb_problem *problem, rb_access source) {
    rb_tensor *tensors = problem->tensors;
    tensors[RB_DIFF_SRC] = tensors[RB_SRC];
    tensors[RB_DIFF_DST] = tensors[RB_DST];
    tensors[RB_DIFF_SRC].access = RB_WRITE;
    tensors[RB_DIFF_DST].access = RB_READ;
    tensors[RB_SRC].access = source;
    tensors[RB_DST].access = RB_UNUSED;
}
