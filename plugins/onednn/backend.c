/* oneDNN 3.x as a backend. It runs on the host's OpenMP team. */
#include "plan.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *version() {
    static char text[32];
    const dnnl_version_t *library = dnnl_version();
    snprintf(text, sizeof text, "%d.%d.%d", library->major, library->minor, library->patch);
    return text;
}

static void destroy(void *kernel) {
    plan *owner = kernel;
    for (int i = 0; i < owner->way_count; i++) {
        way_free(&owner->ways[i]);
    }
    way_free(&owner->first_pass);
    way_free(&owner->workspace_maker);
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        dnnl_memory_desc_destroy(owner->layouts[arg]);
    }
    dnnl_memory_desc_destroy(owner->scalar);
    dnnl_memory_desc_destroy(owner->scale);
    dnnl_stream_destroy(owner->stream);
    dnnl_engine_destroy(owner->engine);
    free(owner);
}

static bool describe_tensors(plan *owner) {
    const rb_tensor *tensors = owner->problem->tensors;
    rb_tensor one = {.type = RB_F32, .rank = 1, .dims = {1, 1, 1, 1, 1, 1}};
    memcpy(one.strides, one.dims, sizeof one.strides);
    owner->scale = describe_tensor(&one);
    one.rank = tensors[RB_SRC].rank;
    owner->scalar = describe_tensor(&one);
    bool ok = owner->scale != nullptr && owner->scalar != nullptr;
    for (int arg = 0; ok && arg < RB_ARG_COUNT; arg++) {
        if (tensors[arg].access != RB_UNUSED || arg == RB_SRC || arg == RB_DST) {
            owner->layouts[arg] = describe_tensor(&tensors[arg]);
            ok = owner->layouts[arg] != nullptr;
        }
    }
    return ok;
}

static bool uses_type(const rb_problem *problem, rb_type type) {
    bool found = false;
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        found = found ||
                (problem->tensors[arg].access != RB_UNUSED && problem->tensors[arg].type == type);
    }
    return found;
}

/* docs/peer-differences.md has a case of each. */
static uint32_t relaxations_for(const rb_problem *problem) {
    const bool has_bf16 = uses_type(problem, RB_BF16);
    const bool adds_up_gradients = problem->op == RB_POOL && problem->dir == RB_BACKWARD;
    return RB_RELAX_NON_FINITE |
           (rb_type_is_integer(problem->tensors[RB_DST].type) ? RB_RELAX_TIES : 0) |
           (uses_type(problem, RB_S32) ? RB_RELAX_S32_THROUGH_F32 : 0) |
           (has_bf16 ? RB_RELAX_FLUSHED_SUBNORMALS : 0) |
           (has_bf16 && adds_up_gradients ? RB_RELAX_BF16_SUMS : 0) |
           (uses_approximation(problem) ? RB_RELAX_FAST_FUNCTIONS : 0);
}

static rb_status make_plan(void *kernel, const rb_request *request, rb_kernel_info *info) {
    static const char *(*const planners[RB_OP_COUNT])(plan *) = {
        [RB_POOL] = plan_pool,   [RB_GLOBAL_POOL] = plan_pool, [RB_BINARY] = plan_binary,
        [RB_PRELU] = plan_prelu, [RB_ELTWISE] = plan_eltwise,
    };
    plan *owner = kernel;
    owner->request = *request;
    owner->problem = request->problem;
    if (dnnl_engine_create(&owner->engine, dnnl_cpu, 0) != dnnl_success ||
        dnnl_stream_create(&owner->stream, owner->engine, dnnl_stream_default_flags) !=
            dnnl_success) {
        return answer(info, RB_FAILED, "oneDNN cannot start its CPU engine");
    }
    if (!describe_tensors(owner)) {
        return answer(info, RB_UNSUPPORTED, "oneDNN has no such memory layout");
    }
    const rb_op op = owner->problem->op;
    const char *reason =
        planners[op] != nullptr ? planners[op](owner) : "the plug-in lacks this operator";
    if (reason == nullptr && owner->way_count == 0) {
        reason = "oneDNN has no implementation of it for this CPU";
    }
    info->variants = variant_count(owner->way_count);
    info->relaxations = relaxations_for(request->problem);
    return reason == nullptr ? RB_OK : answer(info, RB_UNSUPPORTED, "%s", reason);
}

static rb_status create(const rb_request *request, void **kernel, rb_kernel_info *info) {
    return create_kernel(sizeof(plan), make_plan, destroy, request, kernel, info);
}

static rb_status run_way(void *kernel, int index) {
    const plan *owner = kernel;
    const way *which = &owner->ways[index];
    const bool ok = (!which->follows_first_pass || way_run(&owner->first_pass, owner->stream)) &&
                    way_run(which, owner->stream);
    return ok ? RB_OK : RB_FAILED;
}

static void name_way(const way *chosen, rb_kernel_info *info) {
    static const char *const isas[][2] = {
        {"avx512", "avx512"}, {"avx10", "avx512"}, {"avx2", "avx2"}, {"asimd", "neon"}};
    snprintf(info->impl, sizeof info->impl, "%s", chosen->name);
    for (size_t i = 0; i < sizeof isas / sizeof *isas; i++) {
        if (strstr(chosen->name, isas[i][0]) != nullptr) {
            snprintf(info->isa, sizeof info->isa, "%s", isas[i][1]);
        }
    }
}

static rb_status bind(void *kernel, void *const buffers[RB_ARG_COUNT], rb_kernel_info *info) {
    plan *owner = kernel;
    way *maker = &owner->workspace_maker;
    bool ok =
        maker->primitive == nullptr || (way_bind(maker, buffers) && way_run(maker, owner->stream) &&
                                        way_share_workspace(&owner->ways[0], maker));
    ok = ok && way_bind(&owner->first_pass, buffers);
    for (int i = 0; ok && i < owner->way_count; i++) {
        ok = way_bind(&owner->ways[i], buffers);
    }
    const contest entrants = {&owner->request, owner->way_count, run_way, owner, false};
    owner->chosen = ok ? choose_way(&entrants, buffers) : -1;
    if (owner->chosen < 0) {
        return answer(info, RB_FAILED, "oneDNN failed to run on the buffers");
    }
    name_way(&owner->ways[owner->chosen], info);
    return RB_OK;
}

static rb_status run(void *kernel) {
    return run_way(kernel, ((const plan *)kernel)->chosen);
}

const rb_backend ridgebench_backend = {
    .interface_version = RB_INTERFACE_VERSION,
    .name = "onednn",
    .version = version,
    .create = create,
    .bind = bind,
    .run = run,
    .destroy = destroy,
};
