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

/* exp(x) = 2^n * exp(r) with |r| <= ln(2) / 2, where Taylor's series is good to 1e-8. */
INLINE vf vf_exp(vf x) {
    static const float taylor[] = {1.F / 5040, 1.F / 720, 1.F / 120, 1.F / 24, 1.F / 6, .5F, 1, 1};
    x = vf_clamp(x, vf_splat(-105), vf_splat(89));
    const vf ruler = vf_splat(0x1.8p23F); /* its last place is 1 */
    const vf shifted = vf_fma(x, vf_splat(1.44269504F), ruler);
    const vf n = shifted - ruler;
    /* ln(2) in two parts, the first short enough that its product with n is exact. */
    const vf r = vf_fma(n, vf_splat(-1.42860682e-6F), vf_fma(n, vf_splat(-0x1.62e4p-1F), x));
    /* Two factors, so that the result can be subnormal or infinite. */
    const vu exponent = (vu)shifted - (vu)ruler;
    const vu half = (vu)((vi)exponent >> 1);
    return polynomial(r, taylor, 8) * (vf)((half + 127) << 23) *
           (vf)((exponent - half + 127) << 23);
}

INLINE vf with_sign_of(vf magnitude, vf sign) {
    return (vf)((vi)magnitude | ((vi)sign & INT32_MIN));
}

INLINE vf vf_tanh(vf x) {
    static const float taylor[] = {62.F / 2835, -17.F / 315, 2.F / 15, -1.F / 3, 1};
    const vf large = 1.F - 2.F / (vf_exp(vf_abs(x) * 2.F) + 1.F);
    return vf_select(vf_lt(vf_abs(x), vf_splat(.25F)), x * polynomial(x * x, taylor, 5),
                     with_sign_of(large, x));
}

/* Taylor's series near zero; elsewhere Abramowitz and Stegun's formula 7.1.26, good to 1.5e-7. */
INLINE vf vf_erf(vf x) {
    static const float taylor[] = {-1.F / 1320, 1.F / 216, -1.F / 42, .1F, -1.F / 3, 1};
    static const float fit[] = {1.061405429F, -1.453152027F, 1.421413741F, -.284496736F,
                                .254829592F};
    const vf t = 1.F / vf_fma(vf_abs(x), vf_splat(.3275911F), vf_splat(1));
    const vf large = 1.F - t * polynomial(t, fit, 5) * vf_exp(-(x * x));
    return vf_select(vf_lt(vf_abs(x), vf_splat(.5F)),
                     x * 1.12837917F * polynomial(x * x, taylor, 6), with_sign_of(large, x));
}

#define EACH_CHEAP_FUNCTION(X)                                                                     \
    X(RB_RELU) X(RB_LINEAR) X(RB_CLIP) X(RB_ABS) X(RB_ROUND) X(RB_HARDSWISH) X(STEP_DIVIDE)
#define EACH_COSTLY_FUNCTION(X)                                                                    \
    X(RB_SWISH) X(RB_LOGISTIC) X(RB_EXP) X(RB_TANH) X(RB_GELU_TANH) X(RB_GELU_ERF)

INLINE vf apply_function(int alg, const map_step *step, vf v) {
    const vf alpha = vf_splat(step->alpha);
    const vf beta = vf_splat(step->beta);
    const vf zero = vf_splat(0);
    switch (alg) {
    case RB_RELU:
        return vf_select(vf_lt(v, zero), step->alpha == 0 ? zero : v * alpha, v);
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
