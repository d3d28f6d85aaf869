/* Sources for pooling. Noise alone would not do: the maximum of many 8-bit values is always the
 * type's highest, and one tap more or less vanishes in the rounding of a large average. */
#include "check/data.h"

/* A plane is tiled with cells, each of which holds one window and is shaped for it. */
typedef struct {
    int64_t number;
    int64_t tap; /* in D, H, W order; -1 for an element that is under none */
    int64_t taps;
} cell_place;

static cell_place place_of(const tensor_data *data, int64_t index) {
    const rb_problem *problem = data->problem;
    const int64_t plane = index / data->plane_size;
    if (problem->op == RB_GLOBAL_POOL) {
        return (cell_place){plane, index - plane * data->plane_size, data->plane_size};
    }
    cell_place place = {.taps = 1};
    int64_t cells = 1;
    bool under_tap = true;
    for (int axis = data->tensor->rank - 1; axis >= 2; axis--) {
        const rb_window *window = &problem->windows[axis - 2];
        const int64_t size = data->tensor->dims[axis];
        const int64_t reach = (window->kernel - 1) * window->dilation;
        const int64_t period = (reach / window->stride + 1) * window->stride;
        const int64_t cell = (index % size + window->pad_begin) / period;
        const int64_t start = cell * period - window->pad_begin;
        const int64_t first =
            start >= 0 ? start : (start % window->dilation + window->dilation) % window->dilation;
        const int64_t last = start + reach < size ? start + reach : size - 1;
        const int64_t distance = index % size - first;
        under_tap &= distance >= 0 && first + distance <= last && distance % window->dilation == 0;
        place.tap += distance / window->dilation * place.taps;
        place.taps *= last < first ? 1 : (last - first) / window->dilation + 1;
        place.number += (cell - window->pad_begin / period) * cells;
        cells *= (size - 1 + window->pad_begin) / period - window->pad_begin / period + 1;
        index /= size;
    }
    place.number += plane * cells;
    place.tap = under_tap ? place.tap : -1;
    return place;
}

/* The ends of the values used, in stored units. */
static double lowest_used(const tensor_data *data) {
    const rb_tensor *tensor = data->tensor;
    if (rb_type_is_integer(tensor->type) && tensor->type != RB_S32) {
        return ref_formats[tensor->type].lowest;
    }
    return tensor->zero_point - ref_power_of_two(data->least_octave + data->octaves);
}

static double highest_used(const tensor_data *data) {
    const rb_tensor *tensor = data->tensor;
    if (rb_type_is_integer(tensor->type) && tensor->type != RB_S32) {
        return ref_formats[tensor->type].highest;
    }
    return tensor->zero_point + ref_power_of_two(data->least_octave + data->octaves);
}

/* The stored value that lies `fraction` of the way up. It is never subnormal. */
static double at_fraction(const tensor_data *data, double fraction) {
    const rb_type type = data->tensor->type;
    const double lowest = lowest_used(data);
    const double value = ref_round(type, lowest + fraction * (highest_used(data) - lowest));
    return fabs(value) < ref_formats[type].min_normal ? 0 : value;
}

/* Half the planes use the whole range. The others keep to its lower or upper half, where a wrong
 * starting value, sign extension or a narrow sum shows. */
static double plane_value(const tensor_data *data, int64_t index, uint64_t random) {
    static const struct {
        double start;
        double width;
    } ranges[] = {{0, 1}, {0, 0.49}, {0, 1}, {0.51, 0.49}};
    const int64_t kind = index / data->plane_size % 4;
    return at_fraction(data, ranges[kind].start + ranges[kind].width * unit_fraction(random));
}

/* Every third peak is on one of the taps at either end, which loops get wrong most often. The
 * golden ratio spreads the others evenly. */
