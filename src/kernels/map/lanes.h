/* Arithmetic on stored values in lanes of their own width, exact and saturating. A truth value is
 * a lane of all ones or all zeros. Floats are only ordered, as the integers that they are made of.
 */
#ifndef KERNELS_MAP_LANES_H
#define KERNELS_MAP_LANES_H

#include "map/block.h"

/* a OP b, in the lanes of `type`, which are signed unless it is u8. */
#define IN_LANES(type, a, OP, b)                                                                   \
    ((type) == RB_U8           ? (vi)((vu8)(a)OP(vu8)(b))                                          \
     : element_size(type) == 1 ? (vi)((vi8)(a)OP(vi8)(b))                                          \
     : element_size(type) == 2 ? (vi)((vi16)(a)OP(vi16)(b))                                        \
                               : (vi)((a)OP(b)))

#define LANES_EXTREME(name)                                                                        \
    INLINE vi lanes_##name(rb_type type, vi a, vi b) {                                             \
        return type == RB_U8             ? (vi)vu8_##name((vu8)a, (vu8)b)                          \
               : element_size(type) == 1 ? (vi)vi8_##name((vi8)a, (vi8)b)                          \
               : element_size(type) == 2 ? (vi)vi16_##name((vi16)a, (vi16)b)                       \
                                         : vi_##name(a, b);                                        \
    }
LANES_EXTREME(min)
LANES_EXTREME(max)

INLINE vi lanes_select(vi truth, vi if_true, vi otherwise) {
    return LANES_WHERE(truth, if_true, otherwise);
}

INLINE vi lanes_clamp(rb_type type, vi value, vi low, vi high) {
    return lanes_min(type, lanes_max(type, value, low), high);
}

/* 8-bit integers are clamped after they are packed, which takes a quarter of the instructions.
 * Other types pass. */
INLINE vi clamp_bytes(rb_type type, const output_format *format, vi stored) {
    if (!is_byte_integer(type) || !format->clamps) {
        return stored;
    }
    return lanes_clamp(type, stored, splat_in(1, (int32_t)format->low),
                       splat_in(1, (int32_t)format->high));
}

/* All bits but the sign: a signed type's highest value, and the mask of a float's magnitude. */
INLINE vi lanes_highest(rb_type type) {
    return splat_in(element_size(type), INT32_MAX >> (32 - 8 * element_size(type)));
}

/* Compilers make masks of truth values only while all is in one type. So the expressions below are
 * macros, which take the type of the signed lanes. */
#define IN_SIGNED_LANES(type, EXPRESSION)                                                          \
    (element_size(type) == 1   ? (vi)(EXPRESSION(vi8))                                             \
     : element_size(type) == 2 ? (vi)(EXPRESSION(vi16))                                            \
                               : (vi)(EXPRESSION(vi)))
#define CHOICE(T, truth, if_true, otherwise) LANES_WHERE(truth, (T)(if_true), (T)(otherwise))

/* Signed integers that are ordered as the values are; NaNs lie beyond the infinities. It is its own
 * inverse. */
INLINE vi lanes_key(rb_type type, vi value) {
    return rb_type_is_integer(type)
               ? value
               : subtract_below(element_size(type), value, 0, negative_zero(type), value);
}

/* The keys of the NaNs just beyond a narrow float's lowest and highest values. */
typedef struct {
    vi below;
    vi above;
} key_range;

/* NaN is taken from either. */
INLINE vi keys_extreme(rb_type type, bool is_max, key_range numbers, vi a, vi b) {
    const vi low = lanes_min(type, a, b);
    const vi high = lanes_max(type, a, b);
#define HIGHER(T) CHOICE(T, (T)low > (T)numbers.below, high, low)
#define LOWER(T) CHOICE(T, (T)high < (T)numbers.above, low, high)
    return is_max ? IN_SIGNED_LANES(type, HIGHER) : IN_SIGNED_LANES(type, LOWER);
}

/* NaN stays. */
INLINE vi keys_clamp(rb_type type, key_range numbers, vi key, vi low, vi high) {
    const vi clamped = lanes_clamp(type, key, low, high);
#define KEPT(T) CHOICE(T, ((T)key > (T)numbers.below) & ((T)key < (T)numbers.above), clamped, key)
    return IN_SIGNED_LANES(type, KEPT);
}

/* codes[1] where a is below b, or equal to it, as RB_LT, RB_LE or RB_EQ asks, and else codes[0].
 * Then neither is NaN unless a is too low or b too high. */
