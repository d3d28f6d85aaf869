/* Element-wise functions as XNNPACK's unary_elementwise_nc. */
#include "plan.h"

#include <math.h>

bool is_bound(const rb_post_op *function) {
    return function->alg == RB_CLIP || (function->alg == RB_RELU && function->alpha == 0);
}

bounds bounds_of(const rb_post_op *function) {
    return function->alg == RB_CLIP ? (bounds){function->alpha, function->beta}
                                    : (bounds){0, INFINITY};
}

static enum xnn_unary_operator operator_of(const rb_post_op *function) {
    switch (function->alg) {
    case RB_RELU:
        return function->alpha == 0 ? xnn_unary_clamp : xnn_unary_leaky_relu;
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
        return function->alpha == 1.0F / 6 && function->beta == 0.5F ? xnn_unary_hardswish
                                                                     : xnn_unary_invalid;
    default:
        return xnn_unary_invalid;
    }
}

bool has_function(const rb_post_op *function) {
    return operator_of(function) != xnn_unary_invalid;
}

static union xnn_unary_params parameters_of(const rb_post_op *function) {
    const bounds range = bounds_of(function);
    return is_bound(function) ? (union xnn_unary_params){.clamp = {range.low, range.high}}
                              : (union xnn_unary_params){.leaky_relu = {function->alpha}};
}

void add_function_step(way *draft, const rb_problem *problem, const slice *part,
                       const rb_post_op *function, rb_arg input) {
    const rb_tensor *dst = &problem->tensors[RB_DST];
    const enum xnn_datatype type = datatype_of(dst->type);
    const union xnn_unary_params parameters = parameters_of(function);
    struct xnn_quantization_params from = {0, 1};
    struct xnn_quantization_params to = {0, 1};
    if (input != RB_DST) {
        from = quantization_of(&problem->tensors[input]);
        to = quantization_of(dst);
    }
    step made = {.kind = STEP_UNARY,
                 .inputs = {slice_place(part, problem, input)},
                 .output = slice_place(part, problem, RB_DST)};
    enum xnn_status status = xnn_create_unary_elementwise_nc(
        operator_of(function), type, type, &parameters, nullptr, &from, &to, 0, &made.handle);
    if (status == xnn_status_success) {
        size_t shape[RB_MAX_RANK + RB_MAX_BLOCKS];
        const size_t count = slice_shape(part, RB_DST, shape);
        status = xnn_reshape_unary_elementwise_nc(made.handle, 1, count, count, count, part->pool);
    }
    add_step(draft, made, status);
}
