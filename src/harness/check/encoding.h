/* Between a tensor's memory and the doubles that the reference works on. */
#ifndef CHECK_ENCODING_H
#define CHECK_ENCODING_H

#include "ref/formats.h"

static inline uint32_t load_bits(const void *buffer, rb_type type, int64_t offset) {
    switch (rb_type_size(type)) {
    case 4:
        return ((const uint32_t *)buffer)[offset];
    case 2:
        return ((const uint16_t *)buffer)[offset];
    default:
        return ((const uint8_t *)buffer)[offset];
    }
}

static inline void store_bits(void *buffer, rb_type type, int64_t offset, uint32_t bits) {
    switch (rb_type_size(type)) {
    case 4:
        ((uint32_t *)buffer)[offset] = bits;
        break;
    case 2:
        ((uint16_t *)buffer)[offset] = (uint16_t)bits;
        break;
    default:
        ((uint8_t *)buffer)[offset] = (uint8_t)bits;
    }
}

static inline uint32_t sign_bit(rb_type type) {
    return 1U << (8 * rb_type_size(type) - 1);
}

/* Positive floats count up from zero in the order of their bits. A subnormal is lifted into the
 * first normal octave, whose spacing is the same. */
static inline uint32_t magnitude_bits(const ref_format *format, double magnitude) {
    const uint32_t is_subnormal = magnitude < format->min_normal;
    const double lifted = magnitude + is_subnormal * format->min_normal;
    const uint64_t above_zero = ref_double_bits(lifted) - ref_double_bits(format->min_normal / 2);
    return (uint32_t)(above_zero >> (52 - format->fraction_bits)) -
           (is_subnormal << format->fraction_bits);
}

/* The type must hold the value exactly. A NaN keeps its sign and the top of its payload. */
static inline uint32_t encoded(rb_type type, double value) {
    const ref_format *format = &ref_formats[type];
    if (rb_type_is_integer(type)) {
        return (uint32_t)(int32_t)value & (2 * sign_bit(type) - 1);
    }
    const uint32_t sign = (uint32_t)(ref_double_bits(value) >> 63) * sign_bit(type);
    if (isfinite(value)) {
        return sign | magnitude_bits(format, fabs(value));
    }
    const uint32_t past_highest = magnitude_bits(format, format->highest) + 1;
    const uint32_t payload =
        (uint32_t)(ref_double_bits(value) << 12 >> (64 - format->fraction_bits));
    return sign | past_highest | (isnan(value) && payload == 0 ? 1 : payload);
}

static inline double decoded(rb_type type, uint32_t bits) {
    const ref_format *format = &ref_formats[type];
    const uint32_t magnitude = bits & (sign_bit(type) - 1);
    if (rb_type_is_integer(type)) {
        return type == RB_U8 ? bits : (double)magnitude - (bits & sign_bit(type));
    }
    const uint32_t past_highest = magnitude_bits(format, format->highest) + 1;
    double value;
    if (magnitude >= past_highest) {
        value = magnitude == past_highest && type != RB_F8_E4M3 ? INFINITY : NAN;
    } else if (magnitude >> format->fraction_bits == 0) {
        value = magnitude * ref_spacing(type, 0);
    } else {
        value = ref_bits_double(((uint64_t)magnitude << (52 - format->fraction_bits)) +
                                ref_double_bits(format->min_normal / 2));
    }
    return ref_bits_double(ref_double_bits(value) | (uint64_t)(bits != magnitude) << 63);
}

#endif
