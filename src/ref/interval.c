#include "interval.h"

#include <float.h>

/* What scaling at another moment can do to a value near either end of f32's range. */
static interval at_any_gain(const arithmetic *rules, interval value) {
    const double magnitude = largest_magnitude(value);
    if (magnitude > 0 && magnitude * rules->least_gain < FLT_MIN) {
        value = widened(value, 0, F32_TINIEST / rules->least_gain);
    }
    if (value.high * rules->most_gain > FLT_MAX) {
        value.high = INFINITY;
    }
    if (value.low * rules->most_gain < -FLT_MAX) {
        value.low = -INFINITY;
    }
    return value;
}

interval rounded(arithmetic *rules, interval value) {
    if (!rules->in_integers) {
        if (rules->least_gain != rules->most_gain) {
            value = at_any_gain(rules, value);
        }
        value.low = ref_min((float)value.low, value.low);
        value.high = ref_max((float)value.high, value.high);
    }
    if (rules->relaxations) {
        if (rules->relaxations & RB_RELAX_FLUSHED_SUBNORMALS) {
            value = flushed(value, FLT_MIN / rules->least_gain);
        }
        rules->met_non_finite |= value.may_be_nan || isinf(largest_magnitude(value));
    }
    return value;
}

interval real_value(arithmetic *rules, const rb_tensor *tensor, double stored) {
    const double zero_point = tensor->zero_point;
    interval value = point(tensor->scale * (stored - zero_point));
    if (rules->folds) {
        const double terms = tensor->scale * (fabs(stored) + fabs(zero_point));
        value = widened(value, 0, FOLDING_ROUNDINGS * F32_ROUNDOFF * terms);
    }
    if (rules->relaxations & RB_RELAX_FLUSHED_SUBNORMALS) {
        value = flushed(value, tensor->scale * ref_formats[tensor->type].min_normal);
    }
    return rounded(rules, value);
}

static inline double exactly(rb_alg alg, double a, double b) {
    switch (alg) {
    case RB_ADD:
        return a + b;
    case RB_SUB:
        return a - b;
    case RB_MUL:
        return a * b;
    case RB_DIV:
        return a / b;
    case RB_MIN:
        return isnan(a) ? a : ref_min(a, b);
    case RB_MAX:
        return isnan(a) ? a : ref_max(a, b);
    case RB_GE:
        return a >= b;
    case RB_GT:
        return a > b;
    case RB_LE:
        return a <= b;
    case RB_LT:
        return a < b;
    case RB_EQ:
        return a == b;
    default:
        return a != b;
    }
}

static bool holds_zero(interval value) {
    return value.low <= 0 && value.high >= 0;
}

/* Every algorithm is monotonic in each operand, but for these outcomes. */
static interval with_inner_outcomes(rb_alg alg, interval a, interval b, interval result) {
    if ((alg == RB_EQ || alg == RB_NE) && a.low <= b.high && b.low <= a.high) {
        return including(result, alg == RB_EQ);
    }
    if (alg == RB_MUL) {
        if (holds_zero(a)) {
            result = including(including(result, 0), 0 * largest_magnitude(b));
        }
        if (holds_zero(b)) {
            result = including(including(result, 0), 0 * largest_magnitude(a));
        }
    }
    if (alg == RB_DIV && holds_zero(a)) {
        result = including(result, holds_zero(b) ? NAN : 0);
    }
    if (alg == RB_DIV && holds_zero(b) && b.low != b.high) {
        result = including(including(result, -INFINITY), INFINITY);
    }
    return result;
}

static interval over_all_operands(rb_alg alg, interval a, interval b, interval result) {
    if (a.may_be_nan || b.may_be_nan) {
        result = including(result, exactly(alg, NAN, NAN));
    }
    if (only_nan(a) || only_nan(b)) {
        return result;
    }
    result = including(result, exactly(alg, a.low, b.low));
    result = including(result, exactly(alg, a.low, b.high));
    result = including(result, exactly(alg, a.high, b.low));
    result = including(result, exactly(alg, a.high, b.high));
    return with_inner_outcomes(alg, a, b, result);
}

interval combined(arithmetic *rules, rb_alg alg, interval a, interval b) {
    interval result = point(exactly(alg, a.exact, b.exact));
    if (a.low != a.high || b.low != b.high || a.may_be_nan || b.may_be_nan) {
        result = over_all_operands(alg, a, b, result);
    }
    return rounded(rules, result);
}

interval leaky(arithmetic *rules, interval value, interval slope) {
    if (value.low >= 0) {
        return value;
    }
    const bool is_negative = value.exact < 0;
    const interval below_zero = {is_negative ? value.exact : value.low, value.low,
                                 ref_min(value.high, 0), value.may_be_nan};
    interval result = combined(rules, RB_MUL, below_zero, slope);
    if (value.high >= 0) {
        result = including(including(result, 0), value.high);
    }
    result.exact = is_negative ? result.exact : value.exact;
    return result;
}
