#include "sum.h"

#include <float.h>

/* Whether every partial sum is an f32, whatever the order. */
static bool cannot_round(const sum *running) {
    return running->watch_grid && running->grid_fineness <= 1 / F32_TINIEST &&
           running->magnitude * running->grid_fineness <= 1 / F32_ROUNDOFF;
}

/* Adding n terms in any order errs by at most n - 1 roundoffs of the sum of their magnitudes. */
static double error_bound(const sum *running, rb_type sum_type, int term_roundings) {
    const double terms = (double)running->terms;
    const double roundoff = ref_spacing(sum_type, 1) / 2;
    return (terms - 1 + term_roundings) * roundoff * running->magnitude +
           terms * ref_spacing(sum_type, 0);
}

static interval with_overflows(interval value, const sum *running, double error, double limit) {
    if (running->magnitude + error <= limit) {
        return value;
    }
    if (!isfinite(running->total)) {
        return including(value, NAN);
    }
    const bool upward = (running->magnitude + running->total) / 2 + error > limit;
    const bool downward = (running->magnitude - running->total) / 2 + error > limit;
    value = upward ? including(value, INFINITY) : value;
    value = downward ? including(value, -INFINITY) : value;
    return upward && downward ? including(value, NAN) : value;
}

interval sum_total(arithmetic *rules, const sum *running, rb_type type, int term_roundings) {
    if (running->in_integers) {
        return point((double)running->whole);
    }
    const bool is_narrow = (type == RB_F16 && (rules->relaxations & RB_RELAX_F16_SUMS)) ||
                           (type == RB_BF16 && (rules->relaxations & RB_RELAX_BF16_SUMS));
    const rb_type sum_type = is_narrow ? type : RB_F32;
    const bool is_one_step = running->terms <= 1 && term_roundings <= 1;
    double error = 0;
    if (running->terms > 0 && (is_narrow || !(is_one_step || cannot_round(running)))) {
        error = error_bound(running, sum_type, term_roundings + 2 * is_narrow);
    }
    if (rules->relaxations & RB_RELAX_FLUSHED_SUBNORMALS) {
        error += 2 * (double)running->terms * ref_max(ref_formats[type].min_normal, FLT_MIN);
    }
    const interval value = widened(point(running->total), 0, error);
    return rounded(rules, with_overflows(value, running, error, ref_formats[sum_type].highest));
}

double exact_quotient(wide_integer dividend, int64_t divisor) {
    if (dividend < 0) {
        return -exact_quotient(-dividend, divisor);
    }
    if (dividend < (wide_integer)1 << 50) {
        return (double)(int64_t)dividend / (double)divisor;
    }
    const int64_t whole = (int64_t)(dividend / divisor);
    const int64_t rest = (int64_t)(dividend % divisor);
    const double fraction = (double)rest / (double)divisor;
    const double margin = 0x1p-20; /* shows beside any 32-bit integer */
    if (rest == divisor - rest) {
        return (double)whole + 0.5;
    }
    return (double)whole + (rest < divisor - rest ? ref_min(fraction, 0.5 - margin)
                                                  : ref_max(fraction, 0.5 + margin));
}
