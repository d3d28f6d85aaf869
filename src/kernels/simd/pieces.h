/* vi_load and vi_store for instruction sets without masks. Part of a vector moves in pieces,
 * through the integer registers: a vector put together in memory would wait for each piece to be
 * stored. */
#ifndef KERNELS_SIMD_PIECES_H
#define KERNELS_SIMD_PIECES_H

#include "base.h"

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "The kernels assume little-endian lanes."
#endif

/* Up to 8 bytes, as a first and a last piece, which may overlap. */
INLINE uint64_t load_word(const uint8_t *from, int bytes) {
    if (bytes >= 4) {
        uint32_t first, last;
        __builtin_memcpy(&first, from, 4);
        __builtin_memcpy(&last, from + bytes - 4, 4);
        return first | (uint64_t)last << (bytes - 4) * 8;
    }
    return bytes > 0 ? from[0] | from[bytes / 2] << 8 | from[bytes - 1] << 16 : 0;
}

INLINE void store_word(uint8_t *to, uint64_t word, int bytes) {
    if (bytes >= 4) {
        const uint32_t first = (uint32_t)word, last = (uint32_t)(word >> (bytes - 4) * 8);
        __builtin_memcpy(to, &first, 4);
        __builtin_memcpy(to + bytes - 4, &last, 4);
    } else if (bytes > 0) {
        to[0] = (uint8_t)word;
        to[bytes / 2] = (uint8_t)(word >> bytes / 2 * 8);
        to[bytes - 1] = (uint8_t)(word >> (bytes - 1) * 8);
    }
}

INLINE int bytes_in_word(int bytes, int word) {
    return bytes - word * 8 < 8 ? bytes - word * 8 : 8;
}

/* Out of line: tails would otherwise be most of the code. */
[[gnu::noinline, maybe_unused]] static vi load_part(const uint8_t *from, int bytes) {
    vi64 words = {};
    for (int word = 0; word < DOUBLE_LANES && word * 8 < bytes; word++) {
        words[word] = (int64_t)load_word(from + word * 8, bytes_in_word(bytes, word));
    }
    return (vi)words;
}

[[gnu::noinline, maybe_unused]] static void store_part(uint8_t *to, vi value, int bytes) {
    for (int word = 0; word < DOUBLE_LANES && word * 8 < bytes; word++) {
        store_word(to + word * 8, (uint64_t)((vi64)value)[word], bytes_in_word(bytes, word));
    }
}

INLINE vi vi_load(const void *from, int bytes) {
    if (IS_CONSTANT(bytes, 4)) {
        int32_t lane;
        __builtin_memcpy(&lane, from, 4);
        return (vi){lane};
    }
    if (IS_CONSTANT(bytes, 8)) {
        int64_t word;
        __builtin_memcpy(&word, from, 8);
        return (vi)(vi64){word};
    }
    if (IS_CONSTANT(bytes, SIMD_BYTES)) {
        vi value;
        __builtin_memcpy(&value, from, SIMD_BYTES);
        return value;
    }
    return load_part(from, bytes);
}

INLINE void vi_store(void *to, vi value, int bytes) {
    if (IS_CONSTANT(bytes, 4)) {
        const int32_t lane = value[0];
        __builtin_memcpy(to, &lane, 4);
    } else if (IS_CONSTANT(bytes, 8)) {
        const int64_t word = ((vi64)value)[0];
        __builtin_memcpy(to, &word, 8);
    } else if (IS_CONSTANT(bytes, SIMD_BYTES)) {
        __builtin_memcpy(to, &value, SIMD_BYTES);
    } else {
        store_part(to, value, bytes);
    }
}

#endif
