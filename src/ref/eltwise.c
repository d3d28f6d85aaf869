/* The element-wise functions, which serve the eltwise operator and post-ops. */
#include "operators.h"

#include <float.h>

/* What an f32 approximation may lose: exp relative to its result, tanh and erf absolutely. */
#define EXP_ERROR (16 * F32_ROUNDOFF)
#define SIGMOID_ERROR (8 * F32_ROUNDOFF)
/* exp may saturate beyond this, and flush below its reciprocal. */
static constexpr double EXP_LIMIT = 0x1p125;

enum { NARROW_ROUNDINGS = 8 };

static double function_error(const arithmetic *rules, double usual) {
    return rules->relaxations & RB_RELAX_FAST_FUNCTIONS ? 8 * usual : usual;
}

static interval through_rising(double (*function)(double), interval value) {
    if (only_nan(value)) {
        return value;
    }
    const double exact = function(value.exact);
    return (interval){exact, value.low == value.exact ? exact : function(value.low),
                      value.high == value.exact ? exact : function(value.high), value.may_be_nan};
}

static interval clipped(interval value, double low, double high) {
    if (value.may_be_nan) {
        value = including(value, -INFINITY);
    }
    return (interval){isnan(value.exact) ? low : ref_clamp(value.exact, low, high),
                      ref_clamp(value.low, low, high), ref_clamp(value.high, low, high), false};
}

static interval absolute(interval value) {
    if (only_nan(value)) {
        return value;
    }
    return (interval){fabs(value.exact), ref_max(0, ref_max(value.low, -value.high)),
                      largest_magnitude(value), value.may_be_nan};
}

static interval linear(arithmetic *rules, interval value, double alpha, double beta) {
    return combined(rules, RB_ADD, combined(rules, RB_MUL, value, point(alpha)), point(beta));
}

static interval exponential(arithmetic *rules, interval value) {
    interval result = widened(through_rising(exp, value), function_error(rules, EXP_ERROR), 0);
    if (only_nan(result)) {
        return result;
    }
    if (result.high > EXP_LIMIT) {
        result = including(including(result, EXP_LIMIT), INFINITY);
    }
    if (result.low < 1 / EXP_LIMIT) {
        result = including(including(result, 1 / EXP_LIMIT), 0);
    }
    return rounded(rules, result);
}

static double exact_logistic(double value) {
    return 1 / (1 + exp(-value));
}

static interval logistic(arithmetic *rules, interval value) {
    interval result = through_rising(exact_logistic, value);
    result = widened(result, function_error(rules, EXP_ERROR) + 4 * F32_ROUNDOFF, 1 / EXP_LIMIT);
    result.low = ref_max(result.low, 0);
    return rounded(rules, result);
}

/* For tanh and erf. */
static interval sigmoid(arithmetic *rules, double (*function)(double), interval value) {
    return rounded(
        rules, widened(through_rising(function, value), 0, function_error(rules, SIGMOID_ERROR)));
}

/* value * gate, where a kernel may divide instead, or take the factors in another order. */
static interval gated(arithmetic *rules, interval value, interval gate) {
    const interval product = combined(rules, RB_MUL, value, gate);
    return rounded(rules, widened(product, 2 * F32_ROUNDOFF, 2 * F32_TINIEST));
}

static double gelu_tanh_argument(double value) {
    return sqrt(2 / M_PI) * (value + 0.044715 * value * value * value);
}

static double gelu_erf_argument(double value) {
    return value * M_SQRT1_2;
}

static interval gelu(arithmetic *rules, interval value, double (*argument)(double),
                     double (*function)(double)) {
    const interval inner = widened(through_rising(argument, value), 8 * F32_ROUNDOFF, 0);
    const interval gate = linear(rules, sigmoid(rules, function, inner), 1, 1);
    return combined(rules, RB_MUL, gated(rules, value, gate), point(0.5));
}

static interval activated(arithmetic *rules, const rb_post_op *op, interval value) {
    switch (op->alg) {
    case RB_RELU:
        return op->alpha == 0 ? combined(rules, RB_MAX, value, point(0))
                              : leaky(rules, value, point(op->alpha));
    case RB_LINEAR:
        return linear(rules, value, op->alpha, op->beta);
    case RB_CLIP:
        return clipped(value, op->alpha, op->beta);
    case RB_ABS:
        return absolute(value);
    case RB_ROUND:
        return through_rising(
            nearbyint, widened(value, rules->relaxations & RB_RELAX_TIES ? DBL_EPSILON : 0, 0));
    case RB_SWISH:
        return gated(rules, value, logistic(rules, linear(rules, value, op->alpha, 0)));
    case RB_LOGISTIC:
        return logistic(rules, value);
    case RB_EXP:
        return exponential(rules, value);
    case RB_TANH:
        return sigmoid(rules, tanh, value);
    case RB_GELU_TANH:
        return gelu(rules, value, gelu_tanh_argument, tanh);
    case RB_GELU_ERF:
        return gelu(rules, value, gelu_erf_argument, erf);
    default: /* RB_HARDSWISH */
        return gated(rules, value, clipped(linear(rules, value, op->alpha, op->beta), 0, 1));
    }
}

FLATTENED void apply_function(arithmetic *rules, rb_post_op function, interval values[],
                              int count) {
    for (int i = 0; i < count; i++) {
        values[i] = activated(rules, &function, values[i]);
    }
}

/* With room for a kernel that works in the source's 16-bit type. gelu's last factor is a
 * difference, so its error goes by the input. */
static interval in_narrow_type(const rb_problem *problem, interval input, interval result) {
    const rb_type type = problem->tensors[RB_SRC].type;
    const double error = rb_type_size(type) == 2 ? NARROW_ROUNDINGS * ref_spacing(type, 1) / 2 : 0;
    const bool cancels = problem->alg == RB_GELU_TANH || problem->alg == RB_GELU_ERF;
    return cancels && isfinite(input.exact) ? widened(result, 0, error * fabs(input.exact))
                                            : widened(result, error, 0);
}

void eltwise_elements(reference *ref, rb_arg, const ref_batch *batch, interval values[]) {
    for (int i = 0; i < batch->count; i++) {
        values[i] = real_at(ref, RB_SRC, batch->at[i]);
    }
    apply_function(&ref->rules, rb_eltwise_function(ref->problem), values, batch->count);
    for (int i = 0; (ref->rules.relaxations & RB_RELAX_NARROW_FUNCTIONS) && i < batch->count; i++) {
        values[i] = in_narrow_type(ref->problem, real_at(ref, RB_SRC, batch->at[i]), values[i]);
    }
}
