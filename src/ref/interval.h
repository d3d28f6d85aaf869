/* Interval arithmetic that follows a kernel working in f32. Each step may round to f32 or, as in a
 * fused multiply-add, may not; rounding keeps order, so the ends of an interval bound them all. */
#ifndef REF_INTERVAL_H
#define REF_INTERVAL_H

#include "ref/formats.h"

#include <float.h>
#include <ridgebench/backend.h>

/* A loop over a batch. A call for each element would cost more than its work, so all are inlined.
 */
#define FLATTENED [[gnu::flatten]]

static constexpr double F32_ROUNDOFF = 0x1p-24;
static constexpr double F32_TINIEST = 0x1p-149;

/* Roundings that a term may meet when a kernel folds scales and zero points into constants. */
enum { FOLDING_ROUNDINGS = 8 };

/* A real value. When it can only be NaN, low > high. */
typedef struct {
    double exact;
    double low;
    double high;
    bool may_be_nan;
} interval;

/* How a kernel may go about a problem. */
typedef struct {
    uint32_t relaxations;
    bool in_integers; /* nothing is rounded before the store */
    bool folds;       /* there are scales or zero points whose folding rounds */
    /* A kernel may hold a real value times any factor between these, for it may scale late or
     * early; that decides where it can overflow and underflow. */
    double least_gain;
    double most_gain;
    bool met_non_finite; /* set by the steps below */
} arithmetic;

static inline interval point(double value) {
    if (isnan(value)) {
        return (interval){value, INFINITY, -INFINITY, true};
    }
    return (interval){value, value, value, false};
}

static inline bool only_nan(interval value) {
    return value.low > value.high;
}

/* Whether `exact` is the only outcome. It is not if it is NaN, and the ends are one number. */
static inline bool is_point(interval value) {
    return value.low == value.high && !value.may_be_nan;
}

static inline double largest_magnitude(interval value) {
    return ref_max(fabs(value.low), fabs(value.high));
}

static inline bool is_power_of_two(double value) {
    return ref_double_bits(value) << 12 == 0;
}

/* With room for one more outcome. */
static inline interval including(interval value, double outcome) {
    value.low = ref_min(outcome, value.low);
    value.high = ref_max(outcome, value.high);
    value.may_be_nan |= isnan(outcome) != 0;
    return value;
}

/* With room for the outcomes of `other` too. */
static inline interval joined(interval value, interval other) {
    return (interval){value.exact, ref_min(value.low, other.low), ref_max(value.high, other.high),
                      value.may_be_nan || other.may_be_nan};
}

/* Moves each finite end out by `relative` of its size, plus `absolute`. */
static inline interval widened(interval value, double relative, double absolute) {
    if (isfinite(value.low)) {
        value.low -= fabs(value.low) * relative + absolute;
    }
    if (isfinite(value.high)) {
        value.high += fabs(value.high) * relative + absolute;
    }
    return value;
}

/* With room for zero, if the value may be nearer to it than `min_normal`. */
static inline interval flushed(interval value, double min_normal) {
    return value.low < min_normal && value.high > -min_normal ? including(value, 0) : value;
}

/* With room for what scaling at another moment does to a value near an end of f32's range. */
static inline interval at_any_gain(const arithmetic *rules, interval value) {
    const double magnitude = largest_magnitude(value);
    if (magnitude * rules->least_gain < FLT_MIN && magnitude > 0) {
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

/* The result of a step, with room for its rounding, overflow and underflow. */
static inline interval rounded(arithmetic *rules, interval value) {
    if (rules->least_gain != rules->most_gain) {
        value = at_any_gain(rules, value);
    }
    if (!rules->in_integers) {
        value.low = ref_min((float)value.low, value.low);
        value.high = ref_max((float)value.high, value.high);
    }
    if (rules->relaxations) {
        if (rules->relaxations & RB_RELAX_FLUSHED_SUBNORMALS) {
            value = flushed(value, FLT_MIN / rules->least_gain);
        }
        rules->met_non_finite |= value.may_be_nan || isinf(largest_magnitude(value));
    }
    /* By member: GCC copies a whole struct with wide loads, which stall behind narrow stores. */
    return (interval){value.exact, value.low, value.high, value.may_be_nan};
}

/* The real value of an element of `tensor`. */
static inline interval real_value(arithmetic *rules, const rb_tensor *tensor, double stored) {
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

static inline bool holds_zero(interval value) {
    return value.low <= 0 && value.high >= 0;
}

/* Every algorithm is monotonic in each operand, but for these outcomes. */
static inline interval with_inner_outcomes(rb_alg alg, interval a, interval b, interval result) {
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

static inline bool is_inexact_sum(double a, double b) {
    const double sum = a + b;
    return sum - a != b || sum - b != a;
}

/* A fused multiply-add sees all of an addend that a double drops, and may break a tie by it. */
static inline interval with_lost_addends(rb_alg alg, interval a, interval b, interval result) {
    const bool loses_bits =
        (alg == RB_ADD && (is_inexact_sum(a.low, b.low) || is_inexact_sum(a.high, b.high))) ||
        (alg == RB_SUB && (is_inexact_sum(a.low, -b.high) || is_inexact_sum(a.high, -b.low)));
    return loses_bits ? widened(result, DBL_EPSILON, 0) : result;
}

/* One step of a binary algorithm other than RB_SELECT. */
static inline interval combined(arithmetic *rules, rb_alg alg, interval a, interval b) {
    interval result = point(exactly(alg, a.exact, b.exact));
    if (a.may_be_nan || b.may_be_nan) {
        result = including(result, exactly(alg, NAN, NAN));
    }
    if (!(is_point(a) && is_point(b)) && !only_nan(a) && !only_nan(b)) {
        result = including(result, exactly(alg, a.low, b.low));
        result = including(result, exactly(alg, a.low, b.high));
        result = including(result, exactly(alg, a.high, b.low));
        result = including(result, exactly(alg, a.high, b.high));
        result = with_lost_addends(alg, a, b, with_inner_outcomes(alg, a, b, result));
    }
    return rounded(rules, result);
}

/* value < 0 ? value * slope : value */
static inline interval leaky(arithmetic *rules, interval value, interval slope) {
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
    return (interval){is_negative ? result.exact : value.exact, result.low, result.high,
                      result.may_be_nan};
}

#endif
