#include "core/types.h"

#include <float.h>
#include <math.h>

static const struct {
    double lowest;
    double highest;
    int fraction_bits;
    int least_exponent; /* of a normal number */
} ranges[RB_TYPE_COUNT] = {
    [RB_F32] = {-FLT_MAX, FLT_MAX, 23, -126},       [RB_F16] = {-65504, 65504, 10, -14},
    [RB_BF16] = {-0x1.fep127, 0x1.fep127, 7, -126}, [RB_S32] = {INT32_MIN, INT32_MAX, 0, 0},
    [RB_S8] = {INT8_MIN, INT8_MAX, 0, 0},           [RB_U8] = {0, UINT8_MAX, 0, 0},
    [RB_F8_E5M2] = {-57344, 57344, 2, -14},         [RB_F8_E4M3] = {-448, 448, 3, -6},
};

double type_lowest(rb_type type) {
    return ranges[type].lowest;
}

double type_highest(rb_type type) {
    return ranges[type].highest;
}

double type_round(rb_type type, double value) {
    if (!isfinite(value) || value == 0) {
        return value;
    }
    int step = 0;
    if (!rb_type_is_integer(type)) {
        const int least = ranges[type].least_exponent;
        step = (ilogb(value) > least ? ilogb(value) : least) - ranges[type].fraction_bits;
    }
    const double rounded = ldexp(nearbyint(ldexp(value, -step)), step);
    const bool fits = rounded >= type_lowest(type) && rounded <= type_highest(type);
    return fits ? rounded : copysign(INFINITY, value);
}

bool type_can_take(rb_type type, double value) {
    if (rb_type_is_integer(type)) {
        return isfinite(value) && type_round(type, value) == value;
    }
    if (isinf(value)) {
        return type != RB_F8_E4M3;
    }
    return !isinf(type_round(type, value));
}
