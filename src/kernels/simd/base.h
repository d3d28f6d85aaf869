/* Vector types, and the operations on them that need nothing from an instruction set. */
#ifndef KERNELS_SIMD_BASE_H
#define KERNELS_SIMD_BASE_H

#include <stddef.h>
#include <stdint.h>

/* Loop bodies take their type, algorithm and lane count as arguments, and rely on inlining to turn
 * constant ones into specialised code. They are just as right without it, for a build that is only
 * checked. */
#ifdef SIMD_OUT_OF_LINE
#define INLINE [[gnu::noinline, maybe_unused]] static
#else
#define INLINE [[gnu::always_inline]] static inline
#endif
#ifdef SIMD_OUT_OF_LINE
#define UNROLLED
#elifdef __clang__ /* which would unroll 16 times before inlining, and take minutes over it */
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
 * gcc makes one masked instruction of it, but only for lanes narrower than vi_select's. */
#define LANES_WHERE(mask, a, b) ((b) ^ (((b) ^ (a)) & (mask)))
/* A loop that falls through its tests runs faster than one that jumps over them, above all while
 * another thread shares the core. */
#define USUALLY(condition) __builtin_expect(!!(condition), 1)
#define SELDOM(condition) __builtin_expect(!!(condition), 0)
#define IS_CONSTANT(value, constant) (__builtin_constant_p(value) && (value) == (constant))

enum { LANES = SIMD_BYTES / 4, DOUBLE_LANES = SIMD_BYTES / 8 };

typedef float vf [[gnu::vector_size(SIMD_BYTES)]];
typedef double vd [[gnu::vector_size(SIMD_BYTES)]];
typedef int32_t vi [[gnu::vector_size(SIMD_BYTES)]]; /* also stands for raw bytes */
typedef uint32_t vu [[gnu::vector_size(SIMD_BYTES)]];
typedef int64_t vi64 [[gnu::vector_size(SIMD_BYTES)]];
typedef int16_t vi16 [[gnu::vector_size(SIMD_BYTES)]];
typedef uint16_t vu16 [[gnu::vector_size(SIMD_BYTES)]];
typedef int8_t vi8 [[gnu::vector_size(SIMD_BYTES)]];
typedef uint8_t vu8 [[gnu::vector_size(SIMD_BYTES)]];
typedef int32_t vi_half [[gnu::vector_size(SIMD_BYTES / 2)]];

/* Subtracting zero, unlike adding it, changes no value, so it compiles to a bare broadcast. */
INLINE vf vf_splat(float value) {
    return value - (vf){};
}

INLINE vd vd_splat(double value) {
    return value - (vd){};
}

INLINE vi vi_splat(int32_t value) {
    return value - (vi){};
}

INLINE vi16 vi16_splat(int value) {
    return (int16_t)value - (vi16){};
}

INLINE vu8 vu8_splat(int value) {
    return (uint8_t)value - (vu8){};
}

/* Hides where a value came from. Without this gcc keeps two copies of an accumulator that is used
 * as two vector types, and moves one to the other in every round of a loop. */
INLINE vi vi_opaque(vi value) {
#if defined(SIMD_REGISTER) && !defined(__clang__)
    __asm__("" : "+" SIMD_REGISTER(value));
#endif
    return value;
}

INLINE vi vi_lane_numbers() {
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

INLINE vd vd_leaky(vd value, vd slope) {
    return vd_select(vd_lt(value, vd_splat(0)), value * slope, value);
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

#endif
