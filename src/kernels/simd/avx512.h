/* AVX-512 F, BW, DQ and VL. simd.h has the contract. */
#ifndef KERNELS_SIMD_AVX512_H
#define KERNELS_SIMD_AVX512_H

#define SIMD_BYTES 64
#define SIMD_UNROLL 8
#define SIMD_MASKED_TAILS 1
#define SIMD_STREAMS 1
#define SIMD_SHUFFLES 1
#define SIMD_TWO_PIECES 0
#define SIMD_WORD 2
#define SIMD_F16 1
#define SIMD_FMA 1
#define SIMD_REGISTER "v"

#include "base.h"

#include <immintrin.h>

typedef __mmask16 vmask;

INLINE uint64_t first_bytes(int bytes) {
    return _bzhi_u64(UINT64_MAX, (unsigned)bytes);
}

INLINE __m128i load_128(const void *from, int bytes) {
    return IS_CONSTANT(bytes, 16) ? _mm_loadu_si128(from)
                                  : _mm_maskz_loadu_epi8((__mmask16)first_bytes(bytes), from);
}

INLINE __m256i load_256(const void *from, int bytes) {
    return IS_CONSTANT(bytes, 32) ? _mm256_loadu_si256(from)
                                  : _mm256_maskz_loadu_epi8((__mmask32)first_bytes(bytes), from);
}

INLINE vi vi_load(const void *from, int bytes) {
    if (IS_CONSTANT(bytes, 32)) {
        return (vi)_mm512_castsi256_si512(load_256(from, 32));
    }
    return (vi)(IS_CONSTANT(bytes, 64) ? _mm512_loadu_si512(from)
                                       : _mm512_maskz_loadu_epi8(first_bytes(bytes), from));
}

INLINE void vi_store(void *to, vi value, int bytes) {
    if (IS_CONSTANT(bytes, 64)) {
        _mm512_storeu_si512(to, (__m512i)value);
    } else if (IS_CONSTANT(bytes, 32)) {
        _mm256_storeu_si256(to, _mm512_castsi512_si256((__m512i)value));
    } else if (IS_CONSTANT(bytes, 16)) {
        _mm_storeu_si128(to, _mm512_castsi512_si128((__m512i)value));
    } else {
        _mm512_mask_storeu_epi8(to, first_bytes(bytes), (__m512i)value);
    }
}

INLINE void vi_store_chosen(void *to, vi value, vi chosen) {
    _mm512_mask_storeu_epi8(to, _mm512_movepi8_mask((__m512i)chosen), (__m512i)value);
}

INLINE void vi_stream(void *to, vi value, int bytes) {
    if (bytes == 64) {
        _mm512_stream_si512(to, (__m512i)value);
    } else {
        _mm256_stream_si256(to, _mm512_castsi512_si256((__m512i)value));
    }
}

INLINE void simd_fence() {
    _mm_sfence();
}

INLINE vi vi_load_s8(const void *from, int count) {
    return (vi)_mm512_cvtepi8_epi32(load_128(from, count));
}

INLINE vi vi_load_u8(const void *from, int count) {
    return (vi)_mm512_cvtepu8_epi32(load_128(from, count));
}

INLINE vi vi_load_u16(const void *from, int count) {
    return (vi)_mm512_cvtepu16_epi32(load_256(from, count * 2));
}

INLINE vi16 vi16_load_s8(const void *from, int count) {
    return (vi16)_mm512_cvtepi8_epi16(load_256(from, count));
}

INLINE vi16 vi16_load_u8(const void *from, int count) {
    return (vi16)_mm512_cvtepu8_epi16(load_256(from, count));
}

INLINE vf vf_load_bf16(const void *from, int count) {
    const vu16 lanes = (vu16)(vi_lane_numbers() << 16);
    return (vf)_mm512_maskz_permutexvar_epi16(0xaaaaaaaa, (__m512i)lanes,
                                              _mm512_castsi256_si512(load_256(from, count * 2)));
}

INLINE vi vi_load_pieces(const char *const from[]) {
    __m512i value = _mm512_castsi128_si512(load_128(from[0], 16));
    UNROLLED
    for (int i = 1; i < 4; i++) {
        value = _mm512_mask_broadcast_i32x4(value, (__mmask16)(15 << 4 * i), load_128(from[i], 16));
    }
    return (vi)value;
}

INLINE vi vi_narrow(vi value) {
    return (vi)_mm512_castsi256_si512(_mm512_cvtepi32_epi16((__m512i)value));
}

