/* One instruction set's table of loops. */
#include "common/loops.h"
#include "common/numbers.h"
#include "simd/simd.h"

static void fence() {
    simd_fence();
}

static void claim(const char *first, int64_t bytes) {
    for (int64_t offset = 0; offset < bytes; offset += CACHE_LINE) {
        __builtin_prefetch(first + offset, 1);
    }
}

#define LIST_LOOP(name, argument) .name = PER_ISA(name),

const isa_loops PER_ISA(loops) = {.vector_bytes = SIMD_BYTES,
                                  .masked_tails = SIMD_MASKED_TAILS,
                                  .streams = SIMD_STREAMS,
                                  .shuffles = SIMD_SHUFFLES,
                                  .two_pieces = SIMD_TWO_PIECES,
                                  .word = SIMD_WORD,
                                  .fence = fence,
                                  .claim = claim,
                                  EACH_LOOP(LIST_LOOP)};
