/* The approximations of map/functions.h, against libm, within the room that the reference gives. */
#include "map/functions.h"
#include "conformance.h"

#define ROUNDOFF 0x1p-24

static float apply_to(int alg, float x) {
    vf v = vf_splat(x);
    apply_function(alg, &(map_step){}, 1, &v);
    return v[LANES - 1];
}

static void require_near(int alg, float x, double exact, double room) {
    const float result = apply_to(alg, x);
    require(fabs(result - exact) <= room, "function %d gives %a for %a, not %a", alg, result, x,
            exact);
}

static void check_at(float x) {
    const double power = exp((double)x);
    const double logistic = 1 / (1 + 1 / power);
    if (fabs(log2(power)) <= 125) {
        require_near(RB_EXP, x, power, 16 * ROUNDOFF * power);
    } else {
        require(x > 0 ? apply_to(RB_EXP, x) >= 0x1p125F : apply_to(RB_EXP, x) <= 0x1p-125F,
                "exp does not saturate at %a", x);
    }
    require_near(RB_LOGISTIC, x, logistic, 20 * ROUNDOFF * logistic + 0x1p-125);
    require_near(RB_TANH, x, tanh((double)x), 8 * ROUNDOFF);
    const double of_tanh = (1 + tanh(sqrt(2 / acos(-1.)) * (x + .044715 * x * x * x))) / 2;
    const double of_erf = (1 + erf(x / sqrt(2.))) / 2;
    require_near(RB_GELU_TANH, x, x * of_tanh, (4 + 2 * of_tanh) * ROUNDOFF * fabsf(x));
    require_near(RB_GELU_ERF, x, x * of_erf, (4 + 2 * of_erf) * ROUNDOFF * fabsf(x));
}

void check_functions() {
    /* From 2^-12 to 2^8, and then in long steps to the largest float. */
    for (uint32_t bits = 0x39800000; bits < 0x7f800000;
         bits += bits < 0x43800000 ? 40009 : 4000037) {
        check_at(float_of_bits(bits));
        check_at(-float_of_bits(bits));
    }
    require(apply_to(RB_EXP, 0) == 1 && apply_to(RB_TANH, 0) == 0, "zero is not exact");
    require(apply_to(RB_EXP, INFINITY) == INFINITY && apply_to(RB_EXP, -INFINITY) == 0,
            "exp misses its limits");
    require(apply_to(RB_TANH, 20) == 1 && apply_to(RB_TANH, -INFINITY) == -1,
            "tanh misses its limits");
    for (int alg = RB_GELU_TANH; alg <= RB_GELU_ERF; alg++) {
        require(apply_to(alg, 1000) == 1000 && apply_to(alg, -1000) == 0,
                "gelu %d misses its limits", alg);
    }
}
