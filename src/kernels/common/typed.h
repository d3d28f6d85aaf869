/* Loads and stores of any element type, LANES elements to a vector. With a constant type each is a
 * few instructions; with a variable one, a switch. */
#ifndef KERNELS_TYPED_H
#define KERNELS_TYPED_H

#include "common/output.h"
#include "common/small_float.h"

/* X(TYPE) for every element type, and X(first, TYPE). */
#define EACH_TYPE_WITH(X, first)                                                                   \
    X(first, RB_F32)                                                                               \
    X(first, RB_F16)                                                                               \
    X(first, RB_BF16)                                                                              \
    X(first, RB_S32) X(first, RB_S8) X(first, RB_U8) X(first, RB_F8_E5M2) X(first, RB_F8_E4M3)
#define CALL_WITH_TYPE(X, TYPE) X(TYPE)
#define EACH_TYPE(X) EACH_TYPE_WITH(CALL_WITH_TYPE, X)

INLINE vi load_integers(rb_type type, const void *from, int count) {
    if (type == RB_S32) {
        return vi_load(from, count * 4);
    }
    return type == RB_S8 ? vi_load_s8(from, count) : vi_load_u8(from, count);
}

/* The first `count` of up to 2 * LANES. */
INLINE void load_f8(float_format format, const void *from, int count, vf values[2]) {
    UNROLLED
    for (int i = 0; i < 2; i++) {
#if SIMD_F16
        const vi halves = f8_to_f16(format, vi16_load_s8(from, count));
        values[i] = vf_load_f16((const uint16_t *)&halves + i * LANES, LANES);
        values[i] *= 1 / f16_factor(format);
#else
        const int rest = (int)min64(max64(count - i * LANES, 0), LANES);
        values[i] = decode_small_float(format, vi_load_u8((const char *)from + i * LANES, rest));
#endif
    }
}

/* Stored values, with no scale or zero point applied. */
INLINE vf load_floats(rb_type type, const void *from, int count) {
    vf pair[2];
    switch (type) {
    case RB_F32:
        return vf_load(from, count);
    case RB_F16:
#if SIMD_F16
        return vf_load_f16(from, count);
#else
        return decode_small_float(FORMAT_F16, vi_load_u16(from, count));
#endif
    case RB_BF16:
        return vf_load_bf16(from, count);
    case RB_F8_E5M2:
        load_f8(FORMAT_E5M2, from, count, pair);
        return pair[0];
    case RB_F8_E4M3:
        load_f8(FORMAT_E4M3, from, count, pair);
        return pair[0];
    default:
        return vi_to_f32(load_integers(type, from, count));
    }
}

/* The same for two whole vectors, which can be less than twice the work. */
INLINE void load_float_pair(rb_type type, const char *from, vf values[2]) {
    if (is_f8(type)) {
        load_f8(f8_format(type), from, 2 * LANES, values);
    } else {
        values[0] = load_floats(type, from, LANES);
        values[1] = load_floats(type, from + LANES * element_size(type), LANES);
    }
}

/* Up to DOUBLE_LANES integers or doubles. */
INLINE vd load_doubles(rb_type type, const void *from, int count) {
    return type == TYPE_F64 ? (vd)vi_load(from, count * 8)
                            : vi_to_f64(load_integers(type, from, count));
}

/* Rounds, adds the zero point and clamps, leaving s32 values in the low half. */
INLINE vi finish_doubles(const output_format *format, vd value) {
    const vd zero_point = vd_splat(format->zero_point);
    const vd ruler = vd_splat(0x1.8p52); /* its last place is 1 */
    value = vd_select(vd_eq(value, value), value, vd_splat(0));
    value = vd_max(value, vd_splat(format->low) - zero_point);
    value = vd_min(value, vd_splat(format->high) - zero_point);
    const vi rounded = (vi)((value + ruler) + zero_point);
    return vi_evens(rounded, rounded);
}

/* Saturates an integer that is known modulo 2^32, and roughly. */
INLINE vi unwrap_s32(vi wrapped, vf roughly) {
    const vmask fits = vf_lt(vf_abs(vi_to_f32(wrapped) - roughly), vf_splat(0x1p30F));
    return vi_select(fits, wrapped, (vi)roughly >> 31 ^ INT32_MAX);
}

/* A zero point can bring a value from beyond s32 into it, so the value is converted in two parts.
 */
INLINE vi to_shifted_s32(vf value, int32_t zero_point) {
    value = vf_select(vf_eq(value, value), value, vf_splat(0));
    value = vf_clamp(value, vf_splat(-0x1p33F), vf_splat(0x1p33F));
    const vi high = vf_to_s32(value * 0x1p-8F);
    const vi low = vf_to_s32(vf_fma(vi_to_f32(high), vf_splat(-0x1p8F), value));
    return unwrap_s32((vi)(((vu)high << 8) + (vu)low + (uint32_t)zero_point),
                      value + (float)zero_point);
}

/* Adding the ruler rounds to a whole number, and leaves bits that are ordered as the values are. */
INLINE vi finish_bytes(const output_format *format, vf value) {
    const vf ruler = vf_splat(0x1.8p23F);
    const vi bits = (vi)vf_select(vf_eq(value, value), value + ruler, ruler);
    return vi_min(vi_max(bits, (vi)(ruler + format->float_low)), (vi)(ruler + format->float_high)) -
           ((vi)ruler - format->zero_point);
}

