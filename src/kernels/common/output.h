/* How values become a tensor's stored ones, once they have been divided by its scale. */
#ifndef KERNELS_OUTPUT_H
#define KERNELS_OUTPUT_H

#include "common/numbers.h"

typedef struct {
    rb_type type;
    int32_t zero_point;
    bool clamps; /* whether the bounds are tighter than the type's own */
    double low;  /* stored values; for an integer type, within its range */
    double high;
    float float_low; /* the same, less the zero point */
    float float_high;
} output_format;

/* Adds a clamp that acts after those that the format already has. */
static inline void output_clamp(output_format *format, double low, double high) {
    const double old_low = format->low;
    const double old_high = format->high;
    format->low = old_low < low ? low : old_low > high ? high : old_low;
    format->high = old_high < low ? low : old_high > high ? high : old_high;
    format->clamps |= format->low != old_low || format->high != old_high;
    format->float_low = (float)(format->low - format->zero_point);
    format->float_high = (float)(format->high - format->zero_point);
}

static inline output_format output_format_of(rb_type type, int32_t zero_point) {
    output_format format = {
        .type = type, .zero_point = zero_point, .low = -__builtin_inf(), .high = __builtin_inf()};
    if (rb_type_is_integer(type)) {
        output_clamp(&format, lowest_finite(type), highest_finite(type));
        format.clamps = false;
    } else {
        output_clamp(&format, format.low, format.high);
    }
    return format;
}

#endif
