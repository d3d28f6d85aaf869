/* Takes windows' accumulators to their results: divides sums, clamps, and narrows. */
#ifndef KERNELS_POOL_FINISH_H
#define KERNELS_POOL_FINISH_H

#include "common/fold.h"
#include "pool/divisor.h"

/* What is the same for every window. */
typedef struct {
    bool clamps;
    vi low; /* in the accumulator's form */
    vi high;
    vf scale;
    vu16 offset; /* of a byte average */
} finisher;

/* One window size's divisor. */
typedef struct {
    vi factor; /* what a sum is multiplied or divided by */
    /* Byte averages only. */
    vu16 bias;
    vu16 parity; /* 1 if there can be ties */
    int shift;
    bool shifts;
    bool has_ties;
} divider;

INLINE vi splat_bound(fold_kind kind, double bound) {
    const fold_traits traits = traits_of(kind);
    if (uses_keys(kind)) {
        const vi value = (vi)vf_splat((float)bound);
        const vi stored =
            kind == MAX_F16 ? pack_finished(RB_F16, value) : pack_finished(RB_BF16, value);
        return swap_keys_of(kind, (vi)vi16_splat(((vi16)stored)[0]));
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
    if (sums_bytes(kind)) {
        result.offset = (vu16)vi16_splat(spec->zero_point - byte_lift(kind, spec));
    }
    if (result.clamps) {
        result.low = splat_bound(kind, spec->output.low);
        result.high = splat_bound(kind, spec->output.high);
    }
    return result;
}

INLINE divider splat_divisor(fold_kind kind, divisor_constants by) {
    if (!sums_bytes(kind)) {
        return (divider){.factor = (vi)vf_splat(by.reciprocal)};
    }
    return (divider){.factor = vi_splat((int32_t)by.factor),
                     .bias = (vu16)vi_splat((int32_t)by.bias),
                     .parity = (vu16)vi_splat((int32_t)by.parity),
                     .shift = by.shift,
                     .shifts = by.shift > 0,
                     .has_ties = by.parity > 0};
}

INLINE divider divider_of(fold_kind kind, const fold_spec *spec, int64_t taps, int64_t divisor) {
    if (is_native_fold(kind)) {
        return splat_divisor(kind, divisor_of(kind, spec, taps, divisor));
    }
    return (divider){.factor = kind == SUM_EXACT ? (vi)vd_splat((double)divisor)
                                                 : (vi)vf_splat((float)divisor)};
}

/* A tie rounds up only from an odd quotient. */
INLINE vi average_bytes(const divider *by, bool has_ties, bool shifts, vi sum) {
    const int shift = shifts ? by->shift : 0;
    const vu16 lifted = (vu16)sum + by->bias;
    const vu16 quotient = vu16_mul_high(lifted, (vu16)by->factor) >> shift;
    return (vi)(has_ties
                    ? vu16_mul_high(lifted + (quotient & by->parity), (vu16)by->factor) >> shift
                    : quotient);
}

INLINE vi divide_sum(fold_kind kind, const finisher *finish, const divider *by, vi value) {
    switch (kind) {
    case MAX_ANY:
        return (vi)((vf)value * finish->scale);
    case SUM_ANY:
        return (vi)((vf)value / (vf)by->factor * finish->scale);
    case SUM_EXACT:
        return (vi)((vd)value / (vd)by->factor);
    case SUM_S8:
    case SUM_U8:
        return (vi)((vu16)value + finish->offset);
    default:
        return traits_of(kind).sums ? (vi)((vf)value * (vf)by->factor) : value;
    }
}

INLINE vi clamp_result(fold_kind kind, const finisher *finish, vi value) {
    if (sums_bytes(kind)) {
        return (vi)vi16_min(vi16_max((vi16)value, (vi16)finish->low), (vi16)finish->high);
    }
    if (kind == MAX_F32 || traits_of(kind).sums) {
        return (vi)vf_clamp((vf)value, (vf)finish->low, (vf)finish->high);
    }
    value = fold_combine(kind, value, finish->low);
    if (uses_keys(kind)) {
        const vi16 is_nan = (vi16)value > vi16_splat(greatest_code(traits_of(kind).type));
        return (vi)vi16_min((vi16)value, vi16_max((vi16)finish->high, is_nan ^ INT16_MIN));
    }
    return kind == MAX_S8   ? (vi)vi8_min((vi8)value, (vi8)finish->high)
           : kind == MAX_U8 ? (vi)vu8_min((vu8)value, (vu8)finish->high)
                            : vi_min(value, finish->high);
}

INLINE vi narrow_result(fold_kind kind, vi value) {
    if (sums_bytes(kind)) {
        return vi16_narrow((vi16)value);
    }
    return kind == SUM_F16    ? pack_finished(RB_F16, value)
           : kind == SUM_BF16 ? pack_finished(RB_BF16, value)
           : uses_keys(kind)  ? swap_keys_of(kind, value)
                              : value;
}

#define EACH_ROW(statement)                                                                        \
    UNROLLED                                                                                       \
    for (int row = 0; row < rows; row++) {                                                         \
        statement;                                                                                 \
    }

/* Leaves each row's results in the low bytes of its vector. Row i's divider is by[i * by_step]; the
 * first one's `has_ties` and `shifts` speak for all. Each test is made once for all the rows. */
INLINE void finish_rows(fold_kind kind, const finisher *finish, const divider *by, int by_step,
                        int rows, vi values[]) {
    if (sums_bytes(kind) && SELDOM(by->shifts)) {
        EACH_ROW(values[row] = average_bytes(&by[row * by_step], true, true, values[row]))
    } else if (sums_bytes(kind) && by->has_ties) {
        EACH_ROW(values[row] = average_bytes(&by[row * by_step], true, false, values[row]))
    } else if (sums_bytes(kind)) {
        EACH_ROW(values[row] = average_bytes(&by[row * by_step], false, false, values[row]))
    }
    EACH_ROW(values[row] = divide_sum(kind, finish, &by[row * by_step], values[row]))
    if (is_native_fold(kind) && SELDOM(finish->clamps)) {
        EACH_ROW(values[row] = clamp_result(kind, finish, values[row]))
    }
#if SIMD_TWO_PIECES
    /* A sum of bf16 that is NaN has a short payload, as pack_bf16 needs. */
    if ((sums_bytes(kind) || kind == SUM_BF16) && rows % 2 == 0) {
        UNROLLED
        for (int row = 0; row < rows; row += 2) {
            const vi *pair = values + row;
            values[row] = kind == SUM_BF16
                              ? pack_bf16((vf)pair[0], (vf)pair[1])
                              : vi16_pack(kind == SUM_S8, (vi16)pair[0], (vi16)pair[1]);
            values[row + 1] = vi_load((const char *)&values[row] + PIECE_BYTES, PIECE_BYTES);
        }
        return;
    }
#endif
    EACH_ROW(values[row] = narrow_result(kind, values[row]))
}

#endif