INLINE vi vi16_narrow(vi16 value) {
    return (vi)_mm512_castsi256_si512(_mm512_cvtepi16_epi8((__m512i)value));
}

INLINE vi vi_shuffle(vi value, vi from) {
    return (vi)_mm512_permutexvar_epi32((__m512i)from, (__m512i)value);
}

/* The pack instructions work within 128-bit lanes. */
INLINE vi order_packed(__m512i packed) {
    return vi_shuffle((vi)packed, (vi){0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15});
}

INLINE vi vi_pack_s8(vi a, vi b, vi c, vi d) {
    return order_packed(_mm512_packs_epi16(_mm512_packs_epi32((__m512i)a, (__m512i)b),
                                           _mm512_packs_epi32((__m512i)c, (__m512i)d)));
}

INLINE vi vi_pack_u8(vi a, vi b, vi c, vi d) {
    return order_packed(_mm512_packus_epi16(_mm512_packs_epi32((__m512i)a, (__m512i)b),
                                            _mm512_packs_epi32((__m512i)c, (__m512i)d)));
}

INLINE vf vf_load_f16(const void *from, int count) {
    return _mm512_cvtph_ps(load_256(from, count * 2));
}

INLINE vi vf_to_f16(vf value) {
    return (vi)_mm512_castsi256_si512(_mm512_cvtps_ph(value, _MM_FROUND_TO_NEAREST_INT));
}

INLINE vf vf_fma(vf a, vf b, vf c) {
    return _mm512_fmadd_ps(a, b, c);
}

/* x86 returns the second operand if either is NaN, so only the other needs a test. That is b, so
 * that the test is not in the chain of an accumulator passed as a. */
INLINE vf vf_max(vf a, vf b) {
    return _mm512_mask_max_ps(b, _mm512_cmp_ps_mask(b, b, _CMP_ORD_Q), b, a);
}

INLINE vf vf_min(vf a, vf b) {
    return _mm512_mask_min_ps(b, _mm512_cmp_ps_mask(b, b, _CMP_ORD_Q), b, a);
}

INLINE vf vf_larger(vf a, vf b) {
    return _mm512_max_ps(a, b);
}

INLINE vf vf_clamp(vf value, vf low, vf high) {
    return _mm512_min_ps(high, _mm512_max_ps(low, value));
}

INLINE vf vf_clip(vf value, vf low, vf high) {
    return _mm512_min_ps(high, _mm512_max_ps(value, low));
}

INLINE vf vf_round(vf value) {
    return _mm512_roundscale_ps(value, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
}

INLINE vi vf_to_s32(vf value) {
    return (vi)_mm512_cvtps_epi32(value);
}

/* x86 converts whatever is out of range to INT32_MIN. */
INLINE vi vf_saturate_s32(vf value) {
    return (vi)_mm512_mask_mov_epi32(
        _mm512_maskz_cvtps_epi32(_mm512_cmp_ps_mask(value, value, _CMP_ORD_Q), value),
        _mm512_cmp_ps_mask(value, vf_splat(0x1p31F), _CMP_GE_OQ), (__m512i)vi_splat(INT32_MAX));
}

INLINE vmask vf_lt(vf a, vf b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
}

INLINE vmask vf_le(vf a, vf b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
}

INLINE vmask vf_eq(vf a, vf b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ);
}

INLINE vmask vi_lt(vi a, vi b) {
    return _mm512_cmplt_epi32_mask((__m512i)a, (__m512i)b);
}

INLINE vmask vu_lt(vu a, vu b) {
    return _mm512_cmplt_epu32_mask((__m512i)a, (__m512i)b);
}

INLINE vmask vi_eq(vi a, vi b) {
    return _mm512_cmpeq_epi32_mask((__m512i)a, (__m512i)b);
}

INLINE bool vmask_any(vmask mask) {
    return mask != 0;
}

INLINE vmask vmask_unless(vmask a, vmask b) {
    return _kandn_mask16(b, a);
}

INLINE vf vf_select(vmask mask, vf if_set, vf otherwise) {
    return _mm512_mask_mov_ps(otherwise, mask, if_set);
}

#define LANEWISE(type, name, instruction)                                                          \
    INLINE type type##_##name(type a, type b) {                                                    \
        return (type)_mm512_##instruction((__m512i)a, (__m512i)b);                                 \
    }
#include "x86_lanewise.h"

INLINE vi64 vi_multiply_evens(vi a, vi b) {
    return (vi64)_mm512_mul_epi32((__m512i)a, (__m512i)b);
}

