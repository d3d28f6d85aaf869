/* One instruction set's table of loops. */
#include "common/loops.h"
#include "simd/simd.h"

static void fence(void) {
    simd_fence();
}

#define LIST_LOOP(name, argument) .name = PER_ISA(name),

const isa_loops PER_ISA(loops) = {.vector_bytes = SIMD_BYTES,
                                  .masked_tails = SIMD_MASKED_TAILS,
                                  .streams = SIMD_STREAMS,
                                  .shuffles = SIMD_SHUFFLES,
                                  .word = SIMD_WORD,
                                  .fence = fence,
                                  EACH_LOOP(LIST_LOOP)};
