/* Any CPU, through the compiler's own vectors. simd.h has the contract. */
#ifndef KERNELS_SIMD_PORTABLE_H
#define KERNELS_SIMD_PORTABLE_H

#ifndef SIMD_BYTES /* tests set other widths */
#define SIMD_BYTES 16
#endif
#define SIMD_UNROLL 4
#define SIMD_MASKED_TAILS 0
#define SIMD_STREAMS 0
#define SIMD_SHUFFLES 0
#define SIMD_TWO_PIECES 0
#define SIMD_WORD 4
#define SIMD_F16 0
#define SIMD_FMA 0

#include "base.h"
#include "pieces.h"
#include "rearrange.h"

typedef vi vmask;

#define TWICE(i) ((i) / 2)

INLINE void vi_stream(void *to, vi value, int bytes) {
    vi_store(to, value, bytes);
}

INLINE void simd_fence() {}

/* Widening repeats each lane and shifts it down, which compilers turn into two instructions. */
INLINE vi repeat_8(vi value) {
    return (vi)__builtin_shufflevector((vi8)value, (vi8)value, EACH_8(TWICE));
}

INLINE vi repeat_16(vi value) {
    return (vi)__builtin_shufflevector((vi16)value, (vi16)value, EACH_16(TWICE));
}

INLINE vi vi_load_s8(const void *from, int count) {
    return repeat_16(repeat_8(vi_load(from, count))) >> 24;
}

INLINE vi vi_load_u8(const void *from, int count) {
    return (vi)((vu)repeat_16(repeat_8(vi_load(from, count))) >> 24);
}

INLINE vi vi_load_u16(const void *from, int count) {
    return (vi)((vu)repeat_16(vi_load(from, count * 2)) >> 16);
}

INLINE vi16 vi16_load_s8(const void *from, int count) {
    return (vi16)repeat_8(vi_load(from, count)) >> 8;
}

INLINE vi16 vi16_load_u8(const void *from, int count) {
    return (vi16)((vu16)repeat_8(vi_load(from, count)) >> 8);
}

INLINE vi evens_8(vi a, vi b) {
    return (vi)__builtin_shufflevector((vi8)a, (vi8)b, EACH_8(EVEN));
}

INLINE vi vi8_odds(vi a, vi b) {
    return (vi)__builtin_shufflevector((vi8)a, (vi8)b, EACH_8(ODD));
}

INLINE vi vi_evens(vi a, vi b) {
    return __builtin_shufflevector(a, b, EACH_32(EVEN));
}

INLINE vi vi_odds(vi a, vi b) {
    return __builtin_shufflevector(a, b, EACH_32(ODD));
}

INLINE vi vi_narrow(vi value) {
    return vi16_evens(value, value);
}

INLINE vi vi16_narrow(vi16 value) {
    return evens_8((vi)value, (vi)value);
}

/* Loops over the lanes, in the form that vectorisers recognise as one instruction. */
#define LANEWISE(type, name, expression)                                                           \
    INLINE type type##_##name(type a, type b) {                                                    \
        type result = {};                                                                          \
        for (unsigned i = 0; i < sizeof a / sizeof a[0]; i++) {                                    \
            result[i] = (expression);                                                              \
        }                                                                                          \
        return result;                                                                             \
    }
#define MIN_AND_MAX_BY_MASK(type)                                                                  \
    INLINE type type##_max(type a, type b) {                                                       \
        return a ^ ((a ^ b) & (type)(a < b));                                                      \
    }                                                                                              \
    INLINE type type##_min(type a, type b) {                                                       \
        return a ^ ((a ^ b) & (type)(b < a));                                                      \
    }
/* clang finds the instruction only in the masks, and gcc only in the loops. Those are slow to
 * compile, so 32-bit lanes, which gain least, keep the masks. */
#ifdef __clang__
#define MIN_AND_MAX MIN_AND_MAX_BY_MASK
#else
#define MIN_AND_MAX(type)                                                                          \
    LANEWISE(type, max, a[i] > b[i] ? a[i] : b[i])                                                 \
    LANEWISE(type, min, a[i] < b[i] ? a[i] : b[i])
#endif
MIN_AND_MAX_BY_MASK(vi)
MIN_AND_MAX(vi16)
MIN_AND_MAX(vi8)
MIN_AND_MAX(vu8)
LANEWISE(vi, shuffle, a[b[i]])
LANEWISE(vu8, shuffle, a[b[i]])
LANEWISE(vu16, mul_high, (uint16_t)((uint32_t)a[i] * b[i] >> 16))

INLINE vi64 vi_multiply_evens(vi a, vi b) {
    vi64 products = {};
    UNROLLED
    for (int i = 0; i < DOUBLE_LANES; i++) {
        products[i] = (int64_t)a[2 * i] * b[2 * i];
    }
    return products;
}

INLINE vi vu8_sum_eights(vu8 value) {
    const vu pairs = (vu)(((vu16)value & UINT8_MAX) + ((vu16)value >> 8));
    const vi64 fours = (vi64)((pairs & UINT16_MAX) + (pairs >> 16));
    return (vi)((fours & UINT32_MAX) + (fours >> 32));
}

