/* Interval arithmetic that follows a kernel working in f32. Each step may round to f32 or, as in a
 * fused multiply-add, may not; rounding keeps order, so the ends of an interval bound them all. */
#ifndef REF_INTERVAL_H
#define REF_INTERVAL_H

#include "ref/formats.h"

#include <ridgebench/backend.h>

#define F32_ROUNDOFF 0x1p-24
#define F32_TINIEST 0x1p-149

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

/* The result of a step, with room for its rounding, overflow and underflow. */
interval rounded(arithmetic *rules, interval value);

/* The real value of an element of `tensor`. */
interval real_value(arithmetic *rules, const rb_tensor *tensor, double stored);

/* One step of a binary algorithm other than RB_SELECT. */
interval combined(arithmetic *rules, rb_alg alg, interval a, interval b);

/* value < 0 ? value * slope : value */
interval leaky(arithmetic *rules, interval value, interval slope);

#endif
