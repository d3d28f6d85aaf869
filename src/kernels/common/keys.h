/* A key is a signed integer that sorts as its element does, with NaN on top, so that a maximum of
 * any type is one instruction. `size` is the bytes of a lane. All the arguments but the vectors are
 * constants. */
#ifndef KERNELS_KEYS_H
#define KERNELS_KEYS_H

#include "common/numbers.h"
#include "simd/simd.h"

INLINE vi splat_in(int size, int32_t value) {
    return size == 1 ? (vi)vu8_splat(value) : size == 2 ? (vi)vi16_splat(value) : vi_splat(value);
}

INLINE vi max_of_keys(int size, vi a, vi b) {
    return size == 1   ? (vi)vi8_max((vi8)a, (vi8)b)
           : size == 2 ? (vi)vi16_max((vi16)a, (vi16)b)
                       : vi_max(a, b);
}

/* `minuend - value` in the lanes where `tested < bound`, and `value` in the others. The bound is
 * hidden, since gcc takes a comparison with 0 for a shift, and then no longer sees a selection. */
INLINE vi subtract_below(int size, vi tested, int32_t bound, int32_t minuend, vi value) {
#define SUBTRACT_BELOW(signed_lanes, unsigned_lanes)                                               \
    (vi) LANES_WHERE(                                                                              \
        (signed_lanes)tested < (signed_lanes)vi_opaque(splat_in(size, bound)),                     \
        (signed_lanes)((unsigned_lanes)splat_in(size, minuend) - (unsigned_lanes)value),           \
        (signed_lanes)value)
    if (size == 4) {
        const vu difference = (vu)vi_splat(minuend) - (vu)value;
        return vi_select(vi_lt(tested, vi_splat(bound)), (vi)difference, value);
    }
    return size == 1 ? SUBTRACT_BELOW(vi8, vu8) : SUBTRACT_BELOW(vi16, vu16);
}

/* From elements to keys of the same size, and also back. A negative float is reflected so that
 * -inf becomes the least integer; negative NaNs then wrap round to the codes of positive ones. */
INLINE vi swap_keys(rb_type type, vi codes) {
    if (rb_type_is_integer(type)) {
        return type == RB_U8 ? codes ^ splat_in(1, INT8_MIN) : codes;
    }
    return subtract_below(element_size(type), codes, 0, greatest_code(type), codes);
}

INLINE int32_t negative_zero(rb_type type) {
    return element_size(type) == 1 ? INT8_MIN : element_size(type) == 2 ? INT16_MIN : INT32_MIN;
}

/* Keys that also tie where their elements do: all NaNs get one, and so do both zeros. The codes of
 * floats come sign-extended. */
INLINE vi to_tying_keys(rb_type type, int size, vi codes) {
    if (rb_type_is_integer(type)) {
        return codes;
    }
    const int32_t nan = greatest_code(type) + 1;
    const vi magnitude = codes & splat_in(size, ~negative_zero(type));
    const vi capped = size == 2 ? (vi)vi16_min((vi16)magnitude, vi16_splat(nan))
                                : vi_min(magnitude, vi_splat(nan));
    return subtract_below(size, codes, negative_zero(type) + nan, 0, capped);
}

INLINE vi from_tying_keys(rb_type type, int size, vi keys) {
    return rb_type_is_integer(type) ? keys
                                    : subtract_below(size, keys, 0, negative_zero(type), keys);
}

#endif