INLINE vi pack_within(int low, int high, vi a, vi b, vi c, vi d) {
    vi parts[4] = {a, b, c, d};
    UNROLLED
    for (int i = 0; i < 4; i++) {
        parts[i] = vi_min(vi_max(parts[i], vi_splat(low)), vi_splat(high));
    }
    return evens_8(vi16_evens(parts[0], parts[1]), vi16_evens(parts[2], parts[3]));
}

INLINE vi vi_pack_s8(vi a, vi b, vi c, vi d) {
    return pack_within(INT8_MIN, INT8_MAX, a, b, c, d);
}

INLINE vi vi_pack_u8(vi a, vi b, vi c, vi d) {
    return pack_within(0, UINT8_MAX, a, b, c, d);
}

INLINE vmask vf_lt(vf a, vf b) {
    return a < b;
}

INLINE vmask vf_le(vf a, vf b) {
    return a <= b;
}

INLINE vmask vf_eq(vf a, vf b) {
    return a == b;
}

INLINE vmask vi_lt(vi a, vi b) {
    return a < b;
}

INLINE vmask vu_lt(vu a, vu b) {
    return (vmask)(a < b);
}

INLINE vmask vi_eq(vi a, vi b) {
    return a == b;
}

INLINE bool vmask_any(vmask mask) {
    int64_t any = 0;
    for (int i = 0; i < DOUBLE_LANES; i++) {
        any |= ((vi64)mask)[i];
    }
    return any != 0;
}

INLINE vmask vmask_unless(vmask a, vmask b) {
    return a & ~b;
}

INLINE vf vf_select(vmask mask, vf if_set, vf otherwise) {
    return (vf)((mask & (vi)if_set) | (~mask & (vi)otherwise));
}

INLINE vf vf_fma(vf a, vf b, vf c) {
    return a * b + c;
}

/* These two give b if either is NaN. */
LANEWISE(vf, larger, a[i] > b[i] ? a[i] : b[i])
LANEWISE(vf, smaller, a[i] < b[i] ? a[i] : b[i])

/* Setting every bit makes a NaN. */
INLINE vf vf_max(vf a, vf b) {
    return (vf)((vi)vf_larger(b, a) | ~vf_eq(b, b));
}

INLINE vf vf_min(vf a, vf b) {
    return (vf)((vi)vf_smaller(b, a) | ~vf_eq(b, b));
}

INLINE vf vf_clamp(vf value, vf low, vf high) {
    return vf_smaller(high, vf_larger(low, value));
}

INLINE vf vf_clip(vf value, vf low, vf high) {
    return vf_smaller(high, vf_larger(value, low));
}

/* From 2^23 up a float has no fraction, so adding that much to a smaller one rounds it. */
INLINE vf vf_round(vf value) {
    const vf limit = vf_splat(0x1p23F);
    const vf shift = (vf)(((vi)limit & vf_lt(vf_abs(value), limit)) | ((vi)value & INT32_MIN));
    return (value + shift) - shift;
}

INLINE vi vf_to_s32(vf value) {
    return __builtin_convertvector(vf_round(value), vi);
}

INLINE vi vf_saturate_s32(vf value) {
    const vf limit = vf_splat(0x1p31F);
    const vi fits = vf_lt(vf_abs(value), limit);
    return vf_to_s32((vf)((vi)value & fits)) | (vf_le(limit, value) & INT32_MAX) |
           (vf_le(value, -limit) & INT32_MIN);
}

INLINE vf vf_load_bf16(const void *from, int count) {
    return (vf)((vu)repeat_16(vi_load(from, count * 2)) << 16);
}

INLINE vi vi_load_pieces(const char *const from[]) {
    vi value;
    UNROLLED
    for (int i = 0; i < PIECES; i++) {
        __builtin_memcpy((char *)&value + i * PIECE_BYTES, from[i], PIECE_BYTES);
    }
    return value;
}

INLINE vu8 vu8_look_up(const uint8_t table[256], vu8 from) {
    vu8 result;
    for (int i = 0; i < SIMD_BYTES; i++) {
        result[i] = table[from[i]];
    }
    return result;
}

INLINE vi vi_shuffle_wrapping(vi value, vi from) {
    return vi_shuffle(value, from & (LANES - 1));
}

#define PICKED(i) both.lanes[from[i]]
#define SHUFFLE_PAIR(type, lane, bits)                                                             \
    INLINE type type##_shuffle_pair(type a, type b, type from) {                                   \
        const union {                                                                              \
            type halves[2];                                                                        \
            lane lanes[2 * SIMD_BYTES / sizeof(lane)];                                             \
        } both = {{a, b}};                                                                         \
        return (type){EACH_##bits(PICKED)};                                                        \
    }
SHUFFLE_PAIR(vi, int32_t, 32)
SHUFFLE_PAIR(vi16, int16_t, 16)
SHUFFLE_PAIR(vu8, uint8_t, 8)

#endif
