/* Post-ops and the clamp. XNNPACK stores the output between operators, which is harmless only for
 * f32, or where what follows is a clamp: that commutes with rounding. */
#include "plan.h"

#include <math.h>

static bool is_bound(const rb_post_op *post_op) {
    return post_op->alg == RB_CLIP || (post_op->alg == RB_RELU && post_op->alpha == 0);
}

/* How many post-ops come before the clamps that end the chain. */
static int leading_post_ops(const rb_problem *problem) {
    int count = problem->post_op_count;
    while (count > 0 && is_bound(&problem->post_ops[count - 1])) {
        count--;
    }
    return count;
}

bool tail_is_only_bounds(const rb_problem *problem) {
    return leading_post_ops(problem) == 0;
}

static bounds bounds_of(const rb_post_op *post_op) {
    return post_op->alg == RB_CLIP ? (bounds){post_op->alpha, post_op->beta}
                                   : (bounds){0, INFINITY};
}

static bounds then_clamp(bounds first, bounds second) {
    return (bounds){fminf(fmaxf(first.low, second.low), second.high),
                    fminf(fmaxf(first.high, second.low), second.high)};
}

static bounds range_of(rb_type type) {
    if (type == RB_S8) {
        return (bounds){INT8_MIN, INT8_MAX};
    }
    return type == RB_U8 ? (bounds){0, UINT8_MAX} : (bounds){-INFINITY, INFINITY};
}

bounds final_bounds(const rb_problem *problem) {
    const rb_tensor *dst = &problem->tensors[RB_DST];
    bounds range = {-INFINITY, INFINITY};
    for (int i = leading_post_ops(problem); i < problem->post_op_count; i++) {
        range = then_clamp(range, bounds_of(&problem->post_ops[i]));
    }
    if (rb_type_is_integer(dst->type)) {
        range.low = rintf(range.low / dst->scale) + (float)dst->zero_point;
        range.high = rintf(range.high / dst->scale) + (float)dst->zero_point;
    }
    if (problem->has_clamp) {
        range = then_clamp(range, (bounds){(float)problem->clamp_low, (float)problem->clamp_high});
    }
    return then_clamp(range, range_of(dst->type));
}

static enum xnn_unary_operator operator_of(const rb_post_op *post_op) {
    switch (post_op->alg) {
    case RB_RELU:
        return post_op->alpha == 0 ? xnn_unary_clamp : xnn_unary_leaky_relu;
    case RB_CLIP:
        return xnn_unary_clamp;
    case RB_ABS:
        return xnn_unary_abs;
    case RB_ROUND:
        return xnn_unary_bankers_rounding;
    case RB_LOGISTIC:
        return xnn_unary_sigmoid;
    case RB_EXP:
        return xnn_unary_exp;
    case RB_TANH:
        return xnn_unary_tanh;
    case RB_GELU_TANH:
        return xnn_unary_approxgelu;
    case RB_GELU_ERF:
        return xnn_unary_gelu;
    case RB_HARDSWISH:
        return post_op->alpha == 1.0F / 6 && post_op->beta == 0.5F ? xnn_unary_hardswish
                                                                   : xnn_unary_invalid;
    default:
        return xnn_unary_invalid;
    }
}

const char *tail_obstacle(const rb_problem *problem) {
    const rb_type type = problem->tensors[RB_DST].type;
    if (type == RB_S32 && (problem->post_op_count > 0 || problem->has_clamp)) {
        return "XNNPACK's clamp takes f32 bounds, which cannot hold every s32";
    }
    if (type != RB_F32 && !tail_is_only_bounds(problem)) {
        return "XNNPACK would round to the output's type before each post-op";
    }
    for (int i = 0; i < problem->post_op_count; i++) {
        const rb_post_op *post_op = &problem->post_ops[i];
        const bool is_arithmetic = post_op->alg >= RB_ADD && post_op->alg <= RB_MAX;
        if (!is_arithmetic && operator_of(post_op) == xnn_unary_invalid) {
            return "XNNPACK has no operator for one of the post-ops";
        }
    }
    return NULL;
}

/* It works on stored values, so its scale is 1. */
static void add_unary_step(way *draft, const rb_problem *problem, const slice *part,
                           enum xnn_unary_operator kind, union xnn_unary_params parameters) {
    const enum xnn_datatype type = datatype_of(problem->tensors[RB_DST].type);
    const struct xnn_quantization_params unscaled = {0, 1};
    const place output = slice_place(part, problem, RB_DST);
    step made = {.kind = STEP_UNARY, .inputs = {output}, .output = output};
    enum xnn_status status = xnn_create_unary_elementwise_nc(kind, type, type, &parameters, NULL,
                                                             &unscaled, &unscaled, 0, &made.handle);
    if (status == xnn_status_success) {
        size_t shape[RB_MAX_RANK + RB_MAX_BLOCKS];
        const size_t count = slice_shape(part, RB_DST, shape);
        status = xnn_reshape_unary_elementwise_nc(made.handle, 1, count, count, count, part->pool);
    }
    add_step(draft, made, status);
}

static union xnn_unary_params clamp_parameters(bounds range) {
    return (union xnn_unary_params){.clamp = {range.low, range.high}};
}

void add_tail(way *draft, const rb_problem *problem, const slice *part, bool clamped) {
    for (int i = 0; i < leading_post_ops(problem); i++) {
        const rb_post_op *post_op = &problem->post_ops[i];
        if (rb_alg_is_binary(post_op->alg)) {
            add_binary_step(draft, problem, part, post_op->alg, RB_DST,
                            (rb_arg)(RB_POST_OPERAND + i));
        } else {
            add_unary_step(draft, problem, part, operator_of(post_op),
                           is_bound(post_op)
                               ? clamp_parameters(bounds_of(post_op))
                               : (union xnn_unary_params){.leaky_relu = {post_op->alpha}});
        }
    }
    const bounds range = final_bounds(problem);
    const bounds whole = range_of(problem->tensors[RB_DST].type);
    if (!clamped && (range.low > whole.low || range.high < whole.high)) {
        add_unary_step(draft, problem, part, xnn_unary_clamp, clamp_parameters(range));
    }
}
