/* Sums that a kernel may take in any order. */
#ifndef REF_SUM_H
#define REF_SUM_H

#include "interval.h"

__extension__ typedef __int128 wide_integer;

/* Start it zeroed, but for the first two members. */
typedef struct {
    bool in_integers; /* keep `whole`, for terms that are all integers */
    bool watch_grid;  /* keep `grid_fineness`, at some cost */
    wide_integer whole;
    double total;
    double magnitude;     /* of the finite terms */
    int64_t terms;        /* that are not zero */
    double grid_fineness; /* the least power of two that makes every term an integer */
} sum;

static inline void sum_add(sum *running, double term) {
    if (running->in_integers) {
        running->whole += (int64_t)term;
        return;
    }
    running->total += term;
    if (term == 0 || !isfinite(term)) {
        return;
    }
    running->magnitude += fabs(term);
    running->terms++;
    if (running->watch_grid) {
        const uint64_t bits = ref_double_bits(fabs(term));
        const int lowest_bit = (int)(bits >> 52) - 1075 + __builtin_ctzll(bits | 1ULL << 52);
        running->grid_fineness = ref_max(running->grid_fineness, ref_power_of_two(-lowest_bit));
    }
}

/* The sum, of terms made from values of `type`, each through `term_roundings` roundings. */
interval sum_total(arithmetic *rules, const sum *running, rb_type type, int term_roundings);

/* A quotient as near as a double gets, and half way between integers only if it truly is. */
double exact_quotient(wide_integer dividend, int64_t divisor);

#endif
