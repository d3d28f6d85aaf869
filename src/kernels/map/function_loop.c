/* Work on f32 values in memory: the costly functions, and the conversion of gathered inputs. */
#include "common/loops.h"
#include "common/typed.h"
#include "map/functions.h"

INLINE void apply_to_all(int alg, map_step step, float *values, int64_t count) {
    const int vectors = SIMD_UNROLL / 2;
    for (; count > 0; count -= vectors * LANES, values += vectors * LANES) {
        vf v[SIMD_UNROLL];
        EACH_VECTOR(v[i] = apply_function(alg, &step, vf_load(values + i * LANES, LANES)))
        EACH_VECTOR(vf_store(values + i * LANES, v[i], LANES))
    }
}

void PER_ISA(map_function)(const map_application *job) {
    switch (job->step->alg) {
#define APPLY(ALG)                                                                                 \
    case ALG:                                                                                      \
        apply_to_all(ALG, *job->step, job->values, job->count);                                    \
        break;
        EACH_COSTLY_FUNCTION(APPLY)
    default:
        __builtin_unreachable();
    }
}

/* A bias of zero is added as -0, which keeps the sign of a zero that is about to be a divisor. */
INLINE void convert_all(rb_type type, map_conversion job) {
    const vf zero_point = vf_splat((float)job.scaling->zero_point);
    const vf scale = vf_splat(job.scaling->scale);
    const vf bias = vf_splat(-(0 - job.scaling->bias));
    for (int64_t i = 0; i < job.count; i += LANES) {
        const vf stored = load_floats(type, job.from + i * element_size(type), LANES);
        vf_store(job.to + i, vf_fma(stored - zero_point, scale, bias), LANES);
    }
}

void PER_ISA(map_convert)(const map_conversion *job) {
    switch (job->type) {
#define CONVERT(TYPE)                                                                              \
    case TYPE:                                                                                     \
        convert_all(TYPE, *job);                                                                   \
        break;
        EACH_TYPE(CONVERT)
    default:
        __builtin_unreachable();
    }
}
