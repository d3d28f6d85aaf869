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

/* How cells tile one axis, and where the coordinate last asked for lies among them. */
typedef struct {
    int64_t size;
    int64_t dilation;
    int64_t reach;
    int64_t period;
    int64_t padding;
    int64_t at;
    cell_place place;
} cell_axis;

/* What the elements of a run share. Neighbours mostly lie in one cell, or at one place of several
 * planes, so the last answers are kept. */
typedef struct {
    const tensor_data *data;
    int axis_count; /* 0 for global pooling, whose cells are planes */
    cell_axis axes[RB_MAX_SPATIAL];
    int64_t cell; /* that the rest describe; -1 for none */
    int64_t peak_tap;
    double share;     /* of a knife edge's sum for each tap, in steps of its grid */
    double left_over; /* how many taps take one step more */
    double amplitude; /* of its noise */
    int64_t half_noise;
} cell_walk;

static cell_walk walk_over(const tensor_data *data) {
    const rb_problem *problem = data->problem;
    cell_walk walk = {.data = data,
                      .axis_count = problem->op == RB_POOL ? data->tensor->rank - 2 : 0,
                      .cell = -1};
    for (int i = 0; i < walk.axis_count; i++) {
        const rb_window *window = &problem->windows[i];
        cell_axis *axis = &walk.axes[i];
        *axis = (cell_axis){.size = data->tensor->dims[2 + i],
                            .dilation = window->dilation,
                            .reach = (window->kernel - 1) * window->dilation,
                            .at = -1,
                            .place.taps = 1};
        axis->period = (axis->reach / window->stride + 1) * window->stride;
        axis->padding = window->pad_begin % axis->period;
        axis->place.cells = (axis->size - 1 + axis->padding) / axis->period + 1;
    }
    return walk;
}

/* A window's taps on padding do not count. */
static void move_along(cell_axis *axis, int64_t at) {
    const int64_t dilation = axis->dilation;
    const int64_t number = (at + axis->padding) / axis->period;
    const int64_t start = number * axis->period - axis->padding;
    const int64_t first = start >= 0 ? start : (start % dilation + dilation) % dilation;
    const int64_t last = start + axis->reach < axis->size ? start + axis->reach : axis->size - 1;
    const int64_t tap = dilation == 1 ? at - first : (at - first) / dilation;
    const bool is_tap = at >= first && at <= last && first + tap * dilation == at;
    axis->at = at;
    axis->place.number = number;
    axis->place.tap = is_tap ? tap : -1;
    axis->place.taps = !is_tap ? 1 : 1 + (dilation == 1 ? last - first : (last - first) / dilation);
}

