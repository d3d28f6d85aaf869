/* AArch64's Advanced SIMD, as every Armv8-A core has it. simd.h has the contract. */
#ifndef KERNELS_SIMD_NEON_H
#define KERNELS_SIMD_NEON_H

#define SIMD_BYTES 16
#define SIMD_UNROLL 8
#define SIMD_MASKED_TAILS 0
#define SIMD_STREAMS 0 /* Arm cores notice long runs of stores by themselves */
#define SIMD_SHUFFLES 1
#define SIMD_TWO_PIECES 0
#define SIMD_WORD 2
#define SIMD_F16 1
#define SIMD_FMA 1
#define SIMD_REGISTER "w"

#include "base.h"
#include "pieces.h"

#include <arm_neon.h>

typedef uint32x4_t vmask;

INLINE void vi_stream(void *to, vi value, int bytes) {
    vi_store(to, value, bytes);
}

INLINE void simd_fence() {}

/* Up to 8 bytes. For 4, gcc would zero a register and insert them, where one load does both. */
INLINE uint8x8_t load_64(const void *from, int bytes) {
    if (IS_CONSTANT(bytes, 4)) {
        uint8x8_t value;
        __asm__("ldr %s0, %1" : "=w"(value) : "m"(*(const uint8_t (*)[4])from));
        return value;
    }
    return IS_CONSTANT(bytes, 8) ? vld1_u8(from) : vget_low_u8((uint8x16_t)vi_load(from, bytes));
}

INLINE vi16 vi16_load_s8(const void *from, int count) {
    return (vi16)vmovl_s8((int8x8_t)load_64(from, count));
}

INLINE vi16 vi16_load_u8(const void *from, int count) {
    return (vi16)vmovl_u8(load_64(from, count));
}

INLINE vi vi_load_s8(const void *from, int count) {
    return (vi)vmovl_s16(vget_low_s16((int16x8_t)vi16_load_s8(from, count)));
}

INLINE vi vi_load_u8(const void *from, int count) {
    return (vi)vmovl_u16(vget_low_u16((uint16x8_t)vi16_load_u8(from, count)));
}

INLINE vi vi_load_u16(const void *from, int count) {
    return (vi)vmovl_u16((uint16x4_t)load_64(from, count * 2));
}

INLINE vf vf_load_bf16(const void *from, int count) {
    return (vf)vshll_n_u16((uint16x4_t)load_64(from, count * 2), 16);
}

INLINE vi vi_load_pieces(const char *const from[]) {
    return vi_load(from[0], SIMD_BYTES);
}

INLINE vi vi_narrow(vi value) {
    return (vi)vuzp1q_u16((uint16x8_t)value, (uint16x8_t)value);
}

INLINE vi vi16_narrow(vi16 value) {
    return (vi)vuzp1q_u8((uint8x16_t)value, (uint8x16_t)value);
}

INLINE int16x8_t pack_s16(vi a, vi b) {
    return vqmovn_high_s32(vqmovn_s32((int32x4_t)a), (int32x4_t)b);
}

INLINE vi vi_pack_s8(vi a, vi b, vi c, vi d) {
    return (vi)vqmovn_high_s16(vqmovn_s16(pack_s16(a, b)), pack_s16(c, d));
}

INLINE vi vi_pack_u8(vi a, vi b, vi c, vi d) {
    return (vi)vqmovun_high_s16(vqmovun_s16(pack_s16(a, b)), pack_s16(c, d));
}

INLINE vf vf_load_f16(const void *from, int count) {
    return (vf)vcvt_f32_f16((float16x4_t)load_64(from, count * 2));
}

INLINE vi vf_to_f16(vf value) {
    return (vi)vcombine_u16((uint16x4_t)vcvt_f16_f32((float32x4_t)value), vdup_n_u16(0));
}

INLINE vf vf_fma(vf a, vf b, vf c) {
    return (vf)vfmaq_f32((float32x4_t)c, (float32x4_t)a, (float32x4_t)b);
}

#define LANEWISE(type, name, native, instruction)                                                  \
    INLINE type type##_##name(type a, type b) {                                                    \
        return (type)instruction((native)a, (native)b);                                            \
    }
LANEWISE(vf, max, float32x4_t, vmaxq_f32)
LANEWISE(vf, min, float32x4_t, vminq_f32)
LANEWISE(vi, max, int32x4_t, vmaxq_s32)
LANEWISE(vi, min, int32x4_t, vminq_s32)
LANEWISE(vi16, max, int16x8_t, vmaxq_s16)
LANEWISE(vi16, min, int16x8_t, vminq_s16)
LANEWISE(vi8, max, int8x16_t, vmaxq_s8)
LANEWISE(vi8, min, int8x16_t, vminq_s8)
LANEWISE(vu8, max, uint8x16_t, vmaxq_u8)
LANEWISE(vu8, min, uint8x16_t, vminq_u8)
LANEWISE(vu8, shuffle, uint8x16_t, vqtbl1q_u8)
LANEWISE(vi, evens, int32x4_t, vuzp1q_s32)
LANEWISE(vi, odds, int32x4_t, vuzp2q_s32)

