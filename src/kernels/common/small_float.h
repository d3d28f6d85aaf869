/* Conversions between f32 and the narrower floating-point formats, in integer arithmetic. Codes sit
 * in the low bits of 32-bit lanes. */
#ifndef KERNELS_SMALL_FLOAT_H
#define KERNELS_SMALL_FLOAT_H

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

INLINE vi encode_bf16(vf value) {
    return vi_select(vf_eq(value, value), round_off_bits((vu)value, 16), vi_splat(0x7fc0));
}

#endif
