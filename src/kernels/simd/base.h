/* Vector types, and the operations on them that need nothing from an instruction set. */
#ifndef KERNELS_SIMD_BASE_H
#define KERNELS_SIMD_BASE_H

#include <stdbool.h>
#include <stdint.h>

/* Loop bodies take their type, algorithm and lane count as arguments, and rely on inlining to turn
 * constant ones into specialised code. They are just as right without it, for a build that is only
 * checked. */
#ifdef SIMD_OUT_OF_LINE
#define INLINE static __attribute__((noinline, unused))
#else
#define INLINE static inline __attribute__((always_inline))
#endif
#ifdef __clang__ /* which would unroll 16 times before inlining, and take minutes over it */
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define UNROLLED _Pragma("GCC unroll 16")
#endif
/* Runs a statement for each i below the constant `vectors`. */
#define EACH_VECTOR(statement)                                                                     \
    UNROLLED                                                                                       \
    for (int i = 0; i < vectors; i++) {                                                            \
        statement;                                                                                 \
    }
/* `a` in the lanes where the vector `mask` is all ones, and `b` where it is zero. In this form
 * alone gcc sees a selection, and makes it part of a masked instruction. */
#define LANES_WHERE(mask, a, b) ((b) ^ (((b) ^ (a)) & (mask)))
#define IS_CONSTANT(value, constant) (__builtin_constant_p(value) && (value) == (constant))

enum { LANES = SIMD_BYTES / 4, DOUBLE_LANES = SIMD_BYTES / 8 };

typedef float vf __attribute__((vector_size(SIMD_BYTES)));
typedef double vd __attribute__((vector_size(SIMD_BYTES)));
typedef int32_t vi __attribute__((vector_size(SIMD_BYTES))); /* also stands for raw bytes */
typedef uint32_t vu __attribute__((vector_size(SIMD_BYTES)));
typedef int64_t vi64 __attribute__((vector_size(SIMD_BYTES)));
typedef int16_t vi16 __attribute__((vector_size(SIMD_BYTES)));
typedef uint16_t vu16 __attribute__((vector_size(SIMD_BYTES)));
typedef int8_t vi8 __attribute__((vector_size(SIMD_BYTES)));
typedef uint8_t vu8 __attribute__((vector_size(SIMD_BYTES)));
typedef int32_t vi_half __attribute__((vector_size(SIMD_BYTES / 2)));

/* Subtracting zero, unlike adding it, changes no value, so it compiles to a bare broadcast. */
INLINE vf vf_splat(float value) {
    return value - (vf){0};
}

INLINE vd vd_splat(double value) {
    return value - (vd){0};
}

INLINE vi vi_splat(int32_t value) {
    return value - (vi){0};
}

INLINE vi16 vi16_splat(int value) {
    return (int16_t)value - (vi16){0};
}

INLINE vu8 vu8_splat(int value) {
    return (uint8_t)value - (vu8){0};
}

/* Hides where a value came from. Without this gcc keeps two copies of an accumulator that is used
 * as two vector types, and moves one to the other in every round of a loop. */
INLINE vi vi_opaque(vi value) {
#if defined(SIMD_REGISTER) && !defined(__clang__)
    __asm__("" : "+" SIMD_REGISTER(value));
#endif
    return value;
}

INLINE vi vi_lane_numbers(void) {
    static const int32_t numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    vi result;
    __builtin_memcpy(&result, numbers, sizeof result);
    return result;
}

INLINE vf vi_to_f32(vi value) {
    return __builtin_convertvector(value, vf);
}

INLINE vf vf_abs(vf value) {
    return (vf)((vi)value & INT32_MAX);
}

/* Doubles carry exact integer arithmetic. They are never NaN where a maximum is taken. */
INLINE vi64 vd_lt(vd a, vd b) {
    return (vi64)(a < b);
}

INLINE vi64 vd_le(vd a, vd b) {
    return (vi64)(a <= b);
}

INLINE vi64 vd_eq(vd a, vd b) {
    return (vi64)(a == b);
}

INLINE vd vd_select(vi64 mask, vd if_set, vd otherwise) {
    return (vd)((mask & (vi64)if_set) | (~mask & (vi64)otherwise));
}

INLINE vd vd_max(vd a, vd b) {
    return vd_select(vd_lt(a, b), b, a);
}

INLINE vd vd_min(vd a, vd b) {
    return vd_select(vd_lt(b, a), b, a);
}

/* Of the low half's lanes. */
INLINE vd vi_to_f64(vi value) {
#if defined(__aarch64__) && SIMD_BYTES == 16 /* where gcc converts narrower lanes one by one */
    const vi64 wide = (vi64)__builtin_shufflevector(value, value, 0, 0, 1, 1) >> 32;
    return __builtin_convertvector(wide, vd);
#else
    vi_half low;
    __builtin_memcpy(&low, &value, sizeof low);
    return __builtin_convertvector(low, vd);
#endif
}

/* Copies up to a vector's bytes, for instruction sets without masked loads and stores. */
INLINE void copy_few_bytes(void *to, const void *from, int bytes) {
    int done = 0;
    UNROLLED
    for (int piece = SIMD_BYTES; piece > 0; piece /= 2) {
        if (bytes & piece) {
            __builtin_memcpy((char *)to + done, (const char *)from + done, (unsigned)piece);
            done += piece;
        }
    }
}

#endif
