/* Between elements and the keys of lanes.h, in lanes of `size` bytes: 2 or 4. All the arguments but
 * the vectors are constants. */
#ifndef KERNELS_BOX_KEYS_H
#define KERNELS_BOX_KEYS_H

#include "common/typed.h"

#define IN_LANES(size, operator, a, b)                                                             \
    ((size) == 2 ? (vi)((vu16)(a) operator(vu16)(b)) : (vi)((vu)(a) operator(vu)(b)))

INLINE vi splat_in(int size, uint32_t value) {
    return size == 2 ? (vi)vi16_splat((int16_t)value) : vi_splat((int32_t)value);
}

/* All ones where a > b. */
INLINE vi is_above(int size, vi a, vi b) {
    return size == 2 ? (vi)((vi16)a > (vi16)b) : a > b;
}

INLINE vi negate_where(int size, vi mask, vi value) {
    return IN_LANES(size, -, value ^ mask, mask);
}

/* The bits of a lane that are below the key. */
INLINE int spare_bits(rb_type type, int size) {
    return 8 * (size - element_size(type));
}

INLINE uint32_t sign_bit(int size) {
    return 1U << (8 * size - 1);
}

/* The code of the greatest magnitude that is not NaN. */
INLINE uint32_t greatest_code(rb_type type) {
    return type == RB_F32       ? 0x7f800000
           : type == RB_F16     ? 0x7c00
           : type == RB_BF16    ? 0x7f80
           : type == RB_F8_E5M2 ? 0x7c
                                : 0x7e;
}

INLINE vi load_codes(rb_type type, int size, const void *from, int count) {
    if (element_size(type) == size) {
        return vi_load(from, count * size);
    }
    if (size == 2) {
        return (vi)vi16_load_u8(from, count);
    }
    return element_size(type) == 2 ? vi_load_u16(from, count) : vi_load_u8(from, count);
}

/* A float's key is its magnitude's code, negated if it is below zero. All NaNs get one key. */
INLINE vi load_keys(rb_type type, int size, const void *from, int count) {
    const int spare = spare_bits(type, size);
    const vi sign = splat_in(size, sign_bit(size));
    vi keys = IN_LANES(size, <<, load_codes(type, size, from, count), splat_in(size, spare));
    if (!rb_type_is_integer(type)) {
        const vi nan = splat_in(size, (greatest_code(type) + 1) << spare);
        const vi magnitude =
            size == 2 ? (vi)vi16_min((vi16)(keys & ~sign), (vi16)nan) : vi_min(keys & ~sign, nan);
        keys = negate_where(size, is_above(size, nan | sign, keys), magnitude);
    }
    return (type == RB_U8 ? keys ^ sign : keys) | splat_in(size, (1U << spare) - 1);
}

/* The low `to` bytes of each lane, side by side. */
INLINE vi narrow_lanes(int size, int to, vi value) {
    value = size == 4 && to < 4 ? vi_narrow(value) : value;
    return to == 1 ? vi16_narrow((vi16)value) : value;
}

/* As stored, in the low bytes. */
INLINE vi elements_of_keys(rb_type type, int size, vi keys) {
    const int spare = spare_bits(type, size);
    const vi sign = splat_in(size, sign_bit(size));
    if (!rb_type_is_integer(type)) {
        keys &= splat_in(size, ~0U << spare);
        keys = negate_where(size, is_above(size, vi_splat(0), keys), keys) | (keys & sign);
    }
    keys = type == RB_U8 ? keys ^ sign : keys;
    return narrow_lanes(size, element_size(type), IN_LANES(size, >>, keys, splat_in(size, spare)));
}

#endif
