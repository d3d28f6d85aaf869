/* Arithmetic on registers alone, in enough independent chains to fill every pipe. */
#include "common/loops.h"
#include "common/numbers.h"
#include "simd/simd.h"
#include "stream/job.h"

enum { CHAINS = SIMD_UNROLL * 3 };

/* Narrow floats are compared as integers of their width, so that is their best rate. Integers add a
 * neighbouring chain, since a compiler would sum a constant in closed form. */
INLINE vi operate(rb_type type, vi value, vi neighbour) {
    if (type == RB_F32) {
        /* The value is the addend too, since Arm's instruction overwrites that. */
        return (vi)vf_fma((vf)value, vf_splat(0x1p-30F), (vf)value);
    }
    if (type == RB_S32) {
        return (vi)((vu)value + (vu)neighbour);
    }
    return element_size(type) == 2 ? (vi)((vu16)value + (vu16)neighbour)
                                   : (vi)((vu8)value + (vu8)neighbour);
}

INLINE void run_chains(rb_type type, const peak_job *job) {
    volatile vi opaque = (vi)vf_splat(1);
    vi chains[CHAINS];
    _Pragma("GCC unroll 24") for (int i = 0; i < CHAINS; i++) {
        chains[i] = opaque;
    }
    for (int64_t round = job->rounds; round > 0; round--) {
        _Pragma("GCC unroll 24") for (int i = 0; i < CHAINS; i++) {
            chains[i] = operate(type, chains[i], chains[(i + 1) % CHAINS]);
        }
    }
    _Pragma("GCC unroll 24") for (int i = 0; i < CHAINS; i++) {
        opaque = chains[i];
    }
    const int per_round = CHAINS * SIMD_BYTES / element_size(type) * (type == RB_F32 ? 2 : 1);
    *job->operations = (double)job->rounds * per_round;
}

void PER_ISA(peak_arithmetic)(const peak_job *job) {
    if (job->type == RB_F32) {
        run_chains(RB_F32, job);
    } else if (job->type == RB_S32) {
        run_chains(RB_S32, job);
    } else if (element_size(job->type) == 2) {
        run_chains(RB_F16, job);
    } else {
        run_chains(RB_U8, job);
    }
}
