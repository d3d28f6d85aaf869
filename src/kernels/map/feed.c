/* Chooses how each operand reaches the loop, by a rough count of the cycles that each way adds to
 * an element. The aim is long runs, whatever is broadcast: three channels last become a pattern
 * that the whole tensor runs flat against. */
#include "map/map.h"

#include <math.h>

enum {
    RUN_CYCLES = 80,        /* to end one run and begin the next */
    LONGEST_PERIOD = 16384, /* of a pattern, in bytes */
    STAIR_VALUES = 1024     /* gathered and converted at once */
};

void view_operand(const map_plan *plan, map_operand *operand, const rb_tensor *output) {
    rb_tensor *tensor = &operand->tensor;
    if (operand->feed == FEED_TILE) {
        return;
    }
    operand->span = (int64_t)(rb_tensor_span(tensor) / rb_type_size(tensor->type));
    /* One index that is padded as the output's is does not repeat: its padding is there to read. */
    for (int axis = 0; axis < tensor->rank; axis++) {
        const int64_t padded = rb_tensor_padded_dim(tensor, axis);
        if (output->dims[axis] == 1 && padded >= rb_tensor_padded_dim(output, axis)) {
            tensor->dims[axis] = padded;
        }
    }
    operand->where = view_of(plan->owner, &plan->order, tensor, true);
}

/* A tile is filled while the loop waits, so the memory behind it is not hidden. */
static void choose_linear(map_operand *operand) {
    const view *where = &operand->where;
    const double direct = where->count == 1 ? 0 : (double)RUN_CYCLES / (double)where->dims[0].size;
    const double staged = operand->route.cycles + .01 * operand->size;
    const bool is_direct = !where->limit && dim_has_stride(&where->dims[0], 1) && direct < staged;
    operand->feed = is_direct ? FEED_DIRECT : FEED_STAGED;
    operand->segment = is_direct ? where->dims[0].size : operand->route.tile;
    operand->cycles = is_direct ? direct : staged;
}

/* The repeats make a period of at least a block, and of whole vectors if that leaves it short. */
static int64_t pattern_period(int64_t period, int64_t lanes, int64_t block) {
    const int64_t whole = period * lanes / common_divisor(period, lanes);
    return round_up(block, max64(whole <= 3 * MAP_BLOCK ? whole : period, 1));
}

static void try_pattern(const map_plan *plan, map_operand *input, double converting) {
    const int size = input->is_real ? 4 : input->size;
    const int64_t lanes = plan->owner->loops->vector_bytes / size;
    const int64_t block = min64(BLOCK_VECTORS * lanes, size == 1 ? MAP_BLOCK : HALF_BLOCK);
    int64_t period = 1;
    for (int d = 0; d < input->where.count && period * size <= LONGEST_PERIOD; d++) {
        const int64_t segment = period * input->where.dims[d].size;
        const int64_t length = pattern_period(period, lanes, block) + block;
        const double making = (double)length * (input->route.cycles + converting);
        const double cycles = (3 * RUN_CYCLES + making) / (double)segment;
        if (dim_has_stride(&input->where.dims[d], 0) && cycles < input->cycles) {
            input->feed = FEED_PATTERN;
            input->segment = segment;
            input->period = length - block;
            input->length = length;
            input->cycles = cycles;
        }
        period = segment;
    }
}

/* What is gathered for a view's stairs, `tread` elements for each. */
static view values_of_stairs(const view *where, int64_t tread) {
    view treads = {.limit = where->limit};
    const int constant = tread > 1 ? 1 : 0; /* the dimension */
    if (tread > 1) {
        view_append(&treads, where->dims[0]);
        view_append(&treads, (view_dim){tread / where->dims[0].size, 0, nullptr});
    }
    for (int d = constant + 1; d < where->count; d++) {
        view_append(&treads, where->dims[d]);
    }
    if (treads.count == 0) {
        treads.dims[treads.count++] = (view_dim){1, 1, nullptr};
    }
    return treads;
}

