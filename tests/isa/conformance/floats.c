/* Floating-point operations, on every pair of the values at which instruction sets part ways. */
#include "conformance.h"
#include "simd/simd.h"

static const float magnitudes[] = {
    0,       0x1p-149F,      0x1p-126F,       0x1.fffffep-2F, 0.5F,     1,
    1.5F,    2.5F,           0x1.fffffep22F,  0x1p23F,        3e9F,     0x1.000002p23F,
    0x1p31F, 0x1.fffffep30F, 0x1.fffffep127F, 255.5F,         INFINITY, NAN};
enum { VALUES = 2 * (COUNT_OF(magnitudes) + 1) };

/* Each magnitude, and a signalling NaN, with either sign. */
static float value_at(int index) {
    const int which = index % VALUES / 2;
    const float magnitude =
        which < COUNT_OF(magnitudes) ? magnitudes[which] : float_of_bits(0x7f800001);
    return index % 2 ? -magnitude : magnitude;
}

static vf values_from(int first) {
    vf values = {};
    for (int lane = 0; lane < LANES; lane++) {
        values[lane] = value_at(first + lane);
    }
    return values;
}

/* Zeros of either sign are equal here, as the contract leaves that sign open. */
static bool equal(float a, float b) {
    return isnan(a) ? isnan(b) : a == b;
}

static bool is_set(vmask mask, int lane) {
    return vi_select(mask, vi_splat(-1), vi_splat(0))[lane] == -1;
}

#define HOLDS(condition) require(condition, "%s fails for %a and %a", #condition, x, y)

static void check_comparisons(vf a, vf b, int lane) {
    const float x = a[lane], y = b[lane];
    HOLDS(is_set(vf_lt(a, b), lane) == (x < y));
    HOLDS(is_set(vf_le(a, b), lane) == (x <= y));
    HOLDS(is_set(vf_eq(a, b), lane) == (x == y));
    HOLDS(is_set(vmask_unless(vf_le(a, b), vf_eq(a, b)), lane) == (x < y));
    HOLDS(!is_set(vmask_unless(vf_lt(a, b), vf_le(a, b)), lane));
    HOLDS(vmask_any(vmask_unless(vi_eq(vi_lane_numbers(), vi_splat(lane)), vf_lt(a, b))) !=
          (x < y));
    HOLDS(same_float(vf_select(vf_lt(a, b), a, b)[lane], x < y ? x : y));
}

static void check_extremes(vf a, vf b, int lane) {
    const float x = a[lane], y = b[lane];
    const bool has_nan = isnan(x) || isnan(y);
    HOLDS(equal(vf_max(a, b)[lane], has_nan ? NAN : x < y ? y : x));
#if SIMD_TWO_PIECES
    const vf one = vf_splat(1);
    const float most = vf_max(vf_max(a, b), one)[lane];
    HOLDS(equal(vf_max_of_three(one, a, b)[lane], most));
    HOLDS(equal(vf_max_of_three(a, b, one)[lane], most));
    HOLDS(equal(vf_max_of_three(b, one, a)[lane], most));
#endif
    HOLDS(has_nan || equal(vf_larger(a, b)[lane], x < y ? y : x));
    HOLDS(equal(vf_min(a, b)[lane], has_nan ? NAN : x < y ? x : y));
    if (!isnan(y)) {
        const float low = y < 1 ? y : 1, high = y < 1 ? 1 : y;
        const float clamped = vf_clamp(a, vf_splat(low), vf_splat(high))[lane];
        HOLDS(equal(clamped, x < low ? low : x > high ? high : x));
        HOLDS(vf_clip(a, vf_splat(low), vf_splat(high))[lane] == (isnan(x) ? low : clamped));
    }
}

static void check_arithmetic(vf a, vf b, int lane) {
    const float x = a[lane], y = b[lane];
    const float sum = vf_fma(a, b, vf_splat(-1.5F))[lane];
    HOLDS(equal(sum, x * y - 1.5F) || equal(sum, (float)((double)x * y - 1.5)));
    HOLDS(equal(vf_leaky(a, b)[lane], x < 0 ? x * y : x));
    HOLDS(same_float(vf_splat(x)[lane], x));
    HOLDS(same_float(vf_abs(a)[lane], fabsf(x)));
    HOLDS(equal(vf_round(a)[lane], rintf(x)));
    HOLDS(!(x >= -0x1p31F && x < 0x1p31F) || vf_to_s32(a)[lane] == lrintf(x));
    HOLDS(vf_saturate_s32(a)[lane] ==
          (isnan(x) ? 0 : fmin(fmax(rint((double)x), INT32_MIN), INT32_MAX)));
}

static void check_doubles(float x, float y) {
    const vd a = vd_splat(x), b = vd_splat(y);
    const int last = DOUBLE_LANES - 1;
    HOLDS(vd_lt(a, b)[last] == -(x < y));
    HOLDS(vd_le(a, b)[last] == -(x <= y));
    HOLDS(vd_eq(a, b)[last] == -(x == y));
    HOLDS(equal((float)vd_leaky(a, b)[last], x < 0 ? x * y : x));
    if (!isnan(x) && !isnan(y)) {
        HOLDS(vd_max(a, b)[last] == (x < y ? y : x));
        HOLDS(vd_min(a, b)[last] == (x < y ? x : y));
    }
}

void check_floats() {
    for (int i = 0; i < VALUES; i++) {
        for (int j = 0; j < VALUES; j++) {
            for (int lane = 0; lane < LANES; lane++) {
                check_comparisons(values_from(i), values_from(j), lane);
                check_extremes(values_from(i), values_from(j), lane);
                check_arithmetic(values_from(i), values_from(j), lane);
            }
            check_doubles(value_at(i), value_at(j));
        }
    }
}
