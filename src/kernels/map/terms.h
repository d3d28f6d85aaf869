/* The terms of the gradient of PReLU's weights, which the loops on f32 leave in a tile. */
#ifndef KERNELS_MAP_TERMS_H
#define KERNELS_MAP_TERMS_H

#include "map/run.h"
#include "simd/simd.h"

#define REAL vf
#include "map/combine.h"

INLINE void write_terms(char *to, bool as_integers, int vectors, const vf dy[], const vf x[]) {
#define TERM combine(STEP_TIMES_UNLESS_POSITIVE, dy[i], x[i], x[i])
    if (as_integers) {
        EACH_VECTOR(vi_store(to + i * SIMD_BYTES, vf_to_s32(TERM), SIMD_BYTES))
    } else {
        EACH_VECTOR(vf_store(to + i * SIMD_BYTES, TERM, LANES))
    }
}

#endif
