/* From a real result to the stored values that are right for it. */
#include "operators.h"

#include <float.h>

/* The greatest f32 that an s32 holds, where a conversion that saturates in f32 stops. */
static constexpr double S32_CEILING_IN_F32 = 2147483520.0;

/* In the output's steps, and still without its zero point. */
static interval unscaled(arithmetic *rules, const rb_tensor *tensor, interval value) {
    if (tensor->scale != 1) {
        value.exact /= tensor->scale;
        value.low /= tensor->scale;
        value.high /= tensor->scale;
        value = rounded(rules, value);
    }
    if (rules->folds) {
        const double folding = FOLDING_ROUNDINGS * F32_ROUNDOFF;
        value = widened(value, folding / 2, folding * fabs((double)tensor->zero_point));
    }
    return value;
}

/* Makes room, before rounding, for the relaxations that concern the store. */
static interval relaxed(uint32_t relaxations, const rb_tensor *tensor, interval value) {
    if (relaxations & RB_RELAX_TIES) {
        value = widened(value, DBL_EPSILON, 0);
    }
    if ((relaxations & RB_RELAX_ONE_UNIT) && isfinite(largest_magnitude(value))) {
        /* Just over a step, so that a tie moves by a whole one too. */
        value = widened(value, DBL_EPSILON, ref_spacing(tensor->type, largest_magnitude(value)));
    }
    if ((relaxations & RB_RELAX_S32_THROUGH_F32) && tensor->type == RB_S32 && !only_nan(value)) {
        value.low = ref_min(value.low, S32_CEILING_IN_F32 - tensor->zero_point);
    }
    if (relaxations & RB_RELAX_FLUSHED_SUBNORMALS) {
        value = flushed(value, ref_formats[tensor->type].min_normal);
    }
    return value;
}

typedef struct {
    rb_type type;
    double zero_point;
    double low; /* what saturation and the clamp leave */
    double high;
} storage;

static storage storage_of(const rb_problem *problem, const rb_tensor *tensor) {
    storage out = {tensor->type, tensor->zero_point, -INFINITY, INFINITY};
    if (rb_type_is_integer(tensor->type)) {
        out.low = ref_formats[tensor->type].lowest;
        out.high = ref_formats[tensor->type].highest;
    }
    if (problem->has_clamp) {
        out.low = ref_max(out.low, problem->clamp_low);
        out.high = ref_min(out.high, problem->clamp_high);
    }
    return out;
}

/* The limits are values of the type, so it is all one whether they apply before or after rounding.
 * The zero point must follow it: an odd one would turn ties the other way. */
static inline double stored(const storage *out, double steps) {
    steps = ref_clamp(steps, out->low - out->zero_point, out->high - out->zero_point);
    if (rb_type_is_integer(out->type)) {
        return steps + 0x1.8p52 - 0x1.8p52 + out->zero_point;
    }
    return ref_round(out->type, steps);
}

/* f8_e4m3 has NaN where other formats have infinity. */
static void overflow_to_nan(ref_answer *answer) {
    const ref_format *format = &ref_formats[RB_F8_E4M3];
    answer->may_be_nan |= isinf(answer->low) || isinf(answer->high);
    answer->low = ref_max(answer->low, format->lowest);
    answer->high = ref_min(answer->high, format->highest);
    answer->nearest = ref_convert(RB_F8_E4M3, answer->nearest);
}

static ref_answer as_stored(arithmetic *rules, const rb_tensor *tensor, const storage out,
                            interval value) {
    const uint32_t relaxations = rules->relaxations;
    value = unscaled(rules, tensor, value);
    if (relaxations) {
        value = relaxed(relaxations, tensor, value);
    }
    ref_answer answer = {.exact = ref_clamp(value.exact + out.zero_point, out.low, out.high),
                         .low = INFINITY,
                         .high = -INFINITY,
                         .may_be_nan = value.may_be_nan,
                         .stored_nan = rb_type_is_integer(out.type) ? stored(&out, 0) : NAN};
    answer.nearest = isnan(value.exact) ? answer.stored_nan : stored(&out, value.exact);
    if (!only_nan(value)) {
        answer.low = stored(&out, value.low);
        answer.high = stored(&out, value.high);
    }
    if ((relaxations & RB_RELAX_NON_FINITE) &&
        (rules->met_non_finite || isinf(answer.low) || isinf(answer.high))) {
        answer.low = -INFINITY;
        answer.high = INFINITY;
        answer.may_be_nan = true;
    }
    if (out.type == RB_F8_E4M3) {
        overflow_to_nan(&answer);
    }
    /* By member, as in rounded(). */
    return (ref_answer){answer.exact, answer.nearest,    answer.low,
                        answer.high,  answer.may_be_nan, answer.stored_nan};
}

FLATTENED void find_stored(reference *ref, rb_arg output, const interval values[], int count,
                           ref_answer answers[]) {
    const rb_tensor *tensor = &ref->problem->tensors[output];
    const storage out = storage_of(ref->problem, tensor);
    for (int i = 0; i < count; i++) {
        answers[i] = as_stored(&ref->rules, tensor, out, values[i]);
    }
}