INLINE vi vi8_odds(vi a, vi b) {
    return (vi)vuzp2q_u8((uint8x16_t)a, (uint8x16_t)b);
}

INLINE vf vf_larger(vf a, vf b) {
    return vf_max(a, b);
}

INLINE vf vf_clamp(vf value, vf low, vf high) {
    return vf_min(vf_max(value, low), high);
}

INLINE vf vf_clip(vf value, vf low, vf high) {
    return vf_min((vf)vbslq_f32((uint32x4_t)(low < value), (float32x4_t)value, (float32x4_t)low),
                  high);
}

INLINE vf vf_round(vf value) {
    return (vf)vrndnq_f32((float32x4_t)value);
}

INLINE vi vf_to_s32(vf value) {
    return (vi)vcvtnq_s32_f32((float32x4_t)value);
}

INLINE vi vf_saturate_s32(vf value) {
    return vf_to_s32(value);
}

INLINE vmask vf_lt(vf a, vf b) {
    return (vmask)(a < b);
}

INLINE vmask vf_le(vf a, vf b) {
    return (vmask)(a <= b);
}

INLINE vmask vf_eq(vf a, vf b) {
    return (vmask)(a == b);
}

INLINE vmask vi_lt(vi a, vi b) {
    return (vmask)(a < b);
}

INLINE vmask vu_lt(vu a, vu b) {
    return (vmask)(a < b);
}

INLINE vmask vi_eq(vi a, vi b) {
    return (vmask)(a == b);
}

INLINE bool vmask_any(vmask mask) {
    return vmaxvq_u32(mask) != 0;
}

INLINE vmask vmask_unless(vmask a, vmask b) {
    return vbicq_u32(a, b);
}

INLINE vf vf_select(vmask mask, vf if_set, vf otherwise) {
    return (vf)vbslq_f32(mask, (float32x4_t)if_set, (float32x4_t)otherwise);
}

INLINE vu16 vu16_mul_high(vu16 a, vu16 b) {
    const uint32x4_t low = vmull_u16(vget_low_u16((uint16x8_t)a), vget_low_u16((uint16x8_t)b));
    const uint32x4_t high = vmull_high_u16((uint16x8_t)a, (uint16x8_t)b);
    return (vu16)vuzp2q_u16((uint16x8_t)low, (uint16x8_t)high);
}

INLINE vi64 vi_multiply_evens(vi a, vi b) {
    return (vi64)vmull_s32(vmovn_s64((int64x2_t)a), vmovn_s64((int64x2_t)b));
}

INLINE vi vu8_sum_eights(vu8 value) {
    return (vi)vpaddlq_u32(vpaddlq_u16(vpaddlq_u8((uint8x16_t)value)));
}

/* Table lookups move bytes, so each lane number becomes the numbers of its four. */
INLINE vu8 bytes_of_lanes(vi lanes) {
    return (vu8)((vu)lanes * 0x04040404 + 0x03020100);
}

INLINE vi vi_shuffle(vi value, vi from) {
    return (vi)vu8_shuffle((vu8)value, bytes_of_lanes(from));
}

INLINE vu8 vu8_look_up(const uint8_t table[256], vu8 from) {
    uint8x16_t result = (uint8x16_t)from;
    UNROLLED
    for (int first = 0; first < 256; first += 64, from -= 64) {
        result = vqtbx4q_u8(result, vld1q_u8_x4(table + first), (uint8x16_t)from);
    }
    return (vu8)result;
}

INLINE vi vi_shuffle_wrapping(vi value, vi from) {
    return vi_shuffle(value, from & (LANES - 1));
}

INLINE vu8 vu8_shuffle_pair(vu8 a, vu8 b, vu8 from) {
    const uint8x16x2_t table = {{(uint8x16_t)a, (uint8x16_t)b}};
    return (vu8)vqtbl2q_u8(table, (uint8x16_t)from);
}

INLINE vi vi_shuffle_pair(vi a, vi b, vi from) {
    return (vi)vu8_shuffle_pair((vu8)a, (vu8)b, bytes_of_lanes(from));
}

INLINE vi16 vi16_shuffle_pair(vi16 a, vi16 b, vi16 from) {
    return (vi16)vu8_shuffle_pair((vu8)a, (vu8)b, (vu8)(from * 0x0202 + 0x0100));
}

#endif
