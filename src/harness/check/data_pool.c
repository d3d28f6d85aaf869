/* Sources for pooling. Noise alone would not do: the maximum of many 8-bit values is always the
 * type's highest, and one tap more or less vanishes in the rounding of a large average. */
#include "check/data.h"

/* A plane is tiled with cells, each of which holds one window and is shaped for it. */
typedef struct {
    int64_t number;
    int64_t cells;
    int64_t tap; /* in D, H, W order; -1 for an element that is under none */
    int64_t taps;
    int64_t row_taps; /* along W */
} cell_place;

/* The same along one axis, where a window's taps on padding do not count. */
static cell_place place_along(const rb_window *window, int64_t size, int64_t at) {
    const int64_t dilation = window->dilation;
    const int64_t reach = (window->kernel - 1) * dilation;
    const int64_t period = (reach / window->stride + 1) * window->stride;
    const int64_t padding = window->pad_begin % period;
    const int64_t number = (at + padding) / period;
    const int64_t start = number * period - padding;
    const int64_t first = start >= 0 ? start : (start % dilation + dilation) % dilation;
    const int64_t last = start + reach < size ? start + reach : size - 1;
    const bool is_tap = at >= first && at <= last && (at - first) % dilation == 0;
    return (cell_place){.number = number,
                        .cells = (size - 1 + padding) / period + 1,
                        .tap = is_tap ? (at - first) / dilation : -1,
                        .taps = is_tap ? (last - first) / dilation + 1 : 1};
}

static cell_place place_of(const tensor_data *data, int64_t index) {
    const rb_tensor *src = data->tensor;
    const int64_t planes = src->dims[0] * src->dims[1];
    if (data->problem->op == RB_GLOBAL_POOL) {
        return (cell_place){index / data->plane_size, planes, index % data->plane_size,
                            data->plane_size, src->dims[src->rank - 1]};
    }
    cell_place place = {.cells = 1, .taps = 1, .row_taps = 1};
    for (int axis = src->rank - 1; axis >= 2; axis--) {
        const int64_t size = src->dims[axis];
        const cell_place along = place_along(&data->problem->windows[axis - 2], size, index % size);
        place.number += along.number * place.cells;
        place.cells *= along.cells;
        place.tap = place.tap < 0 || along.tap < 0 ? -1 : place.tap + along.tap * place.taps;
        place.taps *= along.taps;
        place.row_taps = axis == src->rank - 1 ? along.taps : place.row_taps;
        index /= size;
    }
    place.number += index * place.cells;
    place.cells *= planes;
    return place;
}

/* The stored value that lies `fraction` of the way up the range used. It is never subnormal. */
static inline double at_fraction(const tensor_data *data, double fraction) {
    const rb_type type = data->tensor->type;
    const double value = data->lowest + fraction * (data->highest - data->lowest);
    if (rb_type_is_integer(type)) {
        return ref_round(type, value);
    }
    const ref_format *format = &ref_formats[type];
    return fabs(value) < format->min_normal ? 0 : truncated(value, format->fraction_bits);
}

/* Half the planes use the whole range. The others keep to its lower or upper half, where a wrong
 * starting value, sign extension or a narrow sum shows. */
static inline double plane_value(const tensor_data *data, int64_t index, uint64_t random) {
    static const struct {
        double start;
        double width;
    } ranges[] = {{0, 1}, {0, 0.49}, {0, 1}, {0.51, 0.49}};
    const int64_t kind = index / data->plane_size % 4;
    return at_fraction(data, ranges[kind].start + ranges[kind].width * unit_fraction(random));
}

/* An eighth of the peaks are on the last tap, which loops miss most often. The rest visit as many
 * rows, columns and taps as they can, from the first. Multiplying by a prime shuffles the cells, so
 * that no run of channels keeps to one part. */
static int64_t peak_tap(const cell_place *place) {
    const int64_t turn = (int64_t)((uint64_t)place->number * 1000003 % (uint64_t)place->cells);
    const int64_t turns = place->cells * 7 / 8;
    if (turn >= turns) {
        return place->taps - 1;
    }
    const int64_t width = place->row_taps;
    const int64_t rows = place->taps / width;
    const int64_t row = (int64_t)((double)turn * (double)rows / (double)turns);
    return row * width + turn * (width > turns ? width / turns : 1) % width;
}

static double peak_value(const tensor_data *data, int64_t index, uint64_t random) {
    const cell_place place = place_of(data, index);
    const double peak = 0.25 + 0.75 * unit_fraction(scrambled(~data->key, (uint64_t)place.number));
    const bool is_peak = place.tap == peak_tap(&place);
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

/* Alternately low and high, so that neighbours differ. Smaller in the largest windows, so that the
 * cell's sum stays exact in f32. */
static double noise_term(const tensor_data *data, const cell_place *place, int64_t tap,
                         double amplitude) {
    if (tap == 0 || tap == place->taps) {
        return (double)-(int64_t)amplitude;
    }
    const uint64_t random = scrambled(~data->key, (uint64_t)(place->number * place->taps + tap));
    const int64_t half = (int64_t)(ref_min(amplitude + 1, 0x1p24 / (double)place->taps) / 2);
    return (double)((int64_t)(unit_fraction(random) * (double)half) + tap % 2 * half);
}

/* A tap is its share of the chosen sum plus the difference of two noise terms, which cancel over
 * the cell. Float outputs show most near zero, so half their cells average to about that. */
static double knife_edge_value(const tensor_data *data, int64_t index, uint64_t random) {
    const rb_type type = data->tensor->type;
    const cell_place place = place_of(data, index);
    if (place.tap < 0) {
        return at_fraction(data, unit_fraction(random));
    }
    const double lowest = data->lowest;
    const double highest = data->highest;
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

void pooling_values(const tensor_data *data, int64_t first, int64_t step, int64_t count,
                    double *values) {
    for (int64_t i = 0, index = first; i < count; i++, index += step) {
        const uint64_t random = scrambled(data->key, (uint64_t)index);
        if (data->pattern == PATTERN_PLANES) {
            values[i] = plane_value(data, index, random);
        } else {
            values[i] = data->pattern == PATTERN_PEAKS ? peak_value(data, index, random)
                                                       : knife_edge_value(data, index, random);
        }
    }
}
