/* Element-wise functions as oneDNN's eltwise primitive, and as a post-op of its binary. */
#include "plan.h"

/* The primitive has no scales, and its tuned code no post-ops. */
static void add_primitive(plan *owner) {
    const rb_problem *problem = owner->problem;
    recipe draft = recipe_start();
    add_buffer(&draft, DNNL_ARG_SRC, RB_SRC);
    add_buffer(&draft, DNNL_ARG_DST, RB_DST);
    if (recipe_finish(&draft, owner)) {
        dnnl_primitive_desc_t descriptor = nullptr;
        dnnl_eltwise_forward_primitive_desc_create(
            &descriptor, owner->engine, dnnl_forward_inference, algorithm_of(problem->alg),
            owner->layouts[RB_SRC], owner->layouts[RB_DST], problem->alpha, problem->beta,
            draft.attributes);
        add_ways(owner, "eltwise", descriptor, &draft);
    }
    recipe_free(&draft);
}

static void add_as_post_op(plan *owner) {
    recipe draft = start_against_zero();
    add_dequantization(&draft, &owner->problem->tensors[RB_SRC]);
    add_function(&draft, rb_eltwise_function(owner->problem));
    if (recipe_finish(&draft, owner)) {
        add_ways(owner, "post-op of binary", describe_against_zero(owner, RB_ADD, &draft), &draft);
    }
    recipe_free(&draft);
}

const char *plan_eltwise(plan *owner) {
    if (!is_quantized(&owner->problem->tensors[RB_SRC])) {
        add_primitive(owner);
    }
    add_as_post_op(owner);
    return nullptr;
}
