/* Turns gathered inputs into real values. */
#include "common/loops.h"
#include "common/typed.h"
#include "map/run.h"

/* A bias of zero is added as -0, which keeps the sign of a zero that is about to be a divisor. */
INLINE void convert_all(rb_type type, map_conversion job) {
    const vf zero_point = vf_splat((float)job.scaling->zero_point);
    const vf scale = vf_splat(job.scaling->scale);
    const vf bias = vf_splat(-(0 - job.scaling->bias));
    for (int64_t i = 0; i < job.count; i += LANES) {
        const vf stored = load_floats(type, job.from + i * element_size(type), LANES);
        vf_store(job.to + i, with_plain_nan(vf_fma(stored - zero_point, scale, bias)), LANES);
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
        unreachable();
    }
}
