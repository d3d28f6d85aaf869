/* Loads and stores of any element type, LANES elements to a vector. With a constant type each is a
 * few instructions; with a variable one, a switch. */
#ifndef KERNELS_TYPED_H
#define KERNELS_TYPED_H

#include "common/output.h"
#include "common/small_float.h"

#define EACH_TYPE(X)                                                                               \
    X(RB_F32) X(RB_F16) X(RB_BF16) X(RB_S32) X(RB_S8) X(RB_U8) X(RB_F8_E5M2) X(RB_F8_E4M3)

INLINE vi load_integers(rb_type type, const void *from, int count) {
    if (type == RB_S32) {
        return vi_load(from, count * 4);
    }
    return type == RB_S8 ? vi_load_s8(from, count) : vi_load_u8(from, count);
}

/* Stored values, with no scale or zero point applied. */
INLINE vf load_floats(rb_type type, const void *from, int count) {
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
        return (vf)((vu)vi_load_u16(from, count) << 16);
    case RB_F8_E5M2:
        return decode_small_float(FORMAT_E5M2, vi_load_u8(from, count));
    case RB_F8_E4M3:
        return decode_small_float(FORMAT_E4M3, vi_load_u8(from, count));
    default:
        return vi_to_f32(load_integers(type, from, count));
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

/* s32 with a zero point can need more bits than a float has. */
static __attribute__((noinline, unused)) vi finish_shifted_s32(const output_format *format,
                                                               vf value) {
    int32_t result[LANES];
    for (int half = 0; half < LANES; half += DOUBLE_LANES) {
        vd wide;
        for (int lane = 0; lane < DOUBLE_LANES; lane++) {
            wide[lane] = value[half + lane];
        }
        vi_store(result + half, finish_doubles(format, wide), SIMD_BYTES / 2);
    }
    return vi_load(result, SIMD_BYTES);
}

INLINE vi finish_integers(rb_type type, const output_format *format, vf value) {
    value = vf_select(vf_eq(value, value), value, vf_splat(0));
    if (type != RB_S32) {
        value = vf_clamp(value, vf_splat(format->float_low), vf_splat(format->float_high));
        return vf_to_s32(value) + format->zero_point;
    }
    if (format->zero_point != 0) {
        return finish_shifted_s32(format, value);
    }
    const vf limit = vf_splat(0x1p31F);
    const vi rounded = vf_to_s32(vf_clamp(value, -limit, vf_splat(0x1.fffffep30F)));
    const vi saturated = vi_select(vf_lt(value, limit), rounded, vi_splat(INT32_MAX));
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

/* Four finished vectors of a one-byte type, as stored. */
INLINE vi pack_bytes(rb_type type, const vi finished[4]) {
    vi codes[4];
    UNROLLED
    for (int i = 0; i < 4; i++) {
        codes[i] = is_byte_integer(type)
                       ? finished[i]
                       : encode_small_float(type == RB_F8_E5M2 ? FORMAT_E5M2 : FORMAT_E4M3,
                                            (vf)finished[i]);
    }
    return type == RB_S8 ? vi_pack_s8(codes[0], codes[1], codes[2], codes[3])
                         : vi_pack_u8(codes[0], codes[1], codes[2], codes[3]);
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
        return vi_narrow(encode_bf16((vf)finished));
    default:
        return pack_bytes(type, (const vi[4]){finished, finished, finished, finished});
    }
}

/* Stores a whole or half vector, past the caches if `streams`. */
INLINE void put_vector(void *to, vi value, int bytes, bool streams) {
    if (SIMD_STREAMS && streams) {
        vi_stream(to, value, bytes);
    } else {
        vi_store(to, value, bytes);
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
        __builtin_unreachable();
    }
}

#endif
