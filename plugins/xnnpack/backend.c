/* XNNPACK's operator API as a backend. It runs on its own thread pool. */
#include "plan.h"

#include <stdio.h>
#include <stdlib.h>

static const char *version() {
    return "xnnpack.h sha1 " XNNPACK_HEADER_SUM;
}

static void destroy(void *kernel) {
    plan *owner = kernel;
    for (int i = 0; i < owner->way_count; i++) {
        way_free(&owner->ways[i]);
    }
    if (owner->members != nullptr) {
        team_release(owner->members);
    }
    free(owner);
}

static const char *obstacle(const rb_problem *problem) {
    const rb_type type = problem->tensors[RB_SRC].type;
    if (problem->dir == RB_BACKWARD) {
        return "XNNPACK has no backward passes";
    }
    if (datatype_of(type) == xnn_datatype_invalid) {
        return "XNNPACK has no 8-bit floats";
    }
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        const rb_tensor *tensor = &problem->tensors[arg];
        if (tensor->access == RB_UNUSED || arg == RB_COND) {
            continue;
        }
        if (tensor->type != type) {
            return "XNNPACK needs one type for all tensors";
        }
        if (is_quantized(tensor) && type != RB_S8 && type != RB_U8) {
            return "XNNPACK has scales for 8-bit integers only";
        }
    }
    return tail_obstacle(problem);
}

static rb_status make_plan(void *kernel, const rb_request *request, rb_kernel_info *info) {
    plan *owner = kernel;
    owner->request = *request;
    owner->problem = request->problem;
    const char *reason = obstacle(owner->problem);
    if (reason != nullptr) {
        return answer(info, RB_UNSUPPORTED, "%s", reason);
    }
    if (xnn_initialize(nullptr) != xnn_status_success) {
        return answer(info, RB_UNSUPPORTED, "XNNPACK does not run on this CPU");
    }
    owner->members = team_acquire(&owner->request);
    if (owner->members == nullptr) {
        return answer(info, RB_FAILED, "cannot start and pin XNNPACK's threads");
    }
    reason = rb_is_pooling(owner->problem) ? plan_pool(owner) : plan_map(owner);
    if (reason == nullptr && owner->way_count == 0) {
        reason = "XNNPACK has no operator for this type and shape";
    }
    info->variants = variant_count(owner->way_count);
    info->read_slack = XNN_EXTRA_BYTES;
    return reason == nullptr ? RB_OK : answer(info, RB_UNSUPPORTED, "%s", reason);
}

static rb_status create(const rb_request *request, void **kernel, rb_kernel_info *info) {
    return create_kernel(sizeof(plan), make_plan, destroy, request, kernel, info);
}

static rb_status run_way(void *kernel, int index) {
    const plan *owner = kernel;
    return way_run(&owner->ways[index], team_pool(owner->members)) ? RB_OK : RB_FAILED;
}

static rb_status bind(void *kernel, void *const buffers[RB_ARG_COUNT], rb_kernel_info *info) {
    plan *owner = kernel;
    const rb_type type = owner->problem->tensors[RB_SRC].type;
    bool ok = true;
    for (int i = 0; ok && i < owner->way_count; i++) {
        ok = way_bind(&owner->ways[i], type, buffers);
    }
    const contest entrants = {&owner->request, owner->way_count, run_way, owner, true};
    owner->chosen = ok ? choose_way(&entrants, buffers) : -1;
    if (owner->chosen < 0) {
        return answer(info, RB_FAILED, "XNNPACK failed to run on the buffers");
    }
    const way *chosen = &owner->ways[owner->chosen];
    snprintf(info->impl, sizeof info->impl, "%s", chosen->name);
    info->relaxations =
        chosen->relaxations | (uses_approximation(owner->problem) ? RB_RELAX_FAST_FUNCTIONS : 0);
    if (!rb_type_is_integer(type)) {
        info->relaxations |= RB_RELAX_FLUSHED_SUBNORMALS | RB_RELAX_NON_FINITE;
    }
    return RB_OK;
}

static rb_status run(void *kernel) {
    return run_way(kernel, ((const plan *)kernel)->chosen);
}

static void rest(void *kernel) {
    team_rest(((const plan *)kernel)->members);
}

const rb_backend ridgebench_backend = {
    .interface_version = RB_INTERFACE_VERSION,
    .name = "xnnpack",
    .version = version,
    .create = create,
    .bind = bind,
    .run = run,
    .destroy = destroy,
    .rest = rest,
};
