/* Arithmetic on stored values in lanes of their own width, exact and saturating. A truth value is
 * a lane of all ones or all zeros. Floats are only ordered, as the integers that they are made of.
 */
#ifndef KERNELS_MAP_LANES_H
#define KERNELS_MAP_LANES_H

#include "common/typed.h"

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

INLINE vi lanes_splat(rb_type type, int32_t value) {
    return element_size(type) == 1   ? (vi)vu8_splat(value)
           : element_size(type) == 2 ? (vi)vi16_splat(value)
                                     : vi_splat(value);
}

INLINE vi lanes_select(vi truth, vi if_true, vi otherwise) {
    return (truth & if_true) | (~truth & otherwise);
}

INLINE vi lanes_clamp(rb_type type, vi value, vi low, vi high) {
    return lanes_min(type, lanes_max(type, value, low), high);
}

/* All bits but the sign: a signed type's highest value, and the mask of a float's magnitude. */
INLINE vi lanes_highest(rb_type type) {
    return lanes_splat(type, INT32_MAX >> (32 - 8 * element_size(type)));
}

/* Signed integers that are ordered as the values are, NaN aside. It is its own inverse. */
INLINE vi lanes_key(rb_type type, vi value) {
    if (rb_type_is_integer(type)) {
        return value;
    }
    const vi is_negative = IN_LANES(type, value, <, vi_splat(0));
    return IN_LANES(type, (value & lanes_highest(type)) ^ is_negative, -, is_negative);
}

/* Whether either is NaN: of a magnitude above `largest`. */
INLINE vi lanes_have_nan(rb_type type, vi a, vi b, vi largest) {
    if (rb_type_is_integer(type)) {
        return vi_splat(0);
    }
    const vi magnitude = lanes_max(type, a & lanes_highest(type), b & lanes_highest(type));
    return IN_LANES(type, magnitude, >, largest);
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

INLINE vi lanes_multiply(rb_type type, vi a, vi b) {
    if (type == RB_S32) {
        return unwrap_s32((vi)((vu)a * (vu)b), vi_to_f32(a) * vi_to_f32(b));
    }
    return (vi)(multiply_high_bytes(type, (vu16)a << 8, (vu16)b << 8) |
                multiply_high_bytes(type, (vu16)a, (vu16)b) << 8);
}

INLINE vi lanes_abs(rb_type type, vi value) {
    if (!rb_type_is_integer(type)) {
        return value & lanes_highest(type);
    }
    return lanes_max(type, value, lanes_subtract(type, vi_splat(0), value));
}

#endif
