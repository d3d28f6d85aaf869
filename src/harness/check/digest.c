#include "check/digest.h"

#include <string.h>

enum { LANES = 8, BLOCK = LANES * sizeof(uint64_t), CHUNK = 64 << 10 };

/* Folds a full product, so that every bit of the input reaches every bit of the result. */
static inline uint64_t mix(uint64_t value) {
    __extension__ const unsigned __int128 product =
        (unsigned __int128)(value ^ 0xd1b54a32d192ed03U) * 0x9e3779b97f4a7c15U;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* Separate lanes keep the multiplier busy. */
static inline void absorb(uint64_t lanes[LANES], const char *block) {
#pragma GCC unroll 8
    for (int lane = 0; lane < LANES; lane++) {
        uint64_t word;
        memcpy(&word, block + lane * sizeof word, sizeof word);
        lanes[lane] = mix(lanes[lane] + word);
    }
}

static uint64_t digest_chunk(const char *data, size_t bytes, uint64_t seed) {
    uint64_t lanes[LANES] = {};
    size_t done = 0;
    for (; done + BLOCK <= bytes; done += BLOCK) {
        absorb(lanes, data + done);
    }
    char tail[BLOCK] = {};
    memcpy(tail, data + done, bytes - done);
    absorb(lanes, tail);
    uint64_t digest = mix(seed);
    for (int lane = 0; lane < LANES; lane++) {
        digest = mix(digest + lanes[lane]);
    }
    return digest;
}

uint64_t digest_bytes(const void *data, size_t bytes, uint64_t seed) {
    uint64_t sum = mix(mix(seed) + bytes);
    if (bytes <= CHUNK) {
        return mix(sum + digest_chunk(data, bytes, 0));
    }
#pragma omp parallel for schedule(static) reduction(+ : sum)
    for (size_t start = 0; start < bytes; start += CHUNK) {
        const size_t left = bytes - start;
        sum += digest_chunk((const char *)data + start, left < CHUNK ? left : CHUNK, start);
    }
    return mix(sum);
}
