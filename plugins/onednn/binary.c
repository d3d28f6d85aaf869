/* Binary operations as oneDNN's binary primitive. */
#include "plan.h"

/* select came with oneDNN 3.7. */
#define HAS_SELECT (DNNL_VERSION_MAJOR > 3 || DNNL_VERSION_MINOR >= 7)

/* The algorithm that gives the same result with its operands exchanged, if there is one. */
static const rb_alg mirrored[RB_ALG_COUNT] = {
    [RB_ADD] = RB_ADD, [RB_MUL] = RB_MUL, [RB_MIN] = RB_MIN, [RB_MAX] = RB_MAX, [RB_GE] = RB_LE,
    [RB_GT] = RB_LT,   [RB_LE] = RB_GE,   [RB_LT] = RB_GT,   [RB_EQ] = RB_EQ,   [RB_NE] = RB_NE,
};

/* oneDNN's sources have no zero points. False unless they come to one shift of the result. */
static bool fold_zero_points(const rb_problem *problem, double *shift) {
    const rb_tensor *a = &problem->tensors[RB_SRC];
    const rb_tensor *b = &problem->tensors[RB_SRC1];
    const double shift_a = -(double)a->scale * a->zero_point;
    const double shift_b = -(double)b->scale * b->zero_point;
    *shift = 0;
    switch (problem->alg) {
    case RB_ADD:
        *shift = shift_a + shift_b;
        return true;
    case RB_SUB:
        *shift = shift_a - shift_b;
        return true;
    case RB_MUL:
    case RB_DIV:
        return shift_a == 0 && shift_b == 0;
    case RB_MIN:
    case RB_MAX:
    case RB_SELECT:
        *shift = shift_a;
        return shift_a == shift_b;
    default:
        return shift_a == shift_b;
    }
}

static dnnl_primitive_desc_t describe(const plan *owner, rb_alg alg, rb_arg first, rb_arg second,
                                      recipe *draft) {
    dnnl_primitive_desc_t descriptor = nullptr;
    if (alg != RB_SELECT) {
        dnnl_binary_primitive_desc_create(&descriptor, owner->engine, algorithm_of(alg),
                                          owner->layouts[first], owner->layouts[second],
                                          owner->layouts[RB_DST], draft->attributes);
        return descriptor;
    }
#if HAS_SELECT
    add_buffer(draft, DNNL_ARG_SRC_2, RB_COND);
    dnnl_binary_primitive_desc_create_v2(
        &descriptor, owner->engine, dnnl_binary_select, owner->layouts[first],
        owner->layouts[second], owner->layouts[RB_COND], owner->layouts[RB_DST], draft->attributes);
#endif
    return descriptor;
}

static void add_binary(plan *owner, rb_alg alg, rb_arg first, rb_arg second, double shift) {
    recipe draft = recipe_start();
    add_buffer(&draft, DNNL_ARG_SRC_0, first);
    add_buffer(&draft, DNNL_ARG_SRC_1, second);
    add_buffer(&draft, DNNL_ARG_DST, RB_DST);
    add_scale(&draft, DNNL_ARG_SRC_0, owner->problem->tensors[first].scale);
    add_scale(&draft, DNNL_ARG_SRC_1, owner->problem->tensors[second].scale);
    add_linear(&draft, 1, shift);
    if (recipe_finish(&draft, owner)) {
        add_ways(owner, first == RB_SRC ? "binary" : "swapped binary",
                 describe(owner, alg, first, second, &draft), &draft);
    }
    recipe_free(&draft);
}

recipe start_against_zero() {
    recipe draft = recipe_start();
    add_buffer(&draft, DNNL_ARG_SRC_0, RB_SRC);
    add_constant(&draft, DNNL_ARG_SRC_1, 0);
    add_buffer(&draft, DNNL_ARG_DST, RB_DST);
    return draft;
}

dnnl_primitive_desc_t describe_against_zero(const plan *owner, rb_alg alg, const recipe *draft) {
    dnnl_primitive_desc_t descriptor = nullptr;
    dnnl_binary_primitive_desc_create(&descriptor, owner->engine, algorithm_of(alg),
                                      owner->layouts[RB_SRC], owner->scalar, owner->layouts[RB_DST],
                                      draft->attributes);
    return descriptor;
}

const char *plan_binary(plan *owner) {
    const rb_problem *problem = owner->problem;
    double shift = 0;
    if (!fold_zero_points(problem, &shift)) {
        return "oneDNN's binary has no zero points, and these do not fold into a post-op";
    }
    add_binary(owner, problem->alg, RB_SRC, RB_SRC1, shift);
    /* oneDNN's tuned code broadcasts the second operand only. */
    if (mirrored[problem->alg] != RB_NO_ALG && rb_tensor_elements(&problem->tensors[RB_SRC]) <
                                                   rb_tensor_elements(&problem->tensors[RB_SRC1])) {
        add_binary(owner, mirrored[problem->alg], RB_SRC1, RB_SRC, shift);
    }
    return nullptr;
}
