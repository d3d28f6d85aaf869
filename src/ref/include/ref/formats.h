/* The values that each element type holds, and rounding to them. A double holds them all. */
#ifndef REF_FORMATS_H
#define REF_FORMATS_H

#include <ridgebench/tensor.h>

#include <math.h>
#include <string.h>

typedef struct {
    double lowest; /* finite */
    double highest;
    double min_normal; /* 0 for integers */
    int fraction_bits;
} ref_format;

extern const ref_format ref_formats[RB_TYPE_COUNT];

static inline uint64_t ref_double_bits(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double ref_bits_double(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* fmin and fmax without the library call. Given a NaN, they return `b`. */
static inline double ref_min(double a, double b) {
    return a < b ? a : b;
}

static inline double ref_max(double a, double b) {
    return a > b ? a : b;
}

/* NaN stays NaN. */
static inline double ref_clamp(double value, double low, double high) {
    return ref_min(high, ref_max(low, value));
}

static inline double ref_power_of_two(int exponent) {
    return ref_bits_double((uint64_t)(exponent + 1023) << 52);
}

/* The distance from a finite value to the type's next one away from zero. */
static inline double ref_spacing(rb_type type, double value) {
    const ref_format *format = &ref_formats[type];
    if (rb_type_is_integer(type)) {
        return 1;
    }
    const uint64_t bits = ref_double_bits(ref_max(fabs(value), format->min_normal));
    return ref_power_of_two((int)(bits >> 52) - 1023 - format->fraction_bits);
}

/* To nearest, ties to even. Integers saturate. Floats overflow to infinity, even f8_e4m3, which
 * has none. NaN stays NaN. */
static inline double ref_round(rb_type type, double value) {
    const ref_format *format = &ref_formats[type];
    /* Adding a number whose own spacing is the type's leaves the rounding to the hardware. */
    const double shift = 0x1.8p52;
    if (rb_type_is_integer(type)) {
        return ref_clamp(value, format->lowest, format->highest) + shift - shift;
    }
    if (!(fabs(value) < 2 * format->highest)) {
        return isnan(value) ? value : copysign(INFINITY, value);
    }
    const double shifter = shift * ref_spacing(type, value);
    const double magnitude = fabs(value) + shifter - shifter;
    return copysign(magnitude > format->highest ? INFINITY : magnitude, value);
}

/* The value that a tensor of this type holds once `value` is stored in it. */
static inline double ref_convert(rb_type type, double value) {
    const double rounded = ref_round(type, value);
    if (isfinite(rounded)) {
        return rounded;
    }
    if (rb_type_is_integer(type)) {
        return 0;
    }
    return type == RB_F8_E4M3 ? copysign(NAN, rounded) : rounded;
}

#endif
