/* The values at which kernels go wrong, mixed into typical data. */
#include "check/data.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Ties, and the ends of the narrower types that a value may be stored as. */
static const double landmarks[] = {0.5,
                                   1,
                                   1.5,
                                   2.5,
                                   126.5,
                                   127.5,
                                   128.5,
                                   254.5,
                                   255.5,
                                   256,
                                   464,
                                   465,
                                   61440,
                                   65519,
                                   65520,
                                   3e9,
                                   0x1p31,
                                   0x1p24 + 1,
                                   0x1p23 + 1,
                                   0x1p-25,
                                   1 + 0x1p-3,
                                   1 + 0x1p-4,
                                   1 + 0x1p-8,
                                   1 + 0x1p-11,
                                   1 + 0x3p-8,
                                   1 + 0x3p-11,
                                   1 + 0x1p-3 + 0x1p-20,
                                   1 + 0x1p-4 + 0x1p-20,
                                   0.5 - 0x1p-25};

/* Quiet, with every payload bit, and with only the lowest: careless rounding turns the last two
 * into zero and infinity. */
static const uint64_t nan_bits[] = {0x7FF8000000000000U, 0x7FFFFFFFFFFFFFFFU, 0x7FF0000000000001U};

static double special_float(rb_type type, uint64_t random) {
    const ref_format *format = &ref_formats[type];
    const double tiniest = ref_spacing(type, 0);
    const double magnitudes[] = {0,
                                 INFINITY,
                                 format->highest,
                                 format->highest * (0.5 + unit_fraction(random) / 2),
                                 format->min_normal,
                                 format->min_normal * unit_fraction(random),
                                 tiniest,
                                 128 * unit_fraction(random), /* to past the ends of exp's range */
                                 landmarks[(random >> 32) % COUNT_OF(landmarks)]};
    const uint64_t sign = random << 63;
    const unsigned choice = (random >> 8 & 0xFFFF) % (COUNT_OF(magnitudes) + 3);
    if (choice == COUNT_OF(magnitudes)) {
        return ref_bits_double(sign | nan_bits[(random >> 32) % COUNT_OF(nan_bits)]);
    }
    const double magnitude =
        magnitudes[choice < COUNT_OF(magnitudes) ? choice : COUNT_OF(magnitudes) - 1];
    return ref_convert(type, sign ? -magnitude : magnitude);
}

static double special_integer(const rb_tensor *tensor, uint64_t random) {
    const ref_format *format = &ref_formats[tensor->type];
    const double sign = random & 1 ? -1 : 1;
    const double values[] = {format->lowest,
                             format->lowest + 1,
                             format->highest,
                             format->highest - 1,
                             tensor->zero_point,
                             tensor->zero_point + sign,
                             sign * landmarks[(random >> 32) % COUNT_OF(landmarks)],
                             format->lowest +
                                 unit_fraction(random) * (format->highest - format->lowest)};
    return ref_round(tensor->type, values[(random >> 8) % COUNT_OF(values)]);
}

/* Faults that show only when a whole window is alike. */
static double uniform_plane_value(const tensor_data *data, uint64_t plane_kind, uint64_t random) {
    const rb_type type = data->tensor->type;
    const ref_format *format = &ref_formats[type];
    const double sign = random & 1 ? -1 : 1;
    const double values[] = {type == RB_F8_E4M3 ? format->lowest : -INFINITY, format->highest,
                             sign * 0.0, sign * format->min_normal * unit_fraction(random)};
    return ref_round(type, values[plane_kind % COUNT_OF(values)]);
}

void mix_in_edge_values(const tensor_data *data, int64_t first, int64_t step, int64_t count,
                        double *values) {
    const rb_type type = data->tensor->type;
    for (int64_t i = 0, index = first; i < count; i++, index += step) {
        const uint64_t chance = scrambled(data->key + 2, (uint64_t)index);
        const uint64_t plane = data->plane_size > 0 ? (uint64_t)(index / data->plane_size) : 0;
        if (plane % 5 == 2) {
            values[i] = uniform_plane_value(data, data->key % 4 + plane / 5, scrambled(chance, 1));
        } else if (unit_fraction(chance) < data->special_rate) {
            values[i] = rb_type_is_integer(type)
                            ? special_integer(data->tensor, scrambled(chance, 1))
                            : special_float(type, scrambled(chance, 1));
        }
    }
}