static inline cell_place place_of(cell_walk *walk, int64_t index) {
    const rb_tensor *src = walk->data->tensor;
    const int64_t planes = src->dims[0] * src->dims[1];
    const int64_t plane_size = walk->data->plane_size;
    if (walk->axis_count < 1) {
        return (cell_place){index / plane_size, planes, index % plane_size, plane_size,
                            src->dims[src->rank - 1]};
    }
    cell_place place = {.cells = 1, .taps = 1};
    for (int i = walk->axis_count - 1; i >= 0; i--) {
        cell_axis *axis = &walk->axes[i];
        const int64_t at = index % axis->size;
        index /= axis->size;
        if (at != axis->at) {
            move_along(axis, at);
        }
        const cell_place *along = &axis->place;
        place.number += along->number * place.cells;
        place.cells *= along->cells;
        place.tap = place.tap < 0 || along->tap < 0 ? -1 : place.tap + along->tap * place.taps;
        place.taps *= along->taps;
    }
    place.row_taps = walk->axes[walk->axis_count - 1].place.taps;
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

static double peak_value(cell_walk *walk, int64_t index, uint64_t random) {
    const tensor_data *data = walk->data;
    const cell_place place = place_of(walk, index);
    if (place.tap >= 0 && place.number != walk->cell) {
        walk->cell = place.number;
        walk->peak_tap = peak_tap(&place);
    }
    const double peak = 0.25 + 0.75 * unit_fraction(scrambled(~data->key, (uint64_t)place.number));
    return at_fraction(data, place.tap >= 0 && place.tap == walk->peak_tap
                                 ? peak
                                 : (peak - 0.125) * unit_fraction(random));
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

/* Float outputs show most near zero, so half their cells average to about that. */
static double chosen_sum(const tensor_data *data, const cell_place *place) {
    const double taps = (double)place->taps;
    const uint64_t random = scrambled(data->key + 1, (uint64_t)place->number);
    const double level =
        data->lowest + (0.125 + 0.75 * unit_fraction(random)) * (data->highest - data->lowest);
    if (rb_type_is_integer(data->problem->tensors[RB_DST].type)) {
        return sum_near_step(data, level, taps, random);
    }
    if (place->number % 2 == 0 && data->lowest < data->tensor->zero_point) {
        return data->tensor->zero_point * taps + data->highest * (unit_fraction(random) - 0.5);
    }
    return level * taps;
}

/* The noise is smaller in the largest windows, so that the cell's sum stays exact in f32. */
static void enter_knife_edge(cell_walk *walk, const cell_place *place, double grid) {
    const tensor_data *data = walk->data;
    const double taps = (double)place->taps;
    const double sum = chosen_sum(data, place);
    const double level = sum / taps;
    const double units = nearbyint(sum / grid);
    walk->cell = place->number;
    walk->share = floor(units / taps);
    walk->left_over = units - walk->share * taps;
    walk->amplitude =
        ref_max(ref_min(level - data->lowest, data->highest - level) / grid / 2 - 1, 1);
    walk->half_noise = (int64_t)(ref_min(walk->amplitude + 1, 0x1p24 / taps) / 2);
}

/* Alternately low and high, so that neighbours differ. */
static inline int64_t noise_term(const cell_walk *walk, const cell_place *place, int64_t tap) {
    if (tap == 0 || tap == place->taps) {
        return -(int64_t)walk->amplitude;
    }
    const uint64_t random =
        scrambled(~walk->data->key, (uint64_t)(place->number * place->taps + tap));
    return (int64_t)(unit_fraction(random) * (double)walk->half_noise) + tap % 2 * walk->half_noise;
}

/* A tap is its share of the chosen sum plus the difference of two noise terms, which cancel over
 * the cell. */
static double knife_edge_value(cell_walk *walk, int64_t index, uint64_t random) {
    const tensor_data *data = walk->data;
    const rb_type type = data->tensor->type;
    const cell_place place = place_of(walk, index);
    if (place.tap < 0) {
        return at_fraction(data, unit_fraction(random));
    }
    const double grid = rb_type_is_integer(type) ? 1
                                                 : ref_max(ref_spacing(type, data->highest / 2),
                                                           data->highest * 0x1p-14);
    if (place.number != walk->cell) {
        enter_knife_edge(walk, &place, grid);
    }
    const int64_t noise =
        noise_term(walk, &place, place.tap + 1) - noise_term(walk, &place, place.tap);
    return ref_round(type,
                     grid * (walk->share + ((double)place.tap < walk->left_over) + (double)noise));
}

void pooling_values(const tensor_data *data, int64_t first, int64_t step, int64_t count,
                    double *values) {
    if (data->pattern == PATTERN_PLANES) {
        for (int64_t i = 0, index = first; i < count; i++, index += step) {
            values[i] = plane_value(data, index, scrambled(data->key, (uint64_t)index));
        }
        return;
    }
    cell_walk walk = walk_over(data);
    for (int64_t i = 0, index = first; i < count; i++, index += step) {
        const uint64_t random = scrambled(data->key, (uint64_t)index);
        values[i] = data->pattern == PATTERN_PEAKS ? peak_value(&walk, index, random)
                                                   : knife_edge_value(&walk, index, random);
    }
}
