/* A way's operators, from creation to execution. */
#include "plan.h"

#include <stdatomic.h>
#include <stdlib.h>

enum xnn_datatype datatype_of(rb_type type) {
    static const enum xnn_datatype datatypes[RB_TYPE_COUNT] = {
        [RB_F32] = xnn_datatype_fp32,  [RB_F16] = xnn_datatype_fp16, [RB_BF16] = xnn_datatype_bf16,
        [RB_S32] = xnn_datatype_int32, [RB_S8] = xnn_datatype_qint8, [RB_U8] = xnn_datatype_quint8,
    };
    return datatypes[type];
}

struct xnn_quantization_params quantization_of(const rb_tensor *tensor) {
    return (struct xnn_quantization_params){tensor->zero_point, tensor->scale};
}

static void step_free(step *done) {
    if (done->handle != nullptr) {
        xnn_delete_operator(done->handle);
    }
    free(done->workspace);
}

void add_step(way *draft, step made, enum xnn_status status) {
    step *steps = status == xnn_status_success
                      ? reallocarray(draft->steps, draft->step_count + 1, sizeof *steps)
                      : nullptr;
    if (steps == nullptr) {
        step_free(&made);
        draft->failed = true;
        return;
    }
    draft->steps = steps;
    draft->steps[draft->step_count++] = made;
}

void keep_way(plan *owner, way *draft) {
    if (draft->failed) {
        way_free(draft);
    } else {
        owner->ways[owner->way_count++] = *draft;
    }
}

static enum xnn_status bind_max_pool(xnn_operator_t handle, rb_type type, const void *input,
                                     void *output) {
    switch (type) {
    case RB_F32:
        return xnn_setup_max_pooling2d_nhwc_f32(handle, input, output);
    case RB_F16:
        return xnn_setup_max_pooling2d_nhwc_f16(handle, input, output);
    case RB_S8:
        return xnn_setup_max_pooling2d_nhwc_s8(handle, input, output);
    default:
        return xnn_setup_max_pooling2d_nhwc_u8(handle, input, output);
    }
}

static void *address(place where, void *const buffers[]) {
    return (char *)buffers[where.arg] + where.offset;
}

static enum xnn_status bind_step(const step *bound, rb_type type, void *const buffers[]) {
    const void *input = address(bound->inputs[0], buffers);
    void *output = address(bound->output, buffers);
    switch (bound->kind) {
    case STEP_MAX_POOL:
        return bind_max_pool(bound->handle, type, input, output);
    case STEP_AVG_POOL:
        return type == RB_F32 ? xnn_setup_average_pooling2d_nhwc_f32(bound->handle, input, output)
                              : xnn_setup_average_pooling2d_nhwc_f16(bound->handle, input, output);
    case STEP_REDUCE:
        return xnn_setup_reduce_nd(bound->handle, bound->workspace, input, output);
    case STEP_BINARY:
        return xnn_setup_binary_elementwise_nd(bound->handle, input,
                                               address(bound->inputs[1], buffers), output);
    default:
        return xnn_setup_unary_elementwise_nc(bound->handle, input, output);
    }
}

bool way_bind(const way *bound, rb_type type, void *const buffers[RB_ARG_COUNT]) {
    bool ok = true;
    for (size_t i = 0; ok && i < bound->step_count; i++) {
        ok = bind_step(&bound->steps[i], type, buffers) == xnn_status_success;
    }
    return ok;
}

static bool run_steps(const step *steps, size_t count, pthreadpool_t pool) {
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = xnn_run_operator(steps[i].handle, pool) == xnn_status_success;
    }
    return ok;
}

typedef struct {
    const step *steps;
    size_t steps_per_slice;
    atomic_bool failed;
} sliced_run;

static void run_slice(void *context, size_t index) {
    sliced_run *job = context;
    if (!run_steps(job->steps + index * job->steps_per_slice, job->steps_per_slice, nullptr)) {
        job->failed = true;
    }
}

bool way_run(const way *bound, pthreadpool_t pool) {
    if (bound->slice_count == 1) {
        return run_steps(bound->steps, bound->step_count, pool);
    }
    sliced_run job = {bound->steps, bound->step_count / bound->slice_count, false};
    pthreadpool_parallelize_1d(pool, run_slice, &job, bound->slice_count, 0);
    return !job.failed;
}

void way_free(way *done) {
    for (size_t i = 0; i < done->step_count; i++) {
        step_free(&done->steps[i]);
    }
    free(done->steps);
}
