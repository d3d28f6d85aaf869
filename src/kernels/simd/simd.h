/* The SIMD contract. A loop file includes this header alone and is compiled once for each
 * instruction set, with SIMD_HEADER naming one of the headers beside it.
 *
 * base.h has the vector types, on which C's arithmetic and bitwise operators work, and
 * rearrange.h the shuffles that are fixed at compile time. An instruction set's header adds what
 * compilers do not do well by themselves, and must behave as declared here. It defines these first:
 *
 *   SIMD_BYTES         the width of a vector
 *   SIMD_UNROLL        how many vectors a loop should work on at once: 4, or 8 with 32 registers
 *   SIMD_MASKED_TAILS  1 if part of a vector loads and stores about as fast as a whole one
 *   SIMD_STREAMS       1 if vi_stream bypasses the caches
 *   SIMD_SHUFFLES      1 if vi_shuffle is one instruction, not one for each lane
 *   SIMD_TWO_PIECES    1 if a vector is two pieces, and shuffles within them are much the fastest
 *   SIMD_WORD          the narrowest lanes, of 2 or 4 bytes, that shuffle as fast as any
 *   SIMD_F16           1 if it has vf_load_f16 and vf_to_f16
 *   SIMD_FMA           1 if vf_fma rounds once
 *   SIMD_REGISTER      optional: the assembly constraint for a vector register
 *   vmask              a truth value for each 32-bit lane */
#ifndef KERNELS_SIMD_H
#define KERNELS_SIMD_H

#include SIMD_HEADER

#include "rearrange.h"

/* NOLINTBEGIN(readability-redundant-declaration): repeating them holds each header to them. */

/* Memory. No byte beyond `bytes`, or beyond `count` elements, is touched; the lanes past them are
 * unspecified. Addresses need no alignment, except that vi_stream's is a multiple of `bytes`, which
 * is a whole or a half vector. Streamed bytes reach other threads after simd_fence. */
INLINE vi vi_load(const void *from, int bytes);
INLINE void vi_store(void *to, vi value, int bytes);
INLINE void vi_stream(void *to, vi value, int bytes);
INLINE void simd_fence();
INLINE vi vi_load_s8(const void *from, int count);
INLINE vi vi_load_u8(const void *from, int count);
INLINE vi vi_load_u16(const void *from, int count);
INLINE vi16 vi16_load_s8(const void *from, int count);
INLINE vi16 vi16_load_u8(const void *from, int count);
INLINE vf vf_load_bf16(const void *from, int count);
/* A piece from each of PIECES addresses. */
INLINE vi vi_load_pieces(const char *const from[]);

#if SIMD_MASKED_TAILS
/* Touches only the bytes that are all ones in `chosen`; its others are zero. */
INLINE void vi_store_chosen(void *to, vi value, vi chosen);
#endif

/* Narrowing. vi_narrow and vi16_narrow truncate each lane to half its width and return the lanes in
 * the vector's low half. The packs saturate four vectors, in order, to bytes. */
INLINE vi vi_narrow(vi value);
INLINE vi vi16_narrow(vi16 value);
INLINE vi vi_pack_s8(vi a, vi b, vi c, vi d);
INLINE vi vi_pack_u8(vi a, vi b, vi c, vi d);

#if SIMD_F16
INLINE vf vf_load_f16(const void *from, int count);
INLINE vi vf_to_f16(vf value); /* ties to even; in the low half */
#endif

/* a * b + c, rounded once where the instruction set can. */
INLINE vf vf_fma(vf a, vf b, vf c);
/* NaN if either is. */
INLINE vf vf_max(vf a, vf b);
INLINE vf vf_min(vf a, vf b);
/* Unspecified if either is NaN. */
INLINE vf vf_larger(vf a, vf b);
/* NaN stays NaN. The bounds are not NaN. */
INLINE vf vf_clamp(vf value, vf low, vf high);
/* The same, but NaN is as low as can be. */
INLINE vf vf_clip(vf value, vf low, vf high);
/* All round ties to even. vf_to_s32 is unspecified for NaN and outside the range of s32, where
 * vf_saturate_s32 gives 0 and the nearer limit. */