static void try_stairs(map_plan *plan, map_operand *input, double converting) {
    const view_dim *dims = input->where.dims;
    const int size = input->is_real ? 4 : input->size;
    const bool has_treads = input->where.count > 1 && dim_has_stride(&dims[1], 0) &&
                            TREAD_BYTES / 2 % (dims[0].size * size) == 0;
    const int64_t tread = has_treads ? TREAD_BYTES / size : 1;
    const int64_t period = dims[0].size * (has_treads ? dims[1].size : 1);
    const int64_t shortest = size < 4 ? MAP_BLOCK / size : has_treads ? HALF_BLOCK : SHORTEST_STAIR;
    if (!dim_has_stride(&dims[has_treads], 0) || period < shortest) {
        return;
    }
    const view treads = values_of_stairs(&input->where, tread);
    const map_route route = route_to_gather(plan->owner, &treads, input->size, input->route.span);
    const double reading = period < HALF_BLOCK                          ? .06
                           : plan->engine == ENGINE_CHAIN || has_treads ? .025
                                                                        : 0;
    const double cycles = (route.cycles + converting) * (double)tread / (double)period + reading;
    if (cycles >= input->cycles) {
        return;
    }
    input->feed = FEED_STAIRS;
    input->route = route;
    input->period = period;
    input->stairs = space_size(&plan->order) / period;
    input->tread = tread;
    input->length = round_up(route.kind == ROUTE_TRANSPOSE ? route.tile : STAIR_VALUES, tread);
    input->cycles = cycles;
    int32_t *stair_of = kernel_allocate(plan->owner, sizeof *stair_of * 2 * HALF_BLOCK);
    for (int i = 0; stair_of && i < 2 * HALF_BLOCK; i++) {
        stair_of[i] = (int32_t)(i / period);
    }
    input->stair_of = stair_of;
}

void reserve_tiles(const map_plan *plan, map_operand *operand) {
    if (operand->feed == FEED_DIRECT || operand->feed == FEED_TILE) {
        return;
    }
    if (operand->feed == FEED_STAGED) {
        operand->length = min64(operand->segment, space_size(&plan->order));
    }
    /* A block is read whole. */
    const int64_t slack =
        round_up(operand->route.slice * operand->size + operand->route.overshoot + WIDEST_VECTOR,
                 CACHE_LINE);
    const int64_t bytes = (operand->length + MAP_BLOCK) * operand->size;
    operand->stored_scratch =
        kernel_reserve_scratch(plan->owner, bytes + 2 * slack) + (size_t)slack;
    if (operand->converts) {
        operand->real_scratch =
            kernel_reserve_scratch(plan->owner, (operand->length + MAP_BLOCK) * 4);
    }
}

void feed_input(map_plan *plan, map_operand *input, const map_scaling *scaling) {
    if (input->feed == FEED_TILE) {
        return;
    }
    input->route = route_to_gather(plan->owner, &input->where, input->size, input->span);
    input->is_real = scaling && takes_reals(plan);
    /* Converting also makes NaNs plain, as the fused loops on bf16 need them. */
    input->converts =
        input->is_real && (input->type != RB_F32 || is_scaled(scaling) ||
                           (plan->engine == ENGINE_FUSED && plan->output.type == RB_BF16));
    const double converting = input->converts ? .09 : 0;
    /* An unconverted input may also keep the program from its fused loop. */
    const bool is_plain = input->type == plan->output.type;
    const double widening = !input->is_real ? 0 : !is_plain ? .1 : input->type == RB_F32 ? 0 : .04;
    choose_linear(input);
    input->cycles += widening;
    try_pattern(plan, input, converting);
    /* A condition that is narrower than the lanes is widened as it is read. */
    const bool may_climb = input->size == plan->output.size;
    if (input->is_real || (plan->engine == ENGINE_NATIVE && may_climb)) {
        try_stairs(plan, input, converting);
    }
    input->is_real &= input->feed == FEED_PATTERN || input->feed == FEED_STAIRS;
    input->converts &= input->is_real;
    input->cycles -= input->is_real ? 0 : widening;
}

void feed_output(map_plan *plan) {
    map_operand *output = &plan->output;
    if (output->feed != FEED_TILE) {
        output->route = route_to_scatter(plan->owner, &output->where, output->size, output->span);
        choose_linear(output);
        reserve_tiles(plan, output);
    }
}
