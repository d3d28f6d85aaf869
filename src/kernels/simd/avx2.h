/* AVX2 with FMA and F16C. simd.h has the contract. */
#ifndef KERNELS_SIMD_AVX2_H
#define KERNELS_SIMD_AVX2_H

#define SIMD_BYTES 32
#define SIMD_UNROLL 4
#define SIMD_MASKED_TAILS 0
#define SIMD_STREAMS 1
#define SIMD_SHUFFLES 1
#define SIMD_TWO_PIECES 1
#define SIMD_WORD 4
#define SIMD_F16 1
#define SIMD_FMA 1
#define SIMD_REGISTER "x"

#include "base.h"

#include <immintrin.h>

typedef vf vmask;

/* Masked loads take whole 32-bit lanes, so up to three last bytes are fetched by themselves. */
INLINE vi load_part(const void *from, int bytes) {
    const vi whole_lanes = vi_splat(bytes >> 2);
    const vi lanes = (vi)_mm256_maskload_epi32(from, (__m256i)(vi_lane_numbers() < whole_lanes));
    const int extra = bytes & 3;
    if (extra == 0) {
        return lanes;
    }
    const uint8_t *last = (const uint8_t *)from + bytes - extra;
    const int32_t word = last[0] | last[extra >> 1] << 8 | last[extra - 1] << 16;
    return lanes | (vi_splat(word) & (vi_lane_numbers() == whole_lanes));
}

INLINE __m128i load_128(const void *from, int bytes) {
    if (IS_CONSTANT(bytes, 8)) {
        return _mm_loadl_epi64(from);
    }
    return IS_CONSTANT(bytes, 16) ? _mm_loadu_si128(from)
                                  : _mm256_castsi256_si128((__m256i)load_part(from, bytes));
}

INLINE vi vi_load(const void *from, int bytes) {
    if (IS_CONSTANT(bytes, 16)) {
        return (vi)_mm256_castsi128_si256(load_128(from, 16));
    }
    return IS_CONSTANT(bytes, 32) ? (vi)_mm256_loadu_si256(from) : load_part(from, bytes);
}

/* A first and a last piece, which may overlap. AMD's masked stores are slower. */
INLINE void store_part(char *to, vi value, int bytes) {
    const vi copy = vi_opaque(value); /* else gcc keeps the caller's accumulator in memory */
    const char *from = (const char *)&copy;
    UNROLLED
    for (int piece = SIMD_BYTES / 2; piece > 0; piece /= 2) {
        if (bytes >= piece) {
            const unsigned last = (unsigned)(bytes - piece) % SIMD_BYTES;
            __builtin_memcpy(to, from, (unsigned)piece);
            __builtin_memcpy(to + last, from + last, (unsigned)piece);
            return;
        }
    }
}

INLINE void vi_store(void *to, vi value, int bytes) {
    if (IS_CONSTANT(bytes, 32)) {
        _mm256_storeu_si256(to, (__m256i)value);
    } else if (IS_CONSTANT(bytes, 16)) {
        _mm_storeu_si128(to, _mm256_castsi256_si128((__m256i)value));
    } else if (IS_CONSTANT(bytes, 8)) {
        _mm_storel_epi64(to, _mm256_castsi256_si128((__m256i)value));
    } else {
        store_part(to, value, bytes);
    }
}

INLINE void vi_stream(void *to, vi value, int bytes) {
    if (bytes == 32) {
        _mm256_stream_si256(to, (__m256i)value);
    } else {
        _mm_stream_si128(to, _mm256_castsi256_si128((__m256i)value));
    }
}

INLINE void simd_fence() {
    _mm_sfence();
}

INLINE vi vi_load_s8(const void *from, int count) {
    return (vi)_mm256_cvtepi8_epi32(load_128(from, count));
}

INLINE vi vi_load_u8(const void *from, int count) {
    return (vi)_mm256_cvtepu8_epi32(load_128(from, count));
}

INLINE vi vi_load_u16(const void *from, int count) {
    return (vi)_mm256_cvtepu16_epi32(load_128(from, count * 2));
}

INLINE vi16 vi16_load_s8(const void *from, int count) {
    if (IS_CONSTANT(count, 8)) { /* which need not cross to the other piece */
        return (vi16)_mm256_castsi128_si256(_mm_cvtepi8_epi16(load_128(from, 8)));
    }
    return (vi16)_mm256_cvtepi8_epi16(load_128(from, count));
}

INLINE vi16 vi16_load_u8(const void *from, int count) {
    return (vi16)_mm256_cvtepu8_epi16(load_128(from, count));
}

/* A load can fill both pieces for nothing, and one shuffle then widens and shifts. */
INLINE vf vf_load_bf16(const void *from, int count) {
    if (!IS_CONSTANT(count, LANES)) {
        return (vf)((vu)vi_load_u16(from, count) << 16);
    }
    const vi bytes = vi_lane_numbers() * 0x02020000 + 0x01008080;
    return (vf)_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(load_128(from, 16)), (__m256i)bytes);
}