INLINE vi finish_integers(rb_type type, const output_format *format, vf value) {
    if (type != RB_S32) {
        return finish_bytes(format, value);
    }
    const vi saturated = format->zero_point != 0 ? to_shifted_s32(value, format->zero_point)
                                                 : vf_saturate_s32(value);
    if (!format->clamps) {
        return saturated;
    }
    return vi_min(vi_max(saturated, vi_splat((int32_t)format->low)),
                  vi_splat((int32_t)format->high));
}

/* Takes values, already divided by the output's scale, to what store_finished wants: clamped s32
 * for an integer type, else clamped f32. */
INLINE vi finish_floats(rb_type type, const output_format *format, vf value) {
    if (rb_type_is_integer(type)) {
        return finish_integers(type, format, value);
    }
    if (!format->clamps) {
        return (vi)value;
    }
    return (vi)vf_clamp(value, vf_splat(format->float_low), vf_splat(format->float_high));
}

INLINE vi pack_f8(float_format format, const vi finished[4], [[maybe_unused]] bool are_own) {
    vi parts[4];
    const int vectors = 4;
#if SIMD_F16
    EACH_VECTOR(parts[i] = are_own ? finished[i] : (vi)round_to_odd((vf)finished[i]))
    if (format.bias != FORMAT_F16.bias) {
        EACH_VECTOR(parts[i] = (vi)((vf)parts[i] * f16_factor(format)))
    }
    EACH_VECTOR(parts[i] = vf_to_f16((vf)parts[i]))
    return vi8_odds(f16_to_f8(format, vi_join_halves(parts[0], parts[1]), are_own),
                    f16_to_f8(format, vi_join_halves(parts[2], parts[3]), are_own));
#else
    EACH_VECTOR(parts[i] = encode_small_float(format, (vf)finished[i]))
    return vi_pack_u8(parts[0], parts[1], parts[2], parts[3]);
#endif
}

/* Four finished vectors of a one-byte type, as stored. */
INLINE vi pack_bytes(rb_type type, const vi finished[4]) {
    if (is_f8(type)) {
        return pack_f8(f8_format(type), finished, false);
    }
    return type == RB_S8 ? vi_pack_s8(finished[0], finished[1], finished[2], finished[3])
                         : vi_pack_u8(finished[0], finished[1], finished[2], finished[3]);
}

/* Brings what pack_bytes made of one of its four vectors to the low bytes. */
INLINE vi quarter_of(vi packed, int quarter) {
    return quarter == 0 ? packed
                        : vi_shuffle(packed, vi_lane_numbers() % (LANES / 4) + quarter * LANES / 4);
}

/* One finished vector as stored, in the low bytes. */
INLINE vi pack_finished(rb_type type, vi finished) {
    switch (type) {
    case RB_F32:
    case RB_S32:
        return finished;
    case RB_F16:
#if SIMD_F16
        return vf_to_f16((vf)finished);
#else
        return vi_narrow(encode_small_float(FORMAT_F16, (vf)finished));
#endif
    case RB_BF16:
        return vi_narrow(round_off_bits((vu)with_plain_nan((vf)finished), 16));
    default:
        return pack_bytes(type, (const vi[4]){finished, finished, finished, finished});
    }
}

/* As many finished vectors as fill one when they are stored: 4 over the type's size. */
INLINE vi pack_whole(rb_type type, const vi finished[]) {
    if (type == RB_BF16) {
        return pack_bf16(with_plain_nan((vf)finished[0]), with_plain_nan((vf)finished[1]));
    }
    if (type == RB_F16) {
        return vi_join_halves(pack_finished(type, finished[0]), pack_finished(type, finished[1]));
    }
    return element_size(type) == 1 ? pack_bytes(type, finished) : finished[0];
}

/* The same, for the results of one step on values of the type itself. Their NaNs have short
 * payloads, and f16 has over twice the digits of an 8-bit float, so that rounding to it first
 * changes no sum, product or quotient. */
INLINE vi pack_own(rb_type type, const vi finished[]) {
    if (is_f8(type)) {
        return pack_f8(f8_format(type), finished, true);
    }
    return type == RB_BF16 ? pack_bf16((vf)finished[0], (vf)finished[1])
                           : pack_whole(type, finished);
}

/* Four whole finished vectors, each to a place of its own. */
INLINE void store_apart(rb_type type, char *const to[4], const vi finished[4]) {
    const int bytes = LANES * element_size(type);
    const int group = type == RB_F16 ? 1 : 4 / element_size(type);
    UNROLLED
    for (int first = 0; first < 4; first += group) {
        const vi packed =
            group == 1 ? pack_finished(type, finished[first]) : pack_whole(type, finished + first);
        const int vectors = group;
        EACH_VECTOR(
            __builtin_memcpy(to[first + i], (const char *)&packed + i * bytes, (unsigned)bytes))
    }
}

INLINE void store_finished(rb_type type, void *to, vi finished, int count) {
    switch (type) {
#define STORE(TYPE)                                                                                \
    case TYPE:                                                                                     \
        vi_store(to, pack_finished(TYPE, finished), count *element_size(TYPE));                    \
        break;
        EACH_TYPE(STORE)
#undef STORE
    default:
        unreachable();
    }
}

#endif
