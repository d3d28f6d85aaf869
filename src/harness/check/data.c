#include "check/data.h"

/* A window with more taps gets data built around its own. */
enum { SMALL_WINDOW = 32 };

/* A broadcast tensor with fewer elements cannot afford a zero, an extreme or a NaN. */
enum { FEW_ELEMENTS = 8 };

static bool is_comparison(rb_alg alg) {
    return alg >= RB_GE && alg <= RB_NE;
}

/* The algorithm of which a tensor is an operand. PReLU multiplies by its weights. */
static rb_alg alg_using(const rb_problem *problem, rb_arg arg) {
    if (arg >= RB_POST_OPERAND) {
        return problem->post_ops[arg - RB_POST_OPERAND].alg;
    }
    if (arg != RB_SRC && arg != RB_SRC1) {
        return RB_NO_ALG;
    }
    return problem->op == RB_PRELU && arg == RB_SRC1 ? RB_MUL : problem->alg;
}

static bool has_few_elements(const rb_problem *problem, rb_arg arg) {
    const int64_t elements = rb_tensor_elements(&problem->tensors[arg]);
    return elements < FEW_ELEMENTS && elements < rb_tensor_elements(&problem->tensors[RB_DST]);
}

/* The most elements of this input that go into one output. */
static int64_t terms_from(const rb_problem *problem, rb_arg arg) {
    if (problem->op == RB_PRELU && problem->dir == RB_BACKWARD && arg != RB_SRC1) {
        return ref_terms(problem, RB_DIFF_SRC1);
    }
    if (rb_is_pooling(problem) && (arg == RB_SRC || arg == RB_DIFF_DST)) {
        return ref_terms(problem, arg == RB_SRC ? RB_DST : RB_DIFF_SRC);
    }
    return 1;
}

static data_pattern pattern_of(const rb_problem *problem, rb_arg arg, bool feeds_back) {
    const rb_alg alg = alg_using(problem, arg);
    const bool is_factor = arg != RB_SRC && (alg == RB_MUL || alg == RB_DIV);
    const int64_t terms = terms_from(problem, arg);
    if (arg == RB_COND) {
        return PATTERN_CONDITION;
    }
    if (arg == RB_SRC && rb_is_pooling(problem)) {
        if (terms <= SMALL_WINDOW) {
            return PATTERN_PLANES;
        }
        return alg == RB_MAX ? PATTERN_PEAKS : PATTERN_KNIFE_EDGE;
    }
    if (feeds_back) {
        return is_factor ? PATTERN_ONE : PATTERN_COARSE;
    }
    if (terms > REF_LONG_SUM) {
        return PATTERN_COARSE;
    }
    if (has_few_elements(problem, arg)) {
        return is_comparison(alg) ? PATTERN_THRESHOLD : PATTERN_MODERATE;
    }
    if (is_comparison(alg)) {
        return PATTERN_COMPARED;
    }
    return is_factor ? PATTERN_FACTOR : PATTERN_SPREAD;
}

static int octave_between(double value, int least, int most) {
    return (int)ref_clamp(ceil(log2(value)), least, most);
}

/* Magnitudes that exercise the output's range without mostly overrunning it. Those of floats are
 * normal in every format. */
static void choose_octaves(tensor_data *data) {
    const rb_tensor *tensor = data->tensor;
    const rb_tensor *dst = &data->problem->tensors[RB_DST];
    const double to_stored = (double)dst->scale / tensor->scale;
    const double output_reach = ref_formats[dst->type].highest * to_stored;
    if (rb_type_is_integer(tensor->type)) {
        data->octaves = tensor->type == RB_S32 ? octave_between(output_reach, 4, 20) : 7;
        return;
    }
    const bool to_integers = rb_type_is_integer(dst->type) && data->pattern != PATTERN_FACTOR;
    const int top = to_integers ? octave_between(128 * to_stored, 2, 8) : 3;
    data->octaves = to_integers ? 8 : 6;
    data->least_octave = top - data->octaves;
}

static void choose_planes(tensor_data *data) {
    const rb_tensor *src = data->tensor;
    const bool is_8_bit = src->type == RB_S8 || src->type == RB_U8;
    const double reach = ref_power_of_two(data->least_octave + data->octaves);
    data->plane_size = rb_tensor_elements(src) / src->dims[0] / src->dims[1];
    data->lowest = is_8_bit ? ref_formats[src->type].lowest : src->zero_point - reach;
    data->highest = is_8_bit ? ref_formats[src->type].highest : src->zero_point + reach;
}

/* The stored value `steps` from the zero point, turned back where the type ends. */
static inline double away_from_zero(const rb_tensor *tensor, double steps) {
    const ref_format *format = &ref_formats[tensor->type];
    const double value = tensor->zero_point + steps;
    const bool fits = value >= format->lowest && value <= format->highest;
    return ref_round(tensor->type, fits ? value : tensor->zero_point - steps);
}

static void choose_coarse_values(tensor_data *data) {
    const double unit = rb_type_is_integer(data->tensor->type) ? 1 : 0.5;
    for (int choice = 0; choice < 4; choice++) {
        data->coarse[2 * choice] = away_from_zero(data->tensor, (1 + choice) * unit);
        data->coarse[2 * choice + 1] = away_from_zero(data->tensor, -(1 + choice) * unit);
    }
}

static uint64_t key_of(const char *id, uint64_t seed) {
    uint64_t key = scrambled(seed, 1);
    for (; *id; id++) {
        key = scrambled(key, (unsigned char)*id);
    }
    return key;
}

