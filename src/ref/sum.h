/* Sums that a kernel may take in any order. */
#ifndef REF_SUM_H
#define REF_SUM_H

#include "interval.h"

__extension__ typedef __int128 wide_integer;

/* Start it with no terms. */
typedef struct {
    bool in_integers; /* keep `whole`, for terms that are all integers */
    bool watch_grid;  /* keep `grid_fineness`, at some cost */
    wide_integer whole;
    double scale; /* that a kernel may give each term first, if over 1 */
    double total;
    double magnitude;     /* of the finite terms */
    int64_t terms;        /* that are not zero */
    double grid_fineness; /* a power of two that makes every term an integer; 0 if unknown */
} sum;

static inline void sum_add(sum *running, double term) {
    if (running->in_integers) {
        running->whole += (int64_t)term;
        return;
    }
    running->total += term;
    if (!isfinite(term)) {
        return;
    }
    running->magnitude += fabs(term);
    running->terms += term != 0;
    if (running->watch_grid && term != 0) {
        const uint64_t bits = ref_double_bits(fabs(term));
        const int lowest_bit = (int)(bits >> 52) - 1075 + __builtin_ctzll(bits | 1ULL << 52);
        running->grid_fineness = ref_max(running->grid_fineness, ref_power_of_two(-lowest_bit));
    }
}

/* Whether every partial sum is an f32, whatever the order. */
static inline bool cannot_round(const sum *running) {
    return running->grid_fineness > 0 && running->grid_fineness <= 1 / F32_TINIEST &&
           running->magnitude * running->grid_fineness <= 1 / F32_ROUNDOFF;
}

/* Adding n terms in any order errs by at most n - 1 roundoffs of the sum of their magnitudes. */
static inline double error_bound(const sum *running, rb_type sum_type, int term_roundings) {
    const double terms = (double)running->terms;
    const double roundoff = ref_spacing(sum_type, 1) / 2;
    return (terms - 1 + term_roundings) * roundoff * running->magnitude +
           terms * ref_spacing(sum_type, 0);
}

static inline interval with_overflows(interval value, const sum *running, double error,
                                      double limit) {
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

/* The sum, of terms made from values of `type`, each through `term_roundings` roundings. */
static inline interval sum_total(arithmetic *rules, const sum *running, rb_type type,
                                 int term_roundings) {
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
    const double limit = ref_formats[sum_type].highest / ref_max(running->scale, 1);
    return rounded(rules, with_overflows(value, running, error, limit));
}

/* A quotient as near as a double gets, and half way between integers only if it truly is. */
double exact_quotient(wide_integer dividend, int64_t divisor);

#endif