INLINE vi keys_compare(rb_type type, int alg, key_range numbers, vi a, vi b, const vi codes[2]) {
#define CODE(T, OP)                                                                                \
    CHOICE(T, ((T)a OP(T) b) & ((T)a > (T)numbers.below) & ((T)b < (T)numbers.above), codes[1],    \
           codes[0])
#define CODE_LT(T) CODE(T, <)
#define CODE_LE(T) CODE(T, <=)
#define CODE_EQ(T) CODE(T, ==)
    return alg == RB_LT   ? IN_SIGNED_LANES(type, CODE_LT)
           : alg == RB_LE ? IN_SIGNED_LANES(type, CODE_LE)
                          : IN_SIGNED_LANES(type, CODE_EQ);
}

/* Sums and differences first hold b to what leaves the result in range. */
INLINE vi lanes_add(rb_type type, vi a, vi b) {
    const vi high = lanes_highest(type);
    const vi zero = vi_splat(0);
    b = type == RB_U8 ? lanes_min(type, b, ~a)
                      : lanes_clamp(type, b, IN_LANES(type, ~high, -, lanes_min(type, a, zero)),
                                    IN_LANES(type, high, -, lanes_max(type, a, zero)));
    return IN_LANES(type, a, +, b);
}

INLINE vi lanes_subtract(rb_type type, vi a, vi b) {
    const vi high = lanes_highest(type);
    const vi minus_one = vi_splat(-1);
    b = type == RB_U8 ? lanes_min(type, b, a)
                      : lanes_clamp(type, b, IN_LANES(type, lanes_max(type, a, minus_one), -, high),
                                    IN_LANES(type, lanes_min(type, a, minus_one), -, ~high));
    return IN_LANES(type, a, -, b);
}

/* Of the bytes in the high halves of 16-bit lanes; the result is in the low halves. */
INLINE vu16 multiply_high_bytes(rb_type type, vu16 a, vu16 b) {
    if (type == RB_U8) {
        const vu16 product = (a >> 8) * (b >> 8);
        return (product | (vu16)(product > UINT8_MAX)) & UINT8_MAX;
    }
    const vi16 product = ((vi16)a >> 8) * ((vi16)b >> 8);
    return (vu16)vi16_min(vi16_max(product, vi16_splat(INT8_MIN)), vi16_splat(INT8_MAX)) &
           UINT8_MAX;
}

/* The wrapped product is right if the rough one has its sign and is under 1.5 * 2^31. */
INLINE vi multiply_s32(vi a, vi b) {
    const vi wrapped = (vi)((vu)a * (vu)b);
    const vi roughly = (vi)vf_fma(vi_to_f32(a), vi_to_f32(b), vf_splat(0));
    const vi test = roughly ^ (~wrapped & INT32_MIN);
    return vi_select(vi_lt(test, (vi)vf_splat(-0x1.8p31F)), wrapped, roughly >> 31 ^ INT32_MAX);
}

INLINE vi lanes_multiply(rb_type type, vi a, vi b) {
    if (type == RB_S32) {
        return multiply_s32(a, b);
    }
    return (vi)(multiply_high_bytes(type, (vu16)a << 8, (vu16)b << 8) |
                multiply_high_bytes(type, (vu16)a, (vu16)b) << 8);
}

/* A quotient of s32 values is never near enough to a tie for doubles to round it wrongly, nor for
 * f32 if the dividend is under 2^22. */
INLINE vi lanes_divide_s32(vi a, vi b) {
    if (!vmask_any(vf_le(vf_splat(0x1p22F), vf_abs(vi_to_f32(a))))) {
        return vf_saturate_s32(vi_to_f32(a) / vi_to_f32(b));
    }
#define UPPER(i) ((i) % DOUBLE_LANES + DOUBLE_LANES)
    const vd ruler = vd_splat(0x1.8p52); /* its last place is 1 */
    const vd low = vi_to_f64(a) / vi_to_f64(b);
    const vd high = vi_to_f64(__builtin_shufflevector(a, a, EACH_32(UPPER))) /
                    vi_to_f64(__builtin_shufflevector(b, b, EACH_32(UPPER)));
    const vi quotient = vi_evens((vi)(low + ruler), (vi)(high + ruler));
    const vi zero = vi_splat(0);
    const vi by_zero = vi_select(vi_eq(a, zero), zero, a >> 31 ^ INT32_MAX);
    /* Only INT32_MIN / -1 overflows: to a negative quotient of operands of one sign. */
    const vi overflow = (quotient & ~(a ^ b)) >> 31;
    return vi_select(vi_eq(b, zero), by_zero, quotient ^ overflow);
}

INLINE vi lanes_abs(rb_type type, vi value) {
    if (!rb_type_is_integer(type)) {
        return value & lanes_highest(type);
    }
    return lanes_max(type, value, lanes_subtract(type, vi_splat(0), value));
}

#endif