INLINE vi vu8_sum_eights(vu8 value) {
    return (vi)_mm512_sad_epu8((__m512i)value, _mm512_setzero_si512());
}

/* A byte shuffle across the whole vector needs VBMI, which the first CPUs with AVX-512 lack. Its
 * instructions are in assembly, so that the compiler uses none of its own accord. */
INLINE bool has_vbmi() {
    return USUALLY(__builtin_cpu_supports("avx512vbmi") != 0);
}

/* Without it, these shuffles fetch the 16-bit word that holds each even lane's byte, and each odd
 * lane's, and this picks the bytes from those words. */
INLINE vu8 pick_bytes(__m512i evens, __m512i odds, vu8 from) {
    const vi words = (vi_lane_numbers() & 3) * 0x04040404 + 0x02020000;
    const __m512i within = (__m512i)(((vi)from & 0x01010101) | words);
    return (vu8)_mm512_mask_shuffle_epi8(_mm512_shuffle_epi8(evens, within), 0xaaaaaaaaaaaaaaaa,
                                         odds, within);
}

INLINE vu8 vu8_shuffle(vu8 value, vu8 from) {
    if (has_vbmi()) {
        __asm__ volatile("vpermb %1, %2, %0" : "=v"(value) : "v"(value), "v"(from));
        return value;
    }
    return pick_bytes(_mm512_permutexvar_epi16((__m512i)((vu16)from >> 1), (__m512i)value),
                      _mm512_permutexvar_epi16((__m512i)((vu16)from >> 9), (__m512i)value), from);
}

INLINE __m512i look_up_words(const uint8_t table[256], vu16 from) {
    __m512i halves[2];
    UNROLLED
    for (int i = 0; i < 2; i++) {
        halves[i] = _mm512_permutex2var_epi16(_mm512_loadu_si512(table + 128 * i), (__m512i)from,
                                              _mm512_loadu_si512(table + 128 * i + 64));
    }
    return _mm512_mask_blend_epi16(_mm512_test_epi16_mask((__m512i)from, _mm512_set1_epi16(64)),
                                   halves[0], halves[1]);
}

INLINE __m512i look_up_128(const uint8_t table[128], vu8 from) {
    __asm__ volatile("vpermi2b %2, %1, %0"
                     : "+v"(from)
                     : "v"(_mm512_loadu_si512(table)), "v"(_mm512_loadu_si512(table + 64)));
    return (__m512i)from;
}

INLINE vu8 vu8_look_up(const uint8_t table[256], vu8 from) {
    if (has_vbmi()) {
        return (vu8)_mm512_mask_blend_epi8(_mm512_movepi8_mask((__m512i)from),
                                           look_up_128(table, from),
                                           look_up_128(table + 128, from));
    }
    return pick_bytes(look_up_words(table, (vu16)from >> 1), look_up_words(table, (vu16)from >> 9),
                      from);
}

INLINE vi vi_shuffle_wrapping(vi value, vi from) {
    return vi_shuffle(value, from);
}

INLINE vi vi_shuffle_pair(vi a, vi b, vi from) {
    return (vi)_mm512_permutex2var_epi32((__m512i)a, (__m512i)from, (__m512i)b);
}

INLINE vi16 vi16_shuffle_pair(vi16 a, vi16 b, vi16 from) {
    return (vi16)_mm512_permutex2var_epi16((__m512i)a, (__m512i)from, (__m512i)b);
}

INLINE vu8 vu8_shuffle_pair(vu8 a, vu8 b, vu8 from) {
    if (has_vbmi()) {
        __asm__ volatile("vpermt2b %2, %1, %0" : "+v"(a) : "v"(from), "v"(b));
        return a;
    }
    return pick_bytes((__m512i)vi16_shuffle_pair((vi16)a, (vi16)b, (vi16)((vu16)from >> 1)),
                      (__m512i)vi16_shuffle_pair((vi16)a, (vi16)b, (vi16)((vu16)from >> 9)), from);
}

INLINE vi vi_evens(vi a, vi b) {
    return vi_shuffle_pair(a, b, vi_lane_numbers() * 2);
}

INLINE vi vi8_odds(vi a, vi b) {
    const __m512i packed = _mm512_packus_epi16((__m512i)((vu16)a >> 8), (__m512i)((vu16)b >> 8));
    return vi_shuffle((vi)packed, (vi){0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15});
}

INLINE vi vi_odds(vi a, vi b) {
    return vi_shuffle_pair(a, b, vi_lane_numbers() * 2 + 1);
}

#endif