INLINE vi vi_load_pieces(const char *const from[]) {
    return (vi)_mm256_set_m128i(load_128(from[1], 16), load_128(from[0], 16));
}

INLINE vi vi_load_two(const char *low, const char *high, int bytes) {
    if (bytes == 16) {
        return vi_load_pieces((const char *const[]){low, high});
    }
    return (vi)_mm256_castsi128_si256(
        bytes == 8 ? _mm_unpacklo_epi64(_mm_loadu_si64(low), _mm_loadu_si64(high))
                   : _mm_unpacklo_epi32(_mm_loadu_si32(low), _mm_loadu_si32(high)));
}

/* Puts the 64-bit quarters of a result made within 128-bit lanes in order. */
INLINE vi order_quarters(__m256i value) {
    return (vi)_mm256_permute4x64_epi64(value, 0xd8);
}

/* Of every eight bytes, the four whose places are packed in `places`. */
INLINE vi keep_bytes(vi value, int32_t places) {
    const vi from = (vi_lane_numbers() & 1) * 0x08080808 + places;
    return order_quarters(_mm256_shuffle_epi8((__m256i)value, (__m256i)from));
}

INLINE vi vi_narrow(vi value) {
    return keep_bytes(value, 0x05040100);
}

INLINE vi vi16_narrow(vi16 value) {
    return keep_bytes((vi)value, 0x06040200);
}

INLINE vi vi16_pack(bool is_signed, vi16 a, vi16 b) {
    return order_quarters(is_signed ? _mm256_packs_epi16((__m256i)a, (__m256i)b)
                                    : _mm256_packus_epi16((__m256i)a, (__m256i)b));
}

INLINE vi vi_shuffle(vi value, vi from) {
    return (vi)_mm256_permutevar8x32_epi32((__m256i)value, (__m256i)from);
}

INLINE vi order_packed(__m256i packed) {
    return vi_shuffle((vi)packed, (vi){0, 4, 1, 5, 2, 6, 3, 7});
}

INLINE vi vi_pack_s8(vi a, vi b, vi c, vi d) {
    return order_packed(_mm256_packs_epi16(_mm256_packs_epi32((__m256i)a, (__m256i)b),
                                           _mm256_packs_epi32((__m256i)c, (__m256i)d)));
}

INLINE vi vi_pack_u8(vi a, vi b, vi c, vi d) {
    return order_packed(_mm256_packus_epi16(_mm256_packs_epi32((__m256i)a, (__m256i)b),
                                            _mm256_packs_epi32((__m256i)c, (__m256i)d)));
}

INLINE vf vf_load_f16(const void *from, int count) {
    return _mm256_cvtph_ps(load_128(from, count * 2));
}

INLINE vi vf_to_f16(vf value) {
    return (vi)_mm256_castsi128_si256(_mm256_cvtps_ph(value, _MM_FROUND_TO_NEAREST_INT));
}

INLINE vf vf_fma(vf a, vf b, vf c) {
    return _mm256_fmadd_ps(a, b, c);
}

/* x86 returns the second operand if either is NaN. Setting every bit, which is a NaN too, covers a
 * NaN in the other. */
INLINE vf vf_max(vf a, vf b) {
    return _mm256_or_ps(_mm256_max_ps(b, a), _mm256_cmp_ps(b, b, _CMP_UNORD_Q));
}

INLINE vf vf_max_of_three(vf a, vf b, vf c) {
    return _mm256_or_ps(_mm256_max_ps(_mm256_max_ps(b, c), a), _mm256_cmp_ps(b, c, _CMP_UNORD_Q));
}

INLINE vf vf_min(vf a, vf b) {
    return _mm256_or_ps(_mm256_min_ps(b, a), _mm256_cmp_ps(b, b, _CMP_UNORD_Q));
}

INLINE vf vf_larger(vf a, vf b) {
    return _mm256_max_ps(a, b);
}

INLINE vf vf_clamp(vf value, vf low, vf high) {
    return _mm256_min_ps(high, _mm256_max_ps(low, value));
}

INLINE vf vf_clip(vf value, vf low, vf high) {
    return _mm256_min_ps(high, _mm256_max_ps(value, low));
}

INLINE vf vf_round(vf value) {
    return _mm256_round_ps(value, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
}

INLINE vi vf_to_s32(vf value) {
    return (vi)_mm256_cvtps_epi32(value);
}

/* x86 converts whatever is out of range to INT32_MIN. */
INLINE vi vf_saturate_s32(vf value) {
    return (vf_to_s32(value) ^ (vi)_mm256_cmp_ps(value, vf_splat(0x1p31F), _CMP_GE_OQ)) &
           (vi)_mm256_cmp_ps(value, value, _CMP_ORD_Q);
}

/* With operators, so that gcc knows each lane of a mask to be all ones or all zeros. */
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
    return _mm256_movemask_ps(mask) != 0;
}

