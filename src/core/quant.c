/* The fields that relate stored values to real ones: quant and clamp. */
#include "operator.h"

#include "core/types.h"

#include <math.h>

static const rb_arg quantized[] = {RB_SRC, RB_SRC1, RB_DST};

static bool read_scale(builder *state, slice value, rb_tensor *tensor) {
    double scale = 0;
    if (!slice_to_real(value, &scale) || !(scale > 0) ||
        !isnormal((float)type_round(RB_F32, scale))) {
        return reject(state, "scale '%.*s' is not a positive number in f32's range, such as 0.5",
                      SLICE_ARGS(value));
    }
    tensor->scale = (float)scale;
    return true;
}

static bool read_zero_point(builder *state, slice value, rb_tensor *tensor) {
    const rb_type type = tensor->type;
    int64_t zero_point = 0;
    const bool whole = slice_to_whole(value, &zero_point);
    if (!rb_type_is_integer(type) && (!whole || zero_point != 0)) {
        return reject(state, "zero point '%.*s' needs an integer type, not %s; remove it",
                      SLICE_ARGS(value), type_name(type));
    }
    if (!whole || !type_can_take(type, (double)zero_point)) {
        return reject(
            state, "zero point '%.*s' is not a value of %s; give a whole number from %.0f to %.0f",
            SLICE_ARGS(value), type_name(type), type_lowest(type), type_highest(type));
    }
    tensor->zero_point = (int32_t)zero_point;
    return true;
}

FIELD_READER(quant) {
    uint64_t unread = NAME_BIT(RB_SRC) | NAME_BIT(RB_DST);
    unread |= op_has_field(state->problem->op, FIELD_SHAPE1) ? NAME_BIT(RB_SRC1) : 0;
    if (!keep_if_forward(state, &value)) {
        return false;
    }
    while (value.start != nullptr) {
        slice link = slice_cut_link(&value);
        const slice name = slice_cut(&link, ':');
        int arg = 0;
        if (state->values->is_default[FIELD_QUANT] && slice_is(name, "src1") &&
            !(unread & NAME_BIT(RB_SRC1))) {
            continue;
        }
        if (!read_name(state, name, NAMES_ARG, unread, &arg)) {
            return false;
        }
        unread &= ~NAME_BIT(arg);
        rb_tensor *tensor = &state->problem->tensors[arg];
        if (!read_scale(state, slice_cut(&link, ':'), tensor) ||
            (link.start != nullptr && !read_zero_point(state, link, tensor))) {
            return false;
        }
    }
    return true;
}

FIELD_WRITER(quant) {
    const char *separator = "";
    for (size_t i = 0; i < sizeof quantized / sizeof *quantized; i++) {
        const rb_tensor *tensor = &problem->tensors[quantized[i]];
        if (tensor->rank == 0 || (tensor->scale == 1 && tensor->zero_point == 0)) {
            continue;
        }
        text_format(text, "%s%s:", separator, arg_name(quantized[i]));
        text_add_real(text, tensor->scale, RB_F32);
        if (tensor->zero_point != 0) {
            text_format(text, ":%d", tensor->zero_point);
        }
        separator = "+";
    }
}

static bool round_bound(builder *state, double *bound) {
    const rb_type type = state->problem->tensors[RB_DST].type;
    if (rb_type_is_integer(type) && !isinf(*bound) && !type_can_take(type, *bound)) {
        return reject(state,
                      "%.10g is not a stored value of %s; give a whole number from %.0f to %.0f",
                      *bound, type_name(type), type_lowest(type), type_highest(type));
    }
    *bound = type_round(type, *bound) + 0.0; /* adding zero turns -0 into 0 */
    return true;
}

static bool set_clamp(builder *state, double low, double high) {
    /* A bound that the type cannot reach does nothing, so one clamp can serve s8 and u8. */
    const rb_type type = state->problem->tensors[RB_DST].type;
    if (rb_type_is_integer(type)) {
        low = low < type_lowest(type) ? -INFINITY : low;
        high = high > type_highest(type) ? INFINITY : high;
    }
    if (!round_bound(state, &low) || !round_bound(state, &high)) {
        return false;
    }
    if (isinf(low) && low == high) {
        return reject(state, "leaves no finite value of the output's type; widen it");
    }
    if (isfinite(low) || isfinite(high)) {
        state->problem->has_clamp = true;
        state->problem->clamp_low = low;
        state->problem->clamp_high = high;
    }
    return true;
}

FIELD_READER(clamp) {
    if (!keep_if_forward(state, &value)) {
        return false;
    }
    if (value.start == nullptr) {
        return true;
    }
    double low = 0;
    double high = 0;
    if (!slice_to_real(slice_cut(&value, ':'), &low) || !slice_to_real(value, &high)) {
        return reject(
            state,
            "takes two numbers; write [0, 6] for one range, and [[0, 6], [0, 1]] for a sweep");
    }
    if (!(low <= high)) {
        return reject(state, "the low bound %g is not at most the high bound %g", low, high);
    }
    return set_clamp(state, low, high);
}

FIELD_WRITER(clamp) {
    if (problem->has_clamp) {
        text_add_real(text, problem->clamp_low, problem->tensors[arg].type);
        text_add(text, ":");
        text_add_real(text, problem->clamp_high, problem->tensors[arg].type);
    }
}
