/* The builtin backend: hands each operator to its planner. */
#include "builtin.h"
#include "map/operators.h"
#include "map/relayout.h"
#include "pool/pool.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    bool (*takes_layouts)(const rb_problem *problem);
    bool (*plan)(kernel *k);
} planner;

static const planner planners[RB_OP_COUNT] = {
    [RB_POOL] = {pool_takes_layouts, plan_pool},
    [RB_GLOBAL_POOL] = {pool_takes_layouts, plan_pool},
    [RB_BINARY] = {map_takes_layouts, plan_binary},
    [RB_PRELU] = {map_takes_layouts, plan_prelu},
    [RB_ELTWISE] = {map_takes_layouts, plan_eltwise},
};

static bool plan(kernel *k) {
    if (!k->loops) {
        return kernel_refuse(k, "this CPU lacks the instruction set");
    }
    const planner *chosen = &planners[k->problem->op];
    const bool is_direct = chosen->takes_layouts(k->problem);
    if (!(is_direct || relayout_inputs(k, chosen->takes_layouts)) || !chosen->plan(k)) {
        return false;
    }
    if (!is_direct) {
        relayout_outputs(k);
    }
    if (k->loops != isa_find(k->request->isa)) {
        kernel_name(k, "half");
    }
    if (k->threads < k->request->threads) {
        kernel_name(k, "serial");
    }
    return kernel_finish_planning(k);
}

static rb_status create(const rb_request *request, void **result, rb_kernel_info *info) {
    kernel *k = malloc(sizeof *k);
    if (!k) {
        snprintf(info->reason, sizeof info->reason, "out of memory");
        return RB_FAILED;
    }
    *k = (kernel){.request = request,
                  .problem = request->problem,
                  .loops = isa_find(request->isa),
                  .info = info,
                  .threads = 1,
                  .choices_left = request->variant};
    info->variants = 1;
    snprintf(info->isa, sizeof info->isa, "%s", request->isa);
    if (!plan(k)) {
        kernel_free(k);
        return RB_UNSUPPORTED;
    }
    info->threads_used = k->threads;
    k->info = nullptr;
    *result = k;
    return RB_OK;
}

static rb_status bind(void *k, void *const buffers[RB_ARG_COUNT], rb_kernel_info *) {
    kernel_bind(k, buffers);
    return RB_OK;
}

static rb_status run(void *k) {
    kernel_run(k);
    return RB_OK;
}

static void destroy(void *k) {
    kernel_free(k);
}

static const char *version() {
    return RIDGEBENCH_VERSION;
}

const rb_backend builtin_backend = {.interface_version = RB_INTERFACE_VERSION,
                                    .name = "builtin",
                                    .version = version,
                                    .create = create,
                                    .bind = bind,
                                    .run = run,
                                    .destroy = destroy};
