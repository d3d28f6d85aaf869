/* The constants that divide a window's sum. They are scalars, so that a planner can list them. */
#ifndef KERNELS_POOL_DIVISOR_H
#define KERNELS_POOL_DIVISOR_H

#include "common/fold_spec.h"

/* For a native fold. */
typedef struct {
    float reciprocal;
    /* Byte averages only. The first three are for a pair of 16-bit lanes. */
    uint32_t factor;
    uint32_t bias;
    uint32_t parity; /* 1 if there can be ties */
    int shift;
} divisor_constants;

/* The least even number that makes every real value non-negative. */
static inline int byte_lift(fold_kind kind, const fold_spec *spec) {
    return (spec->zero_point - (kind == SUM_S8 ? INT8_MIN : 0) + 1) & ~1;
}

/* The bias takes out the zero points, lifts the sum without changing which way a tie goes, and adds
 * just under half the divisor. The result is below 2^15, so a 16-bit reciprocal, rounded up,
 * divides it exactly; up to a divisor of 16 that needs no shift. */
static inline divisor_constants byte_divisor(fold_kind kind, const fold_spec *spec, int taps,
                                             int divisor) {
    const int shift = divisor > 16 ? 31 - __builtin_clz((unsigned)divisor - 1) : 0;
    const int rounding = divisor > 1 ? (divisor - 1) / 2 : 1;
    const uint32_t factor = ((1U << (16 + shift)) - 1) / (unsigned)divisor + (divisor > 1);
    const int bias = byte_lift(kind, spec) * divisor - taps * spec->zero_point + rounding;
    const uint32_t both = 0x10001;
    return (divisor_constants){.factor = (uint16_t)factor * both,
                               .bias = (uint16_t)bias * both,
                               .parity = divisor % 2 == 0 ? both : 0,
                               .shift = shift};
}

static inline divisor_constants divisor_of(fold_kind kind, const fold_spec *spec, int64_t taps,
                                           int64_t divisor) {
    return sums_bytes(kind) ? byte_divisor(kind, spec, (int)taps, (int)divisor)
                            : (divisor_constants){.reciprocal = 1 / (float)divisor};
}

#endif
