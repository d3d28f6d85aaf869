#include "map/operators.h"

#include <string.h>

bool map_takes_layouts(const rb_problem *problem) {
    const rb_tensor *lead = &problem->tensors[problem->dir == RB_BACKWARD ? RB_SRC : RB_DST];
    const rb_tensor *slopes = &problem->tensors[RB_SRC1];
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        const rb_tensor *tensor = &problem->tensors[arg];
        if (tensor->access != RB_UNUSED &&
            !(blocks_nest(lead, tensor) &&
              (problem->dir != RB_BACKWARD || blocks_nest(slopes, tensor)))) {
            return false;
        }
    }
    return true;
}

/* Whether the result is the input, its negation or a bound, so that an s32 must keep every bit. */
static bool only_selects(rb_post_op function) {
    return (function.alg == RB_RELU && function.alpha == 0) || function.alg == RB_CLIP ||
           function.alg == RB_ABS || function.alg == RB_ROUND;
}

/* Bytes and their products fit f32. */
static bool needs_doubles(const rb_problem *problem) {
    bool reads_s32 = false;
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        const rb_tensor *tensor = &problem->tensors[arg];
        reads_s32 |= tensor->access == RB_READ && tensor->type == RB_S32;
    }
    return reads_s32 && is_integer_problem(problem) &&
           (problem->op != RB_ELTWISE || only_selects(rb_eltwise_function(problem)));
}

static map_plan *begin_output(kernel *k, rb_arg output) {
    const space order = space_of(&k->problem->tensors[output]);
    return map_begin(k, &order, needs_doubles(k->problem));
}

bool plan_binary(kernel *k) {
    map_plan *plan = begin_output(k, RB_DST);
    if (!plan) {
        return false;
    }
    map_argument(plan, STEP_LOAD, RB_SRC);
    if (k->problem->alg == RB_SELECT) {
        map_argument(plan, STEP_HOLD, RB_COND);
    }
    map_argument(plan, (int)k->problem->alg, RB_SRC1);
    return map_end_as_kernel(plan, RB_DST);
}

static bool has_same_layout(const rb_tensor *a, const rb_tensor *b) {
    return same_blocks(a, b) && memcmp(a->strides, b->strides, sizeof a->strides) == 0;
}

static void run_with_terms(const void *context, const share *work) {
    const map_plan *plan = context;
    char *terms = plan->owner->buffers[RB_DIFF_SRC1];
    map_range(plan, work->begin, work->end, terms + work->begin * plan->output.size, work->scratch);
}

/* Each weight has one term, which is its gradient. */
static bool plan_own_slopes(kernel *k, map_plan *source_gradient) {
    const rb_tensor *gradient = &k->problem->tensors[RB_DIFF_SRC1];
    const rb_tensor *src = &k->problem->tensors[RB_SRC];
    const int64_t elements = space_size(&source_gradient->order);
    if (source_gradient->engine == ENGINE_FUSED && gradient->type == src->type &&
        !rb_type_is_integer(src->type) && has_same_layout(gradient, src) &&
        source_gradient->output.span == elements && !source_gradient->padding.values) {
        source_gradient->gives_terms = source_gradient->program.stores_terms = true;
        source_gradient->tile_element_size = element_size(src->type);
        kernel_add_stage(k, (stage){run_with_terms, source_gradient, elements, MAP_BLOCK, ON_TEAM});
        return true;
    }
    map_plan *plan = begin_output(k, RB_DIFF_SRC1);
    if (!plan) {
        return false;
    }
    map_argument(plan, STEP_LOAD, RB_DIFF_DST);
    map_argument(plan, STEP_TIMES_UNLESS_POSITIVE, RB_SRC);
    if (!map_end(plan, gradient, &k->buffers[RB_DIFF_SRC1])) {
        return false;
    }
    if (has_same_layout(gradient, src)) {
        plan->streams = source_gradient->streams && plan->output.feed == FEED_DIRECT;
        map_add_joint_stage(source_gradient, plan);
    } else {
        map_add_stage(source_gradient, ON_TEAM);
        map_add_stage(plan, ON_TEAM);
    }
    return true;
}

static bool plan_prelu_backward(kernel *k) {
    const rb_tensor *tensors = k->problem->tensors;
    map_plan *plan = begin_output(k, RB_DIFF_SRC);
    if (!plan) {
        return false;
    }
    map_argument(plan, STEP_LOAD, RB_DIFF_DST);
    map_argument(plan, STEP_HOLD, RB_SRC);
    map_argument(plan, STEP_PRELU_GRADIENT, RB_SRC1);
    const bool shares =
        rb_tensor_elements(&tensors[RB_SRC1]) < rb_tensor_elements(&tensors[RB_SRC]);
    plan->gives_terms = shares && has_slope_terms(k->problem);
    plan->tile_element_size = 4;
    plan->program.has_integer_terms = is_integer_problem(k->problem);
    if (!map_end(plan, &tensors[RB_DIFF_SRC], &k->buffers[RB_DIFF_SRC])) {
        return false;
    }
    name_map(plan);
    /* The weights' gradient adds about half, or far more where its products are wide. */
    const double added = !has_slope_terms(k->problem) ? 0 : needs_doubles(k->problem) ? 3 : .5;
    map_tune(plan, &tensors[RB_DIFF_SRC], added * map_cycles(plan));
    return shares ? plan_shared_slopes(k, plan) : plan_own_slopes(k, plan);
}

bool plan_prelu(kernel *k) {
    if (k->problem->dir == RB_BACKWARD) {
        return plan_prelu_backward(k);
    }
    map_plan *plan = begin_output(k, RB_DST);
    if (!plan) {
        return false;
    }
    map_argument(plan, STEP_LOAD, RB_SRC);
    map_argument(plan, STEP_PRELU, RB_SRC1);
    return map_end_as_kernel(plan, RB_DST);
}

bool plan_eltwise(kernel *k) {
    map_plan *plan = begin_output(k, RB_DST);
    if (!plan) {
        return false;
    }
    map_argument(plan, STEP_LOAD, RB_SRC);
    if (!(plan->engine == ENGINE_EXACT && k->problem->alg == RB_ROUND)) {
        map_function(plan, (int)k->problem->alg, k->problem->alpha, k->problem->beta);
    }
    return map_end_as_kernel(plan, RB_DST);
}
