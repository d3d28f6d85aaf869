/* PReLU as oneDNN's PReLU primitive, and as two passes of its binary. */
#include "plan.h"

static dnnl_primitive_desc_t describe_forward(const plan *owner, const recipe *draft) {
    const bool infers = owner->problem->dir == RB_FORWARD;
    dnnl_primitive_desc_t descriptor = nullptr;
    dnnl_prelu_forward_primitive_desc_create(
        &descriptor, owner->engine, infers ? dnnl_forward_inference : dnnl_forward_training,
        owner->layouts[RB_SRC], owner->layouts[RB_SRC1], owner->layouts[RB_DST], draft->attributes);
    return descriptor;
}

static void add_forward(plan *owner) {
    recipe draft = recipe_start();
    add_buffer(&draft, DNNL_ARG_SRC, RB_SRC);
    add_buffer(&draft, DNNL_ARG_WEIGHTS, RB_SRC1);
    add_buffer(&draft, DNNL_ARG_DST, RB_DST);
    add_ways(owner, "prelu", describe_forward(owner, &draft), &draft);
    recipe_free(&draft);
}

static void add_backward(plan *owner) {
    recipe draft = recipe_start();
    add_buffer(&draft, DNNL_ARG_SRC, RB_SRC);
    add_buffer(&draft, DNNL_ARG_WEIGHTS, RB_SRC1);
    add_buffer(&draft, DNNL_ARG_DIFF_DST, RB_DIFF_DST);
    add_buffer(&draft, DNNL_ARG_DIFF_SRC, RB_DIFF_SRC);
    add_buffer(&draft, DNNL_ARG_DIFF_WEIGHTS, RB_DIFF_SRC1);
    /* The backward descriptor points to this one for as long as it lives. */
    dnnl_primitive_desc_t forward = describe_forward(owner, &draft);
    dnnl_primitive_desc_t descriptor = nullptr;
    if (forward != nullptr) {
        dnnl_prelu_backward_primitive_desc_create(
            &descriptor, owner->engine, owner->layouts[RB_SRC], owner->layouts[RB_SRC1],
            owner->layouts[RB_DIFF_SRC], owner->layouts[RB_DIFF_SRC1], owner->layouts[RB_DIFF_DST],
            forward, draft.attributes);
    }
    add_ways(owner, "prelu", descriptor, &draft);
    dnnl_primitive_desc_destroy(forward);
    recipe_free(&draft);
}

static bool make_first_pass(plan *owner) {
    recipe draft = start_against_zero();
    dnnl_primitive_desc_t descriptor = describe_against_zero(owner, RB_MAX, &draft);
    const bool ok =
        descriptor != nullptr && way_create(&owner->first_pass, owner, descriptor, &draft);
    dnnl_primitive_desc_destroy(descriptor);
    recipe_free(&draft);
    return ok;
}

/* The first pass stores max(x, 0), and the second adds min(x, 0) * w to it. Unlike the primitive,
 * this takes post-ops. */
static void add_two_passes(plan *owner) {
    recipe draft = start_against_zero();
    add_binary_post_op(&draft, owner, RB_MUL, RB_SRC1);
    add_sum(&draft, &(rb_post_op){RB_SUM, 1, 0}, &owner->problem->tensors[RB_DST]);
    const int first = owner->way_count;
    if (recipe_finish(&draft, owner) && make_first_pass(owner)) {
        add_ways(owner, "two binaries", describe_against_zero(owner, RB_MIN, &draft), &draft);
    }
    for (int i = first; i < owner->way_count; i++) {
        owner->ways[i].follows_first_pass = true;
    }
    recipe_free(&draft);
}

/* With other weights, oneDNN 3.13's binary can pick the wrong element of a post-op's operand. That
 * must not fail a problem that its PReLU does right. */
static bool suits_a_post_op(const rb_tensor *weights, const rb_tensor *src) {
    const int64_t count = rb_tensor_elements(weights);
    const int64_t elements = rb_tensor_elements(src);
    return count == 1 || count == elements ||
           (count == weights->dims[1] && elements > count * src->dims[0]);
}

const char *plan_prelu(plan *owner) {
    const rb_problem *problem = owner->problem;
    const rb_tensor *src = &problem->tensors[RB_SRC];
    const rb_tensor *dst = &problem->tensors[RB_DST];
    if (is_quantized(&problem->tensors[RB_SRC1]) || is_quantized(src) || is_quantized(dst)) {
        return "oneDNN's PReLU has no scales or zero points";
    }
    if (problem->dir == RB_BACKWARD) {
        add_backward(owner);
        return nullptr;
    }
    const bool is_bare = problem->post_op_count == 0 && !problem->has_clamp;
    const bool has_two_passes = dst->access == RB_WRITE && !problem->inplace &&
                                dst->type == src->type &&
                                suits_a_post_op(&problem->tensors[RB_SRC1], src);
    if (is_bare) {
        add_forward(owner);
    }
    if (has_two_passes) {
        add_two_passes(owner);
    }
    return is_bare || has_two_passes ? nullptr : "oneDNN's PReLU has no post-ops or clamp";
}
