/* PReLU as oneDNN's PReLU primitive, and as a post-op of its binary. */
#include "plan.h"

static dnnl_primitive_desc_t describe_forward(const plan *owner, const recipe *draft) {
    const bool infers = owner->problem->dir == RB_FORWARD;
    dnnl_primitive_desc_t descriptor = NULL;
    dnnl_prelu_forward_primitive_desc_create(
        &descriptor, owner->engine, infers ? dnnl_forward_inference : dnnl_forward_training,
        owner->layouts[RB_SRC], owner->layouts[RB_SRC1], owner->layouts[RB_DST], draft->attributes);
    return descriptor;
}

static dnnl_primitive_desc_t describe_backward(const plan *owner, const recipe *draft) {
    dnnl_primitive_desc_t forward = describe_forward(owner, draft);
    dnnl_primitive_desc_t descriptor = NULL;
    if (forward != NULL) {
        dnnl_prelu_backward_primitive_desc_create(
            &descriptor, owner->engine, owner->layouts[RB_SRC], owner->layouts[RB_SRC1],
            owner->layouts[RB_DIFF_SRC], owner->layouts[RB_DIFF_SRC1], owner->layouts[RB_DIFF_DST],
            forward, draft->attributes);
    }
    dnnl_primitive_desc_destroy(forward);
    return descriptor;
}

static void add_primitive(plan *owner) {
    recipe draft = recipe_start();
    add_buffer(&draft, DNNL_ARG_SRC, RB_SRC);
    add_buffer(&draft, DNNL_ARG_WEIGHTS, RB_SRC1);
    if (owner->problem->dir == RB_BACKWARD) {
        add_buffer(&draft, DNNL_ARG_DIFF_DST, RB_DIFF_DST);
        add_buffer(&draft, DNNL_ARG_DIFF_SRC, RB_DIFF_SRC);
        add_buffer(&draft, DNNL_ARG_DIFF_WEIGHTS, RB_DIFF_SRC1);
        add_ways(owner, "prelu", describe_backward(owner, &draft), &draft);
    } else {
        add_buffer(&draft, DNNL_ARG_DST, RB_DST);
        add_ways(owner, "prelu", describe_forward(owner, &draft), &draft);
    }
    recipe_free(&draft);
}

/* The post-op has no descriptor for its weights, only a mask of the axes that vary. It serves for
 * dense f32 weights, one in all or one a channel; otherwise this is -1. */
static int weights_mask(const rb_tensor *weights) {
    const int64_t count = rb_tensor_elements(weights);
    if (weights->type != RB_F32 || rb_tensor_span(weights) != (size_t)count * sizeof(float)) {
        return -1;
    }
    if (count == 1) {
        return 0;
    }
    return weights->rank > 1 && weights->dims[1] == count ? 1 << 1 : -1;
}

/* Multiplies by one, so that the post-ops do all the work. */
static void add_binary(plan *owner, int mask) {
    recipe draft = recipe_start();
    add_buffer(&draft, DNNL_ARG_SRC_0, RB_SRC);
    add_constant(&draft, DNNL_ARG_SRC_1, 1);
    add_buffer(&draft, DNNL_ARG_DST, RB_DST);
    add_dequantization(&draft, &owner->problem->tensors[RB_SRC]);
    add_prelu(&draft, mask);
    if (recipe_finish(&draft, owner)) {
        dnnl_primitive_desc_t descriptor = NULL;
        dnnl_binary_primitive_desc_create(&descriptor, owner->engine, dnnl_binary_mul,
                                          owner->layouts[RB_SRC], owner->scalar,
                                          owner->layouts[RB_DST], draft.attributes);
        add_ways(owner, "binary+prelu", descriptor, &draft);
    }
    recipe_free(&draft);
}

const char *plan_prelu(plan *owner) {
    const rb_problem *problem = owner->problem;
    const rb_tensor *src = &problem->tensors[RB_SRC];
    const rb_tensor *weights = &problem->tensors[RB_SRC1];
    if (is_quantized(weights)) {
        return "oneDNN's PReLU has no scale or zero point for its weights";
    }
    const bool is_bare = problem->post_op_count == 0 && !problem->has_clamp &&
                         src->zero_point == 0 && same_quantization(src, &problem->tensors[RB_DST]);
    if (is_bare) {
        add_primitive(owner);
    }
    const int mask = weights_mask(weights);
    if (problem->dir != RB_BACKWARD && mask >= 0) {
        add_binary(owner, mask);
    }
    return is_bare || owner->way_count > 0 ? NULL
                                           : "oneDNN's PReLU has no scales, post-ops or clamp";
}