INLINE vmask vmask_unless(vmask a, vmask b) {
    return _mm256_andnot_ps(b, a);
}

INLINE vf vf_select(vmask mask, vf if_set, vf otherwise) {
    return _mm256_blendv_ps(otherwise, if_set, mask);
}

/* A blend goes by the sign alone, which adding zero clears in -0. On AMD CPUs a comparison would
 * compete with the product and the blend for their pipes. */
INLINE vf vf_leaky(vf value, vf slope) {
    value = (vf)vi_opaque((vi)value); /* else gcc adds ahead of a branch, and spills the sums */
    return _mm256_blendv_ps(value, value * slope, value + vf_splat(0));
}

#define LANEWISE(type, name, instruction)                                                          \
    INLINE type type##_##name(type a, type b) {                                                    \
        return (type)_mm256_##instruction((__m256i)a, (__m256i)b);                                 \
    }
#include "x86_lanewise.h"

INLINE vi64 vi_multiply_evens(vi a, vi b) {
    return (vi64)_mm256_mul_epi32((__m256i)a, (__m256i)b);
}

INLINE vi vu8_sum_eights(vu8 value) {
    return (vi)_mm256_sad_epu8((__m256i)value, _mm256_setzero_si256());
}

INLINE vu8 vu8_shuffle_pieces(vu8 value, vu8 from) {
    return (vu8)_mm256_shuffle_epi8((__m256i)value, (__m256i)from);
}

INLINE vu8 vu8_shuffle(vu8 value, vu8 from) {
    const __m256i low = _mm256_permute4x64_epi64((__m256i)value, 0x44);
    const __m256i high = _mm256_permute4x64_epi64((__m256i)value, 0xee);
    return (vu8)_mm256_blendv_epi8(_mm256_shuffle_epi8(low, (__m256i)from),
                                   _mm256_shuffle_epi8(high, (__m256i)from),
                                   (__m256i)((vi8)from > 15));
}

/* Of a table's sixteen entries from `first` on, and the sixteen before them in its half. */
INLINE vu8 differences(const uint8_t table[256], int first) {
    const vu8 entries = (vu8)_mm256_broadcastsi128_si256(load_128(table + first, 16));
    return first % 128 == 0
               ? entries
               : entries ^ (vu8)_mm256_broadcastsi128_si256(load_128(table + first - 16, 16));
}

/* A shuffle gives zero once its index is negative, so the differences add up to the entry. */
INLINE vu8 vu8_look_up(const uint8_t table[256], vu8 from) {
    vu8 halves[2] = {};
    vu8 index = from & 127;
    UNROLLED
    for (int first = 0; first < 128; first += 16, index -= 16) {
        const int vectors = 2;
        EACH_VECTOR(halves[i] = (vu8)vi_opaque(
                        (vi)halves[i] ^
                        (vi)_mm256_shuffle_epi8((__m256i)differences(table, 128 * i + first),
                                                (__m256i)index)))
        index = (vu8)vi_opaque((vi)index);
    }
    return (vu8)_mm256_blendv_epi8((__m256i)halves[0], (__m256i)halves[1], (__m256i)from);
}

INLINE vi vi_shuffle_wrapping(vi value, vi from) {
    return vi_shuffle(value, from);
}

INLINE vi vi_shuffle_pair(vi a, vi b, vi from) {
    return (vi)vf_select((vmask)(from > LANES - 1), (vf)vi_shuffle(b, from),
                         (vf)vi_shuffle(a, from));
}

INLINE vu8 vu8_shuffle_pair(vu8 a, vu8 b, vu8 from) {
    return (vu8)_mm256_blendv_epi8((__m256i)vu8_shuffle(a, from & 31),
                                   (__m256i)vu8_shuffle(b, from & 31), (__m256i)((vi8)from > 31));
}

INLINE vi16 vi16_shuffle_pair(vi16 a, vi16 b, vi16 from) {
    return (vi16)vu8_shuffle_pair((vu8)a, (vu8)b, (vu8)(from * 0x0202 + 0x0100));
}

INLINE vi vi_evens(vi a, vi b) {
    return order_quarters((__m256i)_mm256_shuffle_ps((vf)a, (vf)b, 0x88));
}

INLINE vi vi8_odds(vi a, vi b) {
    return order_quarters(_mm256_packus_epi16((__m256i)((vu16)a >> 8), (__m256i)((vu16)b >> 8)));
}

INLINE vi vi_odds(vi a, vi b) {
    return order_quarters((__m256i)_mm256_shuffle_ps((vf)a, (vf)b, 0xdd));
}

#endif
