/* Chooses how each operand reaches the loop. The aim is long runs, whatever is broadcast: three
 * channels last become a pattern that the whole tensor runs flat against. */
#include "map/map.h"

#include <string.h>

/* Shorter runs cost more to set up than a pass through a tile does. */
enum { SHORTEST_RUN = 256 };

static bool has_long_rows(const view *where) {
    return !where->limit && dim_has_stride(&where->dims[0], 1) &&
           (where->count == 1 || where->dims[0].size >= SHORTEST_RUN);
}

static void feed_linear(map_plan *plan, map_operand *operand) {
    if (has_long_rows(&operand->where)) {
        operand->feed = FEED_DIRECT;
        operand->segment = operand->where.dims[0].size;
    } else {
        operand->feed = FEED_STAGED;
        operand->segment = MAP_TILE;
        operand->stored_scratch =
            kernel_reserve_scratch(plan->owner, MAP_TILE * element_size(operand->type));
    }
}

static void reserve_conversion(map_plan *plan, map_operand *input, int64_t stored, int64_t real) {
    input->stored_scratch = kernel_reserve_scratch(plan->owner, stored * element_size(input->type));
    input->real_scratch = kernel_reserve_scratch(plan->owner, real * (int64_t)sizeof(float));
}

/* Whole vectors to a period keep the pattern's loads aligned, if that leaves it short. */
static int64_t copies_for(int64_t period, int64_t lanes) {
    int64_t unit = 1;
    while (unit * period % lanes != 0) {
        unit *= 2;
    }
    return round_up(divide_up(MAP_BLOCK, period), unit * period <= 4 * MAP_BLOCK ? unit : 1);
}

/* Looks for the outermost broadcast dimension whose repeats pay for converting what it repeats. */
static bool feed_pattern(map_plan *plan, map_operand *input) {
    const view *where = &input->where;
    int64_t period = 1;
    for (int d = 0; d < where->count && period <= MAP_PATTERN; period *= where->dims[d++].size) {
        const int64_t repeats = where->dims[d].size;
        const bool is_whole = d == where->count - 1;
        const bool pays = repeats >= 16 && (is_whole || period * repeats >= 16 * MAP_BLOCK);
        const bool is_cheap = period < SHORTEST_RUN && period * repeats >= 8 * MAP_BLOCK;
        const bool suits_stairs = d == 0 && !is_whole;
        if (dim_has_stride(&where->dims[d], 0) && (pays || is_cheap) && !suits_stairs) {
            input->feed = FEED_PATTERN;
            input->period = period;
            input->segment = period * repeats;
        }
    }
    if (input->feed != FEED_PATTERN) {
        return false;
    }
    input->copies = copies_for(input->period, plan->owner->loops->vector_bytes / 4);
    reserve_conversion(plan, input, input->period, input->period * (input->copies + 1) + MAP_BLOCK);
    return true;
}

static bool feed_stairs(map_plan *plan, map_operand *input) {
    view *where = &input->where;
    if (where->count == 1 || !dim_has_stride(&where->dims[0], 0)) {
        return false;
    }
    input->feed = FEED_STAIRS;
    input->period = where->dims[0].size;
    input->segment = min64(input->period, INT64_MAX / MAP_STAIRS) * MAP_STAIRS;
    memmove(where->dims, where->dims + 1, (size_t)--where->count * sizeof where->dims[0]);
    reserve_conversion(plan, input, MAP_STAIRS, MAP_STAIRS + MAP_BLOCK);
    if (input->period < MAP_BLOCK) {
        int32_t *stair_of = kernel_allocate(plan->owner, sizeof *stair_of * 2 * MAP_BLOCK);
        for (int i = 0; stair_of && i < 2 * MAP_BLOCK; i++) {
            stair_of[i] = i / (int32_t)input->period;
        }
        input->stair_of = stair_of;
    }
    return true;
}

void feed_input(map_plan *plan, map_operand *input) {
    /* Long stairs cost less in the loop than a pattern of them costs to make. */
    const bool has_long_stairs = input->where.dims[0].size >= MAP_BLOCK;
    if (plan->is_exact || !((has_long_stairs && feed_stairs(plan, input)) ||
                            feed_pattern(plan, input) || feed_stairs(plan, input))) {
        feed_linear(plan, input);
    }
}

void feed_output(map_plan *plan) {
    feed_linear(plan, &plan->output);
}