INLINE vf vf_round(vf value);
INLINE vi vf_to_s32(vf value);
INLINE vi vf_saturate_s32(vf value);

/* False where either is NaN. */
INLINE vmask vf_lt(vf a, vf b);
INLINE vmask vf_le(vf a, vf b);
INLINE vmask vf_eq(vf a, vf b);
INLINE vmask vi_lt(vi a, vi b);
INLINE vmask vu_lt(vu a, vu b);
INLINE vmask vi_eq(vi a, vi b);
INLINE bool vmask_any(vmask mask);
/* a, and not b. */
INLINE vmask vmask_unless(vmask a, vmask b);
INLINE vf vf_select(vmask mask, vf if_set, vf otherwise);

INLINE vi vi_max(vi a, vi b);
INLINE vi vi_min(vi a, vi b);
INLINE vi16 vi16_max(vi16 a, vi16 b);
INLINE vi16 vi16_min(vi16 a, vi16 b);
INLINE vi8 vi8_max(vi8 a, vi8 b);
INLINE vi8 vi8_min(vi8 a, vi8 b);
INLINE vu8 vu8_max(vu8 a, vu8 b);
INLINE vu8 vu8_min(vu8 a, vu8 b);
INLINE vu16 vu16_mul_high(vu16 a, vu16 b);
/* The exact products of the even lanes. */
INLINE vi64 vi_multiply_evens(vi a, vi b);
/* The sum of each eight bytes, in an even lane. The odd lanes are zero. */
INLINE vi vu8_sum_eights(vu8 value);

/* Lane i of the result is lane from[i] of the value; each from[i] is a lane of the vector. */
INLINE vi vi_shuffle(vi value, vi from);
INLINE vu8 vu8_shuffle(vu8 value, vu8 from);
/* The same, for any from[i], modulo LANES. */
INLINE vi vi_shuffle_wrapping(vi value, vi from);
/* As vi_shuffle, from the lanes of a followed by those of b. */
INLINE vi vi_shuffle_pair(vi a, vi b, vi from);
INLINE vi16 vi16_shuffle_pair(vi16 a, vi16 b, vi16 from);
INLINE vu8 vu8_shuffle_pair(vu8 a, vu8 b, vu8 from);
#if SIMD_TWO_PIECES
/* As vu8_shuffle, within each piece. A from[i] of 128 gives zero. */
INLINE vu8 vu8_shuffle_pieces(vu8 value, vu8 from);
/* A constant 4, 8 or 16 bytes from each address, side by side in the low bytes. */
INLINE vi vi_load_two(const char *low, const char *high, int bytes);
/* Saturates the lanes of a, and then of b, to bytes. */
INLINE vi vi16_pack(bool is_signed, vi16 a, vi16 b);
/* As vf_max twice, but with one test for NaN. */
INLINE vf vf_max_of_three(vf a, vf b, vf c);
#endif
/* value < 0 ? value * slope : value */
#if SIMD_TWO_PIECES
INLINE vf vf_leaky(vf value, vf slope);
#else
INLINE vf vf_leaky(vf value, vf slope) {
    return vf_select(vf_lt(value, vf_splat(0)), value * slope, value);
}
#endif
/* Lane i of the result is table[from[i]]. */
INLINE vu8 vu8_look_up(const uint8_t table[256], vu8 from);
/* The even (or odd) lanes of a, then those of b. */
INLINE vi vi_evens(vi a, vi b);
INLINE vi vi_odds(vi a, vi b);
INLINE vi vi8_odds(vi a, vi b);

/* NOLINTEND(readability-redundant-declaration) */

INLINE vi vi_select(vmask mask, vi if_set, vi otherwise) {
    return (vi)vf_select(mask, (vf)if_set, (vf)otherwise);
}

INLINE vf vf_load(const void *from, int count) {
    return (vf)vi_load(from, count * 4);
}

INLINE void vf_store(void *to, vf value, int count) {
    vi_store(to, (vi)value, count * 4);
}

#endif