static int64_t peak_tap(const tensor_data *data, const cell_place *place) {
    if (place->number % 3 == 0) {
        const int64_t turn = place->number / 3;
        const int64_t from_end = turn / 2 % place->taps;
        return turn % 2 ? from_end : place->taps - 1 - from_end;
    }
    const uint64_t turns = data->key + (uint64_t)place->number * 0x9E3779B97F4A7C15U;
    return (int64_t)(unit_fraction(turns) * (double)place->taps);
}

static double peak_value(const tensor_data *data, int64_t index, uint64_t random) {
    const cell_place place = place_of(data, index);
    const double peak = 0.25 + 0.75 * unit_fraction(scrambled(~data->key, (uint64_t)place.number));
    const bool is_peak = place.tap == peak_tap(data, &place);
    return at_fraction(data, is_peak ? peak : (peak - 0.125) * unit_fraction(random));
}

/* The sum, in stored units, that puts a cell's average just to one side of a step of an integer
 * output, or on the tie itself where the arithmetic is exact. */
static double sum_near_step(const tensor_data *data, double level, double taps, uint64_t random) {
    const rb_tensor *src = data->tensor;
    const double ratio = (double)data->problem->tensors[RB_DST].scale / src->scale;
    const double step = (floor((level - src->zero_point) / ratio) + 0.5) * ratio + src->zero_point;
    const double sum = fabs(step - level) <= 8 ? step * taps : level * taps;
    if (ratio == 1) {
        return sum + (double)(random % 3) - 1;
    }
    return sum + (random & 1 ? 1 : -1) * (1 + 0x1p-19 * fabs(sum));
}

/* In units of `grid`; 1 at most for the largest windows, so that the cell's sum stays exact. */
static double noise_term(const tensor_data *data, const cell_place *place, int64_t tap,
                         double amplitude) {
    if (tap == 0 || tap == place->taps) {
        return -floor(amplitude);
    }
    const uint64_t random = scrambled(~data->key, (uint64_t)(place->number * place->taps + tap));
    const double limit = ref_min(amplitude, 0x1p23 / (double)place->taps);
    return (double)(int64_t)(unit_fraction(random) * limit);
}

/* A tap is its share of the chosen sum plus the difference of two noise terms, which cancel over
 * the cell. Float outputs show most near zero, so half their cells average to about that. */
static double knife_edge_value(const tensor_data *data, int64_t index, uint64_t random) {
    const rb_type type = data->tensor->type;
    const cell_place place = place_of(data, index);
    if (place.tap < 0) {
        return at_fraction(data, unit_fraction(random));
    }
    const double lowest = lowest_used(data);
    const double highest = highest_used(data);
    const double grid =
        rb_type_is_integer(type) ? 1 : ref_max(ref_spacing(type, highest / 2), highest * 0x1p-14);
    const double taps = (double)place.taps;
    const uint64_t cell_random = scrambled(data->key + 1, (uint64_t)place.number);
    double level = lowest + (0.125 + 0.75 * unit_fraction(cell_random)) * (highest - lowest);
    double sum = level * taps;
    if (rb_type_is_integer(data->problem->tensors[RB_DST].type)) {
        sum = sum_near_step(data, level, taps, cell_random);
    } else if (place.number % 2 == 0 && lowest < data->tensor->zero_point) {
        sum = data->tensor->zero_point * taps + highest * (unit_fraction(cell_random) - 0.5);
    }
    level = sum / taps;
    const double amplitude = ref_max(ref_min(level - lowest, highest - level) / grid / 2 - 1, 1);
    const double units = nearbyint(sum / grid);
    const double share = floor(units / taps);
    const double noise = noise_term(data, &place, place.tap + 1, amplitude) -
                         noise_term(data, &place, place.tap, amplitude);
    return ref_round(type, grid * (share + ((double)place.tap < units - share * taps) + noise));
}

double pooling_value(const tensor_data *data, int64_t index, uint64_t random) {
    if (data->pattern == PATTERN_PLANES) {
        return plane_value(data, index, random);
    }
    return data->pattern == PATTERN_PEAKS ? peak_value(data, index, random)
                                          : knife_edge_value(data, index, random);
}
