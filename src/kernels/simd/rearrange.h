/* Rearrangements of lanes that are fixed at compile time, for which compilers find each instruction
 * set's own instructions. A piece is 16 bytes: the span within which every set shuffles cheaply. */
#ifndef KERNELS_SIMD_REARRANGE_H
#define KERNELS_SIMD_REARRANGE_H

#include "base.h"

enum { PIECE_BYTES = 16, PIECES = SIMD_BYTES / PIECE_BYTES };

/* Lane lists: FIRST_n(f, i) is f(i), f(i + 1) and so on, n of them. EACH_n(f) covers a vector of
 * n-bit lanes. */
#define FIRST_4(f, i) f(i), f((i) + 1), f((i) + 2), f((i) + 3)
#define FIRST_8(f, i) FIRST_4(f, i), FIRST_4(f, (i) + 4)
#define FIRST_16(f, i) FIRST_8(f, i), FIRST_8(f, (i) + 8)
#define FIRST_32(f, i) FIRST_16(f, i), FIRST_16(f, (i) + 16)
#define FIRST_64(f, i) FIRST_32(f, i), FIRST_32(f, (i) + 32)
#if SIMD_BYTES == 16
#define EACH_8(f) FIRST_16(f, 0)
#define EACH_16(f) FIRST_8(f, 0)
#define EACH_32(f) FIRST_4(f, 0)
#elif SIMD_BYTES == 32
#define EACH_8(f) FIRST_32(f, 0)
#define EACH_16(f) FIRST_16(f, 0)
#define EACH_32(f) FIRST_8(f, 0)
#else
#define EACH_8(f) FIRST_64(f, 0)
#define EACH_16(f) FIRST_32(f, 0)
#define EACH_32(f) FIRST_16(f, 0)
#endif
#define EVEN(i) ((i) * 2)
#define ODD(i) ((i) * 2 + 1)

/* The even (or odd) lanes of a, then those of b. */
INLINE vi vi16_evens(vi a, vi b) {
    return (vi)__builtin_shufflevector((vi16)a, (vi16)b, EACH_16(EVEN));
}

INLINE vi vi16_odds(vi a, vi b) {
    return (vi)__builtin_shufflevector((vi16)a, (vi16)b, EACH_16(ODD));
}

/* The low half of a, then that of b. */
INLINE vi vi_join_halves(vi a, vi b) {
#define JOINED(i) ((i) + (i) / (LANES / 2) * (LANES / 2))
    return __builtin_shufflevector(a, b, EACH_32(JOINED));
}

#define ZIP(i, lanes) ((i) / (lanes) * (lanes) + (i) % (lanes) / 2 + (i) % 2 * (lanes) * PIECES)
#define ZIP_8(i) ZIP(i, 16)
#define ZIP_16(i) ZIP(i, 8)
#define ZIP_32(i) ZIP(i, 4)
#define ZIP_HIGH_8(i) (ZIP_8(i) + 8)
#define ZIP_HIGH_16(i) (ZIP_16(i) + 4)
#define ZIP_HIGH_32(i) (ZIP_32(i) + 2)

/* Within each piece, lanes of `size` bytes from a and b in turn: first from their low halves, then
 * from their high ones. */
INLINE void vi_zip(int size, vi a, vi b, vi zipped[2]) {
#define ZIP_BOTH(type, bits)                                                                       \
    zipped[0] = (vi)__builtin_shufflevector((type)a, (type)b, EACH_##bits(ZIP_##bits));            \
    zipped[1] = (vi)__builtin_shufflevector((type)a, (type)b, EACH_##bits(ZIP_HIGH_##bits));
    if (size == 1) {
        ZIP_BOTH(vi8, 8)
    } else if (size == 2) {
        ZIP_BOTH(vi16, 16)
    } else {
        ZIP_BOTH(vi, 32)
    }
}

#endif
