/* Takes a window's accumulator to its result: divides a sum, clamps, and narrows. */
#ifndef KERNELS_POOL_FINISH_H
#define KERNELS_POOL_FINISH_H

#include "common/fold.h"

typedef struct {
    bool clamps;
    vi low; /* in the accumulator's form */
    vi high;
    vi factor; /* what a sum is multiplied or divided by */
    vf scale;
    /* Byte averages. */
    vu16 bias;
    vu16 rounding;
    vu16 offset;
    int shift;
    bool has_ties;
} finisher;

INLINE vi splat_bound(fold_kind kind, double bound) {
    const fold_traits traits = traits_of(kind);
    if (uses_keys(kind)) {
        const vi16 stored = (vi16)pack_finished(traits.type, (vi)vf_splat((float)bound));
        return to_keys(kind, (vi)vi16_splat(stored[0]));
    }
    if (!rb_type_is_integer(traits.type)) {
        return (vi)vf_splat((float)bound);
    }
    return traits.size == 1   ? (vi)vu8_splat((int)bound)
           : traits.size == 2 ? (vi)vi16_splat((int)bound)
                              : vi_splat((int32_t)bound);
}

INLINE finisher finisher_of(fold_kind kind, const fold_spec *spec) {
    finisher result = {.clamps = is_native_fold(kind) && spec->output.clamps,
                       .scale = vf_splat(spec->scale)};
    if (result.clamps) {
        result.low = splat_bound(kind, spec->output.low);
        result.high = splat_bound(kind, spec->output.high);
    }
    return result;
}

/* The bias takes out the zero points and adds an even multiple of the divisor, which makes the sum
 * positive and below 2^15 without changing which way a tie goes. A 16-bit reciprocal, rounded up,
 * divides such a number exactly. */
INLINE void set_byte_divisor(fold_kind kind, finisher *state, int zero_point, int taps,
                             int divisor) {
    const int lift = (zero_point - (kind == SUM_S8 ? INT8_MIN : 0) + 1) & ~1;
    state->shift = divisor > 1 ? 31 - __builtin_clz((unsigned)divisor - 1) : 0;
    state->has_ties = divisor % 2 == 0;
    const unsigned reciprocal =
        ((1U << (16 + state->shift)) - 1) / (unsigned)divisor + (divisor > 1);
    const int rounding = divisor > 1 ? (divisor - 1) / 2 : 1;
    state->factor = (vi)vi16_splat((int)reciprocal);
    state->bias =
        (vu16)vi16_splat(lift * divisor - taps * zero_point + (state->has_ties ? 0 : rounding));
    state->rounding = (vu16)vi16_splat(rounding);
    state->offset = (vu16)vi16_splat(zero_point - lift);
}

INLINE void set_divisor(fold_kind kind, finisher *state, const fold_spec *spec, int64_t taps,
                        int64_t divisor) {
    if (kind == SUM_S8 || kind == SUM_U8) {
        set_byte_divisor(kind, state, spec->zero_point, (int)taps, (int)divisor);
    } else if (kind == SUM_EXACT) {
        state->factor = (vi)vd_splat((double)divisor);
    } else if (traits_of(kind).sums) {
        state->factor = (vi)vf_splat(kind == SUM_ANY ? (float)divisor : 1 / (float)divisor);
    }
}

INLINE vi average_bytes(const finisher *state, vi sum) {
    vu16 lifted = (vu16)sum + state->bias;
    if (state->has_ties) { /* a tie rounds up only from an odd quotient */
        const vu16 truncated = vu16_mul_high(lifted, (vu16)state->factor) >> state->shift;
        lifted += state->rounding + (truncated & 1);
    }
    vi16 average =
        (vi16)((vu16_mul_high(lifted, (vu16)state->factor) >> state->shift) + state->offset);
    if (state->clamps) {
        average = vi16_min(vi16_max(average, (vi16)state->low), (vi16)state->high);
    }
    return vi16_narrow(average);
}

INLINE vi clamp_accumulator(fold_kind kind, const finisher *state, vi value) {
    if (kind == MAX_F32 || traits_of(kind).sums) {
        return (vi)vf_clamp((vf)value, (vf)state->low, (vf)state->high);
    }
    value = fold_combine(kind, value, state->low);
    if (uses_keys(kind)) {
        const vi16 is_nan = (vi16)value > vi16_splat(INT16_MAX - 2 * nan_codes(kind));
        return (vi)vi16_min((vi16)value, vi16_max((vi16)state->high, is_nan ^ INT16_MIN));
    }
    return kind == MAX_S8   ? (vi)vi8_min((vi8)value, (vi8)state->high)
           : kind == MAX_U8 ? (vi)vu8_min((vu8)value, (vu8)state->high)
                            : vi_min(value, state->high);
}

/* The results, in the low bytes. */
INLINE vi fold_finish(fold_kind kind, const finisher *state, vi value) {
    switch (kind) {
    case SUM_S8:
    case SUM_U8:
        return average_bytes(state, value);
    case MAX_ANY:
        return (vi)((vf)value * state->scale);
    case SUM_ANY:
        return (vi)((vf)value * state->scale / (vf)state->factor);
    case MAX_EXACT:
        return value;
    case SUM_EXACT:
        return (vi)((vd)value / (vd)state->factor);
    default:
        break;
    }
    if (traits_of(kind).sums) {
        value = (vi)((vf)value * (vf)state->factor);
    }
    if (state->clamps) {
        value = clamp_accumulator(kind, state, value);
    }
    if (traits_of(kind).sums) {
        return pack_finished(traits_of(kind).type, value);
    }
    return uses_keys(kind) ? from_keys(kind, value) : value;
}

#endif
