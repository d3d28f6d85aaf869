/* Pooling as oneDNN's pooling primitive, and global pooling as its reduction too. */
#include "plan.h"

typedef struct {
    dnnl_alg_kind_t algorithm;
    dnnl_dims_t strides;
    dnnl_dims_t kernel;
    dnnl_dims_t gaps; /* oneDNN counts dilation from 0 */
    dnnl_dims_t pad_begin;
    dnnl_dims_t pad_end;
} geometry;

static geometry geometry_of(const rb_problem *problem) {
    geometry shape = {.algorithm = dnnl_pooling_avg_exclude_padding};
    if (problem->alg == RB_MAX) {
        shape.algorithm = dnnl_pooling_max;
    } else if (problem->alg == RB_AVG_PAD && touches_padding(problem)) {
        shape.algorithm = dnnl_pooling_avg_include_padding;
    }
    for (int axis = 0; axis < problem->tensors[RB_SRC].rank - 2; axis++) {
        const rb_window *window = &problem->windows[axis];
        shape.strides[axis] = window->stride;
        shape.kernel[axis] = window->kernel;
        shape.gaps[axis] = window->dilation - 1;
        shape.pad_begin[axis] = window->pad_begin;
        shape.pad_end[axis] = window_overhang(problem, axis);
    }
    return shape;
}

static bool has_gaps(const rb_tensor *tensor) {
    return tensor->block_count == 0 &&
           rb_tensor_span(tensor) > (size_t)rb_tensor_elements(tensor) * rb_type_size(tensor->type);
}

static const char *obstacle(const rb_problem *problem, const geometry *shape) {
    /* oneDNN 3.13 accepts these, then corrupts the heap, which would spoil later rows too. */
    if (problem->dir == RB_BACKWARD && has_gaps(&problem->tensors[RB_DIFF_SRC])) {
        return "oneDNN's backward pooling needs a gradient without gaps";
    }
    if ((is_quantized(&problem->tensors[RB_SRC]) || is_quantized(&problem->tensors[RB_DST])) &&
        has_empty_window(problem)) {
        return "the post-ops that stand for scales would change the result of an empty window";
    }
    if (shape->algorithm != dnnl_pooling_avg_include_padding) {
        return nullptr;
    }
    if (problem->tensors[RB_SRC].zero_point != 0) {
        return "oneDNN pads with stored zeros, not with the zero point";
    }
    for (int axis = 0; axis < problem->tensors[RB_SRC].rank - 2; axis++) {
        if (shape->pad_end[axis] > 0 && shape->pad_end[axis] > problem->windows[axis].pad_end) {
            return "oneDNN would count the overhang of ceil mode as padding";
        }
    }
    return nullptr;
}

static dnnl_primitive_desc_t describe_forward(const plan *owner, const geometry *shape,
                                              const recipe *draft) {
    const bool infers = owner->problem->dir == RB_FORWARD;
    dnnl_primitive_desc_t descriptor = nullptr;
    dnnl_pooling_forward_primitive_desc_create(
        &descriptor, owner->engine, infers ? dnnl_forward_inference : dnnl_forward_training,
        shape->algorithm, owner->layouts[RB_SRC], owner->layouts[RB_DST], shape->strides,
        shape->kernel, shape->gaps, shape->pad_begin, shape->pad_end, draft->attributes);
    return descriptor;
}

static void add_reduction(plan *owner, const recipe *draft) {
    const dnnl_alg_kind_t algorithm =
        owner->problem->alg == RB_MAX ? dnnl_reduction_max : dnnl_reduction_mean;
    dnnl_primitive_desc_t descriptor = nullptr;
    dnnl_reduction_primitive_desc_create(&descriptor, owner->engine, algorithm,
                                         owner->layouts[RB_SRC], owner->layouts[RB_DST], 0, 0,
                                         draft->attributes);
    add_ways(owner, "reduction", descriptor, draft);
}

static void plan_forward(plan *owner, const geometry *shape) {
    const rb_problem *problem = owner->problem;
    recipe draft = recipe_start();
    add_buffer(&draft, DNNL_ARG_SRC, RB_SRC);
    add_buffer(&draft, DNNL_ARG_DST, RB_DST);
    add_dequantization(&draft, &problem->tensors[RB_SRC]);
    if (recipe_finish(&draft, owner)) {
        add_ways(owner, "pooling", describe_forward(owner, shape, &draft), &draft);
        const bool needs_workspace = problem->dir == RB_TRAIN && problem->alg == RB_MAX;
        if (problem->op == RB_GLOBAL_POOL && !needs_workspace) {
            add_reduction(owner, &draft);
        }
    }
    recipe_free(&draft);
}

static void add_backward(plan *owner, const geometry *shape, const_dnnl_primitive_desc_t forward) {
    recipe draft = recipe_start();
    add_buffer(&draft, DNNL_ARG_DIFF_DST, RB_DIFF_DST);
    add_buffer(&draft, DNNL_ARG_DIFF_SRC, RB_DIFF_SRC);
    dnnl_primitive_desc_t descriptor = nullptr;
    dnnl_pooling_backward_primitive_desc_create(
        &descriptor, owner->engine, shape->algorithm, owner->layouts[RB_DIFF_SRC],
        owner->layouts[RB_DIFF_DST], shape->strides, shape->kernel, shape->gaps, shape->pad_begin,
        shape->pad_end, forward, draft.attributes);
    add_ways(owner, "pooling", descriptor, &draft);
    recipe_free(&draft);
}

static void plan_backward(plan *owner, const geometry *shape) {
    recipe draft = recipe_start();
    add_buffer(&draft, DNNL_ARG_SRC, RB_SRC);
    dnnl_primitive_desc_t forward = describe_forward(owner, shape, &draft);
    if (forward != nullptr && (owner->problem->alg != RB_MAX ||
                               way_create(&owner->workspace_maker, owner, forward, &draft))) {
        add_backward(owner, shape, forward);
    }
    dnnl_primitive_desc_destroy(forward);
    recipe_free(&draft);
}

const char *plan_pool(plan *owner) {
    const geometry shape = geometry_of(owner->problem);
    const char *reason = obstacle(owner->problem, &shape);
    if (reason != nullptr) {
        return reason;
    }
    if (owner->problem->dir == RB_BACKWARD) {
        plan_backward(owner, &shape);
    } else {
        plan_forward(owner, &shape);
    }
    return nullptr;
}