static void plan_input(tensor_data *plan, const suite_entry *entry, rb_arg arg, data_kind kind,
                       uint64_t key) {
    const rb_problem *problem = &entry->problem;
    const rb_tensor *dst = &problem->tensors[RB_DST];
    const bool feeds_back = kind >= DATA_TIMING && !rb_type_is_integer(dst->type) &&
                            (problem->inplace || dst->access == RB_READ_WRITE);
    *plan = (tensor_data){.problem = problem,
                          .tensor = &problem->tensors[arg],
                          .pattern = pattern_of(problem, arg, feeds_back),
                          .key = scrambled(key, (uint64_t)arg),
                          .given = entry->data[arg]};
    choose_octaves(plan);
    choose_coarse_values(plan);
    if (arg == RB_SRC && rb_is_pooling(problem)) {
        choose_planes(plan);
    }
    if (plan->given.count > 0) {
        plan->pattern = PATTERN_GIVEN;
    } else if (kind == DATA_EDGE && arg != RB_COND && !has_few_elements(problem, arg)) {
        plan->special_rate = 1 / (2 + (double)terms_from(problem, arg));
    }
}

void data_plan(problem_data *data, const suite_entry *entry, data_kind kind, uint64_t seed) {
    const rb_problem *problem = &entry->problem;
    const uint64_t key = key_of(entry->id, seed);
    *data = (problem_data){};
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        const rb_access access = problem->tensors[arg].access;
        if (access != RB_UNUSED && access != RB_WRITE) {
            plan_input(&data->tensors[arg], entry, arg, kind, key);
        }
    }
    if (problem->inplace) {
        data->tensors[RB_DST] = data->tensors[RB_SRC];
    }
}

static double random_sign(uint64_t random) {
    return 1 - 2 * (double)(random & 1);
}

static inline double spread_value(const tensor_data *data, uint64_t random) {
    const rb_tensor *tensor = data->tensor;
    const int octave =
        data->least_octave + (int)((random >> 8 & 255) * (unsigned)data->octaves >> 8);
    const double steps =
        random_sign(random) * (1 + unit_fraction(random)) * ref_power_of_two(octave);
    const unsigned kind = random >> 1 & 31;
    if (!rb_type_is_integer(tensor->type)) {
        /* Some have few digits, so that results are exact, or exactly tied. */
        const int fraction_bits[] = {ref_formats[tensor->type].fraction_bits, 2};
        return truncated(steps, fraction_bits[kind < 4]);
    }
    /* Some are zero, and some anywhere in an 8-bit range. An array spares a random branch. */
    const double values[] = {away_from_zero(tensor, (int32_t)steps * (kind != 31)),
                             ref_formats[tensor->type].lowest + (double)(random >> 56)};
    return values[(kind < 6) & (tensor->type != RB_S32)];
}

static double moderate_value(const tensor_data *data, uint64_t random) {
    const double fraction = unit_fraction(random);
    if (rb_type_is_integer(data->tensor->type)) {
        return away_from_zero(data->tensor, random_sign(random) * (2 + (int)(4 * fraction)));
    }
    return ref_round(data->tensor->type, random_sign(random) * (1.25 + 2 * fraction));
}

static double real_as_stored(const rb_tensor *tensor, unsigned real) {
    return away_from_zero(tensor, ref_min(real / (double)tensor->scale, 64.0 * real));
}

static double typical_value(const tensor_data *data, int64_t index, uint64_t random) {
    const rb_tensor *tensor = data->tensor;
    const unsigned choice = random >> 16 & 3;
    switch (data->pattern) {
    case PATTERN_SPREAD:
        return spread_value(data, random);
    case PATTERN_FACTOR: {
        const double value = spread_value(data, random);
        return value == tensor->zero_point ? moderate_value(data, random) : value;
    }
    case PATTERN_MODERATE:
        return moderate_value(data, random);
    case PATTERN_COMPARED:
        return random >> 18 & 3 ? real_as_stored(tensor, choice) : spread_value(data, random);
    case PATTERN_THRESHOLD:
        return real_as_stored(tensor, 1 + choice % 2);
    case PATTERN_CONDITION:
        return choice < 2    ? 0
               : choice == 2 ? 1
                             : ref_formats[RB_S8].lowest + (double)(random >> 56);
    case PATTERN_COARSE:
        return data->coarse[2 * choice + (random & 1)];
    case PATTERN_ONE:
        return away_from_zero(tensor, 1);
    default: /* PATTERN_GIVEN */
        return ref_convert(tensor->type, data->given.values[data->given.count == 1 ? 0 : index]);
    }
}

void data_values(const tensor_data *data, int64_t first, int64_t step, int64_t count,
                 double *values) {
    if (data->plane_size > 0 && data->pattern != PATTERN_GIVEN) {
        pooling_values(data, first, step, count, values);
    } else {
        for (int64_t i = 0, index = first; i < count; i++, index += step) {
            values[i] = typical_value(data, index, scrambled(data->key, (uint64_t)index));
        }
    }
    if (data->special_rate > 0) {
        mix_in_edge_values(data, first, step, count, values);
    }
}

double data_value(const tensor_data *data, int64_t index) {
    double value = 0;
    data_values(data, index, 1, 1, &value);
    return value;
}

void data_read(void *source, rb_arg arg, int64_t first, int64_t count, double *values) {
    data_values(&((const problem_data *)source)->tensors[arg], first, 1, count, values);
}
