/* The element-wise functions of post-ops, on f32. Where there are registers for it, each takes a
 * few vectors through one stage after another, which overlaps them better than a CPU does by
 * itself. */
#ifndef KERNELS_MAP_FUNCTIONS_H
#define KERNELS_MAP_FUNCTIONS_H

#include "map/gelu.h"
#include "map/run.h"
#include "simd/simd.h"

/* The most at once. With sixteen registers, more would leave none for the coefficients. */
enum { FUNCTION_VECTORS = SIMD_UNROLL == 8 ? 4 : 1 };

static constexpr double LN_2 = 0.693147180559945309;

/* Coefficients from the highest power down. */
INLINE void polynomial(const float coefficients[], int count, int vectors, const vf x[],
                       vf sums[]) {
    EACH_VECTOR(sums[i] = vf_splat(coefficients[0]))
    UNROLLED
    for (int power = 1; power < count; power++) {
        EACH_VECTOR(sums[i] = vf_fma(sums[i], x[i], vf_splat(coefficients[power])))
    }
}

/* 2^(n / LANES), for the n in the low bits of each lane. */
INLINE vf two_to_the(vi n) {
    static const float roots[16] = {1,
                                    0x1.0b5586p0F,
                                    0x1.172b84p0F,
                                    0x1.2387a6p0F,
                                    0x1.306fep0F,
                                    0x1.3dea64p0F,
                                    0x1.4bfdaep0F,
                                    0x1.5ab07ep0F,
                                    0x1.6a09e6p0F,
                                    0x1.7a1148p0F,
                                    0x1.8ace54p0F,
                                    0x1.9c4918p0F,
                                    0x1.ae89fap0F,
                                    0x1.c199bep0F,
                                    0x1.d5818ep0F,
                                    0x1.ea4afap0F};
#define ROOT(i) roots[(i) * (16 / LANES)]
    /* The whole part of n / LANES lands on the exponent. The table makes up for the rest. */
    const int shift = 23 - __builtin_ctz(LANES);
    const vi table = (vi)(vf){EACH_32(ROOT)} - (vi_lane_numbers() << shift);
    return (vf)((vu)vi_shuffle_wrapping(table, n) + ((vu)n << shift));
}

/* Replaces x with exp(sign * x) + addend, for a sign of 1 or -1. That is 2^(n / LANES) * exp(r)
 * with a small r, where minimax fits are good to 7 roundoffs. Results under 2^-126 flush. */
INLINE void exponential(float sign, float addend, int vectors, vf x[]) {
    const float fits[2][4] = {{.499999851F, 1.00005853F * sign, 1},
                              {.166572019F * sign, .500259221F, 1.00000083F * sign, 1}};
    const bool is_coarse = LANES < 16;
    const float zero = (float)(-127 * LN_2) * sign;
    const float infinite = (float)(128 * LN_2) * sign;
    const double step = LN_2 / LANES * sign;
    /* Without a fused product, the step comes in two parts, the first of which multiplies exactly.
     */
    const float first = SIMD_FMA ? (float)step : 0x1.63p-1F / LANES * sign;
    const vf ruler = vf_splat(0x1.8p23F); /* its last place is 1 */
    vf n[FUNCTION_VECTORS];
    vf fit[FUNCTION_VECTORS];
    EACH_VECTOR(x[i] = vf_clamp(x[i], vf_splat(sign > 0 ? zero : infinite),
                                vf_splat(sign > 0 ? infinite : zero)))
    EACH_VECTOR(n[i] = vf_fma(x[i], vf_splat((float)(1 / step)), ruler))
    EACH_VECTOR(x[i] = vf_fma(n[i] - ruler, vf_splat(-first), x[i]))
    if (!SIMD_FMA) {
        EACH_VECTOR(x[i] -= (n[i] - ruler) * (float)(step - first))
    }
    EACH_VECTOR(n[i] = two_to_the((vi)n[i]))
    polynomial(fits[is_coarse], 3 + is_coarse, vectors, x, fit);
    EACH_VECTOR(x[i] = addend == 0 ? fit[i] * n[i] : vf_fma(fit[i], n[i], vf_splat(addend)))
}

/* An odd function that levels off, as x P(x^2) / Q(x^2): a minimax fit, good to 8 roundoffs of its
 * level. At `end` it gives just that level, with or without fused products. */
typedef struct {
    float end;
    int terms;
    float numerator[6];
    float denominator[6];
} s_curve;

static const s_curve curve_of_tanh = {
    8.3125F,
    5,
    {1.4671159e-8F, 2.1512511e-5F, .0035489365F, .13425523F, .99999994F},
    {8.30064e-7F, 3.3738962e-4F, .026078597F, .46758842F, 1}};
/* The normal distribution, less a half. */
static const s_curve curve_of_erf = {
    5.3125F,
    6,
    {2.3715744e-8F, 6.3682382e-6F, 1.6226426e-4F, .0046389843F, .033148486F, .39894226F},
    {1.2267152e-6F, 7.185202e-5F, .0018473988F, .028255347F, .2497571F, 1}};

