/* Random numbers that are the same on every machine, and that can be had in any order. */
#ifndef HARNESS_SCRAMBLE_H
#define HARNESS_SCRAMBLE_H

#include <stdint.h>

/* SplitMix64's output for position `index` of the stream that `key` names. */
static inline uint64_t scrambled(uint64_t key, uint64_t index) {
    uint64_t bits = key + index * 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
}

#endif
