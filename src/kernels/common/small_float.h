/* Conversions between f32 and the narrower floating-point formats, in integer arithmetic. Codes sit
 * in the low bits of 32-bit lanes. */
#ifndef KERNELS_SMALL_FLOAT_H
#define KERNELS_SMALL_FLOAT_H

#include "common/numbers.h"
#include "simd/simd.h"

typedef struct {
    int bits;
    int fraction_bits;
    int bias;
    int overflow; /* the code after the largest finite one: infinity, or NaN if it has none */
    int nan;
} float_format;

#define FORMAT_F16 ((float_format){16, 10, 15, 0x7c00, 0x7e00})
#define FORMAT_E5M2 ((float_format){8, 2, 15, 0x7c, 0x7e})
#define FORMAT_E4M3 ((float_format){8, 3, 7, 0x7f, 0x7f})

INLINE bool is_f8(rb_type type) {
    return type == RB_F8_E5M2 || type == RB_F8_E4M3;
}

INLINE float_format f8_format(rb_type type) {
    return type == RB_F8_E5M2 ? FORMAT_E5M2 : FORMAT_E4M3;
}

INLINE vf power_of_two(int exponent) {
    return (vf)vi_splat((127 + exponent) << 23);
}

INLINE vf decode_small_float(float_format format, vi codes) {
    const int sign_bit = 1 << (format.bits - 1);
    const vi magnitude = codes & (sign_bit - 1);
    const vi widened = magnitude << (23 - format.fraction_bits);
    const vf normal = (vf)(widened + ((127 - format.bias) << 23));
    const vf subnormal =
        vi_to_f32(magnitude) * power_of_two(1 - format.bias - format.fraction_bits);
    vf value = vf_select(vi_lt(magnitude, vi_splat(1 << format.fraction_bits)), subnormal, normal);
    value =
        vf_select(vi_lt(magnitude, vi_splat(format.overflow)), value, (vf)(widened | 0x7f800000));
    return (vf)((vu)value | (vu)(codes & sign_bit) << (32 - format.bits));
}

/* Drops the low bits, rounding ties to even. */
INLINE vi round_off_bits(vu bits, int dropped) {
    return (vi)((bits + ((1U << (dropped - 1)) - 1) + (bits >> dropped & 1)) >> dropped);
}

INLINE vi encode_small_float(float_format format, vf value) {
    const vf magnitude = vf_abs(value);
    const vi normal = round_off_bits((vu)magnitude - ((127U - (unsigned)format.bias) << 23),
                                     23 - format.fraction_bits);
    /* Adding a number whose last place is the smallest subnormal does the rounding. */
    const vf ruler = power_of_two(24 - format.bias - format.fraction_bits);
    const vi subnormal = (vi)(magnitude + ruler) - (vi)ruler;
    vi code = vi_select(vf_lt(magnitude, power_of_two(1 - format.bias)), subnormal,
                        vi_min(normal, vi_splat(format.overflow)));
    code = vi_select(vf_eq(value, value), code, vi_splat(format.nan));
    return code | (vi)((vu)value >> 31 << (format.bits - 1));
}

/* Rounds the numbers that have these halves. A tie goes up only from an odd high half. */
INLINE vi round_halves(vi high, vi low) {
    const vi16 excess = (vi16)(low ^ (vi)vi16_splat(INT16_MIN)) | ((vi16)high & 1);
    return (vi)((vu16)high - (vu16)(excess > 0));
}

/* Two vectors, as stored. A NaN must be one in its high half, and have a low half of zero. */
INLINE vi pack_bf16(vf a, vf b) {
#if SIMD_TWO_PIECES
#define LOWS_FIRST(i) ((i) % 8 / 2 * 4 + (i) % 16 / 8 * 2 + (i) % 2)
    const vi64 first = (vi64)vu8_shuffle_pieces((vu8)a, (vu8){EACH_8(LOWS_FIRST)});
    const vi64 second = (vi64)vu8_shuffle_pieces((vu8)b, (vu8){EACH_8(LOWS_FIRST)});
    const vi64 rounded = (vi64)round_halves((vi)__builtin_shufflevector(first, second, 1, 5, 3, 7),
                                            (vi)__builtin_shufflevector(first, second, 0, 4, 2, 6));
    return (vi)__builtin_shufflevector(rounded, rounded, 0, 2, 1, 3);
#else
    return round_halves(vi16_odds((vi)a, (vi)b), vi16_evens((vi)a, (vi)b));
#endif
}

INLINE vf with_plain_nan(vf value) {
    return vf_select(vf_eq(value, value), value, (vf)vi_splat(0x7fc00000));
}

/* Where the instruction set converts f16, the 8-bit formats go by way of it, which leaves the rest
 * of the work to 16-bit lanes. A code's bits line up with those of the f16 that is its value times
 * this, subnormals included. */
INLINE float f16_factor(float_format format) {
    return 1.F / (float)(1 << (FORMAT_F16.bias - format.bias));
}

/* From sign-extended codes. */
INLINE vi f8_to_f16(float_format format, vi16 codes) {
    const vu16 halves = (vu16)codes << (FORMAT_F16.fraction_bits - format.fraction_bits);
    if (format.bias == FORMAT_F16.bias) {
        return (vi)halves;
    }
    /* The top bit of the exponent is a copy of the sign. Adding a last place flips it in NaN alone.
     */
    return (vi)(halves ^ ((halves + 0x80) & 0x4000));
}

/* Rounds to odd at six bits: few enough that f16 holds any value that matters exactly, and enough
 * that rounding once more is as good as rounding once. */
INLINE vf round_to_odd(vf value) {
    const uint32_t dropped = (1 << 18) - 1;
    const vu bits = (vu)value;
    return (vf)((bits | ((bits & dropped) + dropped)) & ~dropped);
}

/* To codes in the high bytes of 16-bit lanes. `are_own` promises that no NaN has a longer payload
 * than the format's. */
INLINE vi f16_to_f8(float_format format, vi halves, bool are_own) {
    if (format.bias == FORMAT_F16.bias && are_own) {
        return (vi)((vu16)halves + 0x7f + ((vu16)halves >> 8 & 1));
    }
    const int dropped = FORMAT_F16.fraction_bits - format.fraction_bits;
    const vu16 magnitude =
        (vu16)vi16_min((vi16)halves & INT16_MAX, vi16_splat(format.nan << dropped))
        << (8 - dropped);
    return (vi)((magnitude + 0x7f + (magnitude >> 8 & 1)) | ((vu16)halves & 0x8000));
}

#endif