INLINE void follow_curve(const s_curve *curve, int vectors, const vf v[], vf results[]) {
    vf squares[FUNCTION_VECTORS];
    vf above[FUNCTION_VECTORS];
    vf below[FUNCTION_VECTORS];
    /* Given this constant, gcc would compare and blend in place of one maximum. */
    const vf start = (vf)vi_opaque((vi)vf_splat(-curve->end));
    EACH_VECTOR(results[i] = vf_clamp(v[i], start, vf_splat(curve->end)))
    EACH_VECTOR(squares[i] = results[i] * results[i])
    polynomial(curve->numerator, curve->terms, vectors, squares, above);
    polynomial(curve->denominator, curve->terms, vectors, squares, below);
    EACH_VECTOR(results[i] = results[i] * above[i] / below[i])
}

/* v times the logistic of v P(v^2). */
INLINE void gate_by_logistic(const float coefficients[], int count, int vectors, vf v[]) {
    vf squares[FUNCTION_VECTORS];
    vf gates[FUNCTION_VECTORS];
    EACH_VECTOR(squares[i] = v[i] * v[i])
    polynomial(coefficients, count, vectors, squares, gates);
    EACH_VECTOR(gates[i] *= v[i])
    exponential(-1, 1, vectors, gates);
    EACH_VECTOR(v[i] /= gates[i])
}

INLINE void gate_by_erf(int vectors, vf v[]) {
    vf gates[FUNCTION_VECTORS];
    follow_curve(&curve_of_erf, vectors, v, gates);
    EACH_VECTOR(v[i] *= gates[i] + .5F)
}

/* clang-format off */
#define EACH_SIMPLE_FUNCTION(X)                                                                    \
    X(RB_RELU) X(RB_LINEAR) X(RB_CLIP) X(RB_ABS) X(RB_ROUND) X(RB_HARDSWISH)                       \
    X(STEP_DIVIDE) X(CHAIN_CLAMP) X(CHAIN_ZERO_NANS)
#define EACH_TRANSCENDENTAL(X)                                                                     \
    X(RB_SWISH) X(RB_LOGISTIC) X(RB_EXP) X(RB_TANH) X(RB_GELU_TANH) X(RB_GELU_ERF)
/* clang-format on */

INLINE vf apply_simple(int alg, vf alpha, vf beta, vf v) {
    const vf zero = vf_splat(0);
    switch (alg) {
    case RB_RELU: /* a plain one is a clamp */
        return vf_leaky(v, alpha);
    case CHAIN_CLAMP:
        return vf_clamp(v, alpha, beta);
    case CHAIN_ZERO_NANS:
        return vf_select(vf_eq(v, v), v, zero);
    case RB_LINEAR:
        return vf_fma(v, alpha, beta);
    case RB_CLIP:
        return vf_clip(v, alpha, beta);
    case RB_ABS:
        return vf_abs(v);
    case RB_ROUND:
        return vf_round(v);
    case RB_HARDSWISH:
        return v * vf_clamp(vf_fma(v, alpha, beta), zero, vf_splat(1));
    default:
        return v / alpha;
    }
}

INLINE void apply_to_few(int alg, const map_step *step, int vectors, vf v[]) {
    /* (1 + tanh(u)) / 2 is the logistic of 2u. */
    static const float of_tanh[] = {.0713548163F, 1.59576912F};
    if (LANES == 16 && (alg == RB_GELU_TANH || alg == RB_GELU_ERF)) {
        EACH_VECTOR(v[i] = gelu_by_pieces(alg == RB_GELU_ERF ? tail_of_erf : tail_of_tanh, v[i]))
        return;
    }
    switch (alg) {
    case RB_EXP:
        exponential(1, 0, vectors, v);
        break;
    case RB_LOGISTIC:
        exponential(-1, 1, vectors, v);
        EACH_VECTOR(v[i] = 1.F / v[i])
        break;
    case RB_TANH:
        follow_curve(&curve_of_tanh, vectors, v, v);
        break;
    case RB_SWISH:
        gate_by_logistic(&step->alpha, 1, vectors, v);
        break;
    case RB_GELU_TANH:
        gate_by_logistic(of_tanh, 2, vectors, v);
        break;
    case RB_GELU_ERF:
        gate_by_erf(vectors, v);
        break;
    default:
        EACH_VECTOR(v[i] = apply_simple(alg, vf_splat(step->alpha), vf_splat(step->beta), v[i]))
    }
}

/* `vectors` is 1 or a multiple of FUNCTION_VECTORS. */
INLINE void apply_function(int alg, const map_step *step, int vectors, vf v[]) {
    UNROLLED
    for (int i = 0; i < vectors; i += FUNCTION_VECTORS) {
        apply_to_few(alg, step, vectors == 1 ? 1 : FUNCTION_VECTORS, v + i);
    }
}

#endif
