/* A complete backend that does one thing: it adds two f32 tensors. Copy it to start your own. */
#include <ridgebench/backend.h>

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    int64_t elements;
    const float *left;
    const float *right;
    float *sum;
} addition;

/* Whether the tensor is unscaled f32 without gaps or blocks, laid out just as the output is. */
static bool is_flat_like(const rb_tensor *tensor, const rb_tensor *output) {
    bool flat = tensor->type == RB_F32 && tensor->scale == 1 && tensor->block_count == 0 &&
                rb_tensor_span(tensor) == (size_t)rb_tensor_elements(tensor) * sizeof(float);
    for (int axis = 0; axis < tensor->rank; axis++) {
        flat = flat && tensor->dims[axis] == output->dims[axis] &&
               (tensor->dims[axis] == 1 || tensor->strides[axis] == output->strides[axis]);
    }
    return flat;
}

static const char *obstacle(const rb_problem *problem) {
    const rb_tensor *output = &problem->tensors[RB_DST];
    if (problem->op != RB_BINARY || problem->alg != RB_ADD) {
        return "it only adds";
    }
    if (problem->post_op_count > 0 || problem->has_clamp) {
        return "it has no post-ops and no clamp";
    }
    if (!is_flat_like(&problem->tensors[RB_SRC], output) ||
        !is_flat_like(&problem->tensors[RB_SRC1], output) || !is_flat_like(output, output)) {
        return "it needs dense f32 tensors of one shape and layout";
    }
    return nullptr;
}

static rb_status create(const rb_request *request, void **kernel, rb_kernel_info *info) {
    const char *reason = obstacle(request->problem);
    if (reason != nullptr) {
        snprintf(info->reason, sizeof info->reason, "%s", reason);
        return RB_UNSUPPORTED;
    }
    addition *plan = calloc(1, sizeof *plan);
    if (plan == nullptr) {
        snprintf(info->reason, sizeof info->reason, "out of memory");
        return RB_FAILED;
    }
    plan->elements = rb_tensor_elements(&request->problem->tensors[RB_DST]);
    snprintf(info->impl, sizeof info->impl, "flat loop");
    info->threads_used = request->threads;
    *kernel = plan;
    return RB_OK;
}

static rb_status bind(void *kernel, void *const buffers[RB_ARG_COUNT], rb_kernel_info *) {
    addition *plan = kernel;
    plan->left = buffers[RB_SRC];
    plan->right = buffers[RB_SRC1];
    plan->sum = buffers[RB_DST];
    return RB_OK;
}

static rb_status run(void *kernel) {
    const addition plan = *(addition *)kernel;
    /* The host has already sized and pinned the OpenMP team. */
#pragma omp parallel for simd schedule(static) firstprivate(plan)
    for (int64_t i = 0; i < plan.elements; i++) {
        plan.sum[i] = plan.left[i] + plan.right[i];
    }
    return RB_OK;
}

static const char *version() {
    return "1.0";
}

const rb_backend ridgebench_backend = {
    .interface_version = RB_INTERFACE_VERSION,
    .name = "example",
    .version = version,
    .create = create,
    .bind = bind,
    .run = run,
    .destroy = free,
};
