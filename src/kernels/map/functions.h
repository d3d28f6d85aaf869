/* The element-wise functions of post-ops, on f32. */
#ifndef KERNELS_MAP_FUNCTIONS_H
#define KERNELS_MAP_FUNCTIONS_H

#include "map/run.h"
#include "simd/simd.h"

/* Coefficients from the highest power down. */
INLINE vf polynomial(vf x, const float coefficients[], int count) {
    vf sum = vf_splat(coefficients[0]);
    UNROLLED
    for (int i = 1; i < count; i++) {
        sum = vf_fma(sum, x, vf_splat(coefficients[i]));
    }
    return sum;
}

/* The coefficients below are minimax fits. exp(x) = 2^n * exp(r) with |r| <= ln(2) / 2, where the
 * polynomial is good to 1e-7. Results under 2^-126.5 flush, and those over 2^127.5 overflow. */
INLINE vf vf_exp(vf x) {
    static const float fit[] = {.00829028338F, .0418981016F, .166676372F,
                                .499991477F,   .999999702F,  1};
    x = vf_clamp(x, vf_splat(-88), vf_splat(89));
    const vf ruler =
        vf_splat(0x1.8p23F + 127); /* its last place is 1; 127 is the exponent's bias */
    const vf shifted = vf_fma(x, vf_splat(1.44269504F), ruler);
    const vf n = shifted - ruler;
    /* ln(2) in two parts, the first short enough that its product with n is exact. */
    const vf r = vf_fma(n, vf_splat(-1.42860682e-6F), vf_fma(n, vf_splat(-0x1.62e4p-1F), x));
    return polynomial(r, fit, 6) * (vf)((vu)shifted << 23);
}

/* An odd function that is x P(x^2) / Q(x^2) up to `limit`, where it has all but reached 1. */
INLINE vf sigmoid(vf x, const float p[], const float q[], int count, float limit) {
    const vf one = vf_splat(1);
    const vf size = vf_abs(x);
    const vf ratio = size * polynomial(x * x, p, count) / polynomial(x * x, q, count);
    const vf held = vf_select(vf_le(vf_splat(limit), size), one, vf_min(ratio, one));
    return (vf)((vi)held | ((vi)x & INT32_MIN));
}

INLINE vf vf_tanh(vf x) {
    static const float p[] = {1.43330254e-8F, 2.12993855e-5F, .00353707862F, .134158596F, 1};
    static const float q[] = {8.17188891e-7F, .000335377263F, .0260344911F, .467491865F, 1};
    return sigmoid(x, p, q, 5, 8.5F);
}

INLINE vf vf_erf(vf x) {
    static const float p[] = {2.11250017e-6F, .000285283109F, .00365461898F,
                              .0524211228F,   .187441975F,    1.12837923F};
    static const float q[] = {3.8754788e-5F, .00114087749F, .0147465169F,
                              .112941988F,   .499449164F,   1};
    return sigmoid(x, p, q, 6, 3.85F);
}

/* clang-format off */
#define EACH_FUNCTION(X)                                                                           \
    X(RB_RELU) X(RB_LINEAR) X(RB_CLIP) X(RB_ABS) X(RB_ROUND) X(RB_HARDSWISH) X(RB_SWISH)           \
    X(RB_LOGISTIC) X(RB_EXP) X(RB_TANH) X(RB_GELU_TANH) X(RB_GELU_ERF)                             \
    X(STEP_DIVIDE) X(CHAIN_CLAMP)
/* clang-format on */

INLINE vf apply_function(int alg, const map_step *step, vf v) {
    const vf alpha = vf_splat(step->alpha);
    const vf beta = vf_splat(step->beta);
    const vf zero = vf_splat(0);
    switch (alg) {
    case RB_RELU: /* a plain one is a clamp */
        return vf_select(vf_lt(v, zero), v * alpha, v);
    case CHAIN_CLAMP:
        return vf_clamp(v, alpha, beta);
    case RB_LINEAR:
        return vf_fma(v, alpha, beta);
    case RB_CLIP:
        return vf_select(vf_eq(v, v), vf_clamp(v, alpha, beta), alpha);
    case RB_ABS:
        return vf_abs(v);
    case RB_ROUND:
        return vf_round(v);
    case RB_HARDSWISH:
        return v * vf_clamp(vf_fma(v, alpha, beta), zero, vf_splat(1));
    case RB_SWISH:
        return v / (1.F + vf_exp(-alpha * v));
    case RB_LOGISTIC:
        return 1.F / (1.F + vf_exp(-v));
    case RB_EXP:
        return vf_exp(v);
    case RB_TANH:
        return vf_tanh(v);
    case RB_GELU_TANH: /* (1 + tanh(u)) / 2 is the logistic of 2u */
        return v /
               (1.F + vf_exp(v * vf_fma(v * v, vf_splat(-.0713548163F), vf_splat(-1.59576912F))));
    case RB_GELU_ERF:
        return v * .5F * (1.F + vf_erf(v * .707106781F));
    default:
        return v / alpha;
    }
}

#endif
