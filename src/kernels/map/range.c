/* Runs a planned map: cuts a range into runs, and prepares each input's cursor for the loop. */
#include "map/map.h"

enum {
    /* Runs of so many bytes are started on a cache line. */
    ALIGNED_RUN = 16384,
    STREAMED_RUN = 2048,
    DIRECT_GATHER = 1024, /* the fewest bytes that are worth a gather of their own */
    FEWEST_STAIRS = 64    /* that are worth gathering */
};

/* An operand that is ready for elements [begin, end). */
typedef struct {
    int64_t begin;
    int64_t end;
    char *data;
} map_supply;

/* What one share's calls keep for each other, in its scratch. */
typedef struct {
    uint64_t serial;
    const map_plan *plan;
    char *scratch;
    int64_t horizon;
    map_supply table;
    map_supply output;
    map_supply mask; /* a constant, which outlasts the share */
    map_supply inputs[];
} map_walk;

/* Whether one run does all, straight on the tensors. */
static bool is_one_direct_run(const map_plan *plan) {
    const int64_t elements = space_size(&plan->order);
    bool is_one_run = elements * plan->output.size < ALIGNED_RUN && !plan->padding.values &&
                      (!plan->table.segment || plan->table.fixed);
    for (int i = 0; i <= plan->program.input_count; i++) {
        const map_operand *operand = i > 0 ? &plan->inputs[i - 1] : &plan->output;
        is_one_run &= operand->feed == FEED_TILE ? i > 0
                      : operand->feed == FEED_STAIRS
                          ? operand->stairs == 1 && operand->tread == 1 && !operand->converts
                          : operand->feed == FEED_DIRECT && operand->segment == elements;
    }
    return is_one_run;
}

void plan_walk(map_plan *plan) {
    plan->is_flat = is_one_direct_run(plan);
    const size_t bytes = sizeof(map_walk) + sizeof(map_supply) * (size_t)plan->program.input_count;
    plan->walk_scratch = kernel_reserve_scratch(plan->owner, (int64_t)bytes);
}

static map_walk *resume_walk(const map_plan *plan, int64_t horizon, char *scratch) {
    map_walk *walk = (map_walk *)(scratch + plan->walk_scratch);
    walk->horizon = horizon;
    if (walk->serial != share_serial(scratch)) {
        walk->serial = share_serial(scratch);
        walk->plan = plan;
        walk->scratch = scratch;
        walk->table.end = walk->output.end = 0;
        for (int i = 0; i < plan->program.input_count; i++) {
            walk->inputs[i].end = 0;
        }
    }
    return walk;
}

static bool covers(const map_supply *ready, int64_t position) {
    return position < ready->end && position >= ready->begin;
}

static int64_t segment_end(int64_t segment, int64_t position) {
    return position < segment ? segment : position - position % segment + segment;
}

/* Structures are filled in place and passed by address here: a copy would load in one piece what
 * was just stored in several, and so wait for all of the last run's stores. */
static inline void supply_directly(map_supply *ready, const map_operand *operand, int64_t begin) {
    ready->begin = begin;
    ready->end = segment_end(operand->segment, begin);
    ready->data = (char *)*operand->buffer +
                  (begin == 0 ? 0 : view_offset(&operand->where, begin) * operand->size);
}

/* Gathers the input from `begin` on, no further than the end of that segment. */
[[gnu::noinline]] static void gather_supply(map_supply *ready, const map_walk *walk,
                                            const map_operand *input, const map_scaling *scaling,
                                            int64_t begin) {
    const isa_loops *loops = walk->plan->owner->loops;
    map_transfer job = {TRANSFER_GATHER, &input->route, *input->buffer,
                        walk->scratch + input->stored_scratch, .begin = begin};
    if (input->feed == FEED_STAIRS) {
        const int64_t first = begin / input->period;
        const int64_t wanted =
            max64(divide_up(walk->horizon, input->period), first + FEWEST_STAIRS);
        const int64_t end =
            min64(min64(wanted, input->stairs), segment_end(input->length / input->tread, first));
        job.begin = first * input->tread;
        job.count = (end - first) * input->tread;
        ready->begin = first * input->period;
        ready->end = end * input->period;
    } else {
        ready->begin = begin;
        ready->end = min64(segment_end(input->segment, begin),
                           input->feed == FEED_STAGED ? walk->horizon : INT64_MAX);
        job.count = min64(ready->end - begin, input->length);
    }
    ready->data = input->converts ? walk->scratch + input->real_scratch : job.tile;
    loops->map_transfer(&job);
    if (input->converts) {
        loops->map_convert(
            &(map_conversion){input->type, scaling, job.tile, (float *)ready->data, job.count});
    }
}

/* Shortens the run to what is ready. */
static inline map_cursor open_input(const map_walk *walk, const map_operand *input,
                                    const map_scaling *scaling, map_supply *ready, int64_t begin,
                                    int64_t *count) {
    if (!covers(ready, begin) && input->feed == FEED_DIRECT) {
        supply_directly(ready, input, begin);
    } else if (!covers(ready, begin)) {
        gather_supply(ready, walk, input, scaling, begin);
    }
    *count = min64(*count, ready->end - begin);
    const int64_t used = begin - ready->begin;
    if (input->feed != FEED_PATTERN && input->feed != FEED_STAIRS) {
        return linear_cursor(input->type, ready->data + used * input->size);
    }
    const int64_t periods = used < input->period ? 0 : used / input->period;
    const bool climbs = input->feed == FEED_STAIRS;
    const rb_type type = input->is_real ? RB_F32 : input->type;
    const int size = input->is_real ? 4 : input->size;
    return (map_cursor){climbs ? CURSOR_STAIRS : CURSOR_PATTERN,
                        type,
                        ready->data + (climbs ? periods * input->tread * size : 0),
                        input->period,
                        used - periods * input->period,
                        input->stair_of,
                        climbs && input->tread > 1};
}

static void open_output(map_walk *walk, map_run *run, int64_t begin, char *tile) {
    const map_operand *output = &walk->plan->output;
    if (output->feed == FEED_TILE) {
        run->output = tile;
    } else if (output->feed == FEED_STAGED) {
        run->output = walk->scratch + output->stored_scratch;
        run->count = min64(run->count, segment_end(output->segment, begin) - begin);
    } else {
        if (!covers(&walk->output, begin)) {
            supply_directly(&walk->output, output, begin);
        }
        run->output = walk->output.data + (begin - walk->output.begin) * output->size;
        run->count = min64(run->count, walk->output.end - begin);
    }
}

/* Whether the run holds padding to mask. If so, it is kept short enough to stay in the cache. */
static bool meets_padding(const map_plan *plan, map_run *run, int64_t begin) {
    const map_padding *padding = &plan->padding;
    if (!padding->values) {
        return false;
    }
    if (padding->period) {
        const int64_t phase = begin % padding->period;
        const bool is_clear = phase < padding->clear;
        run->count = min64(run->count, (is_clear ? padding->clear : padding->period) - phase);
        if (is_clear) {
            return false;
        }
    }
    run->count = min64(run->count, MAP_TILE_BYTES / plan->output.size);
    return true;
}

/* The start of a stair that has the cursor's present value. A pattern may hold several rows. */
static map_cursor held_still(const map_operand *input, const map_cursor *at) {
    const char *value = at->data + (at->kind == CURSOR_PATTERN ? at->phase * 4 : 0);
    return (map_cursor){CURSOR_STAIRS, RB_F32, value, .period = input->where.dims[0].size};
}

/* Runs the program on every byte, with its other inputs at their cursors. */
void map_fill_table(const map_plan *plan, const map_cursor cursors[], uint8_t *table) {
    map_cursor own[MAP_MAX_INPUTS];
    for (int i = 0; i < plan->program.input_count; i++) {
        own[i] = i == plan->table.input
                     ? linear_cursor(plan->inputs[i].type, plan->table.every_byte)
                     : held_still(&plan->inputs[i], &cursors[i]);
    }
    plan->loop(&(map_run){&plan->program, .cursors = own, .output = (char *)table, .count = 256});
}

static void look_up(map_walk *walk, map_run *run, int64_t begin) {
    const map_plan *plan = walk->plan;
    uint8_t *table = (uint8_t *)walk->scratch + plan->table.scratch;
    if (!plan->table.fixed && !covers(&walk->table, begin)) {
        walk->table = (map_supply){begin, segment_end(plan->table.segment, begin), nullptr};
        map_fill_table(plan, run->cursors, table);
    }
    run->native = &plan->table.looking;
    run->table = plan->table.fixed ? plan->table.fixed : table;
    plan->owner->loops->map_native(run);
}

/* A copy can gather whole slices straight into its output, if what that spoils is within the run.
 * Returns how many elements it did. If none, it may end the run where a slice begins. */
static int64_t gather_to_output(const map_plan *plan, map_run *run, int64_t begin) {
    const map_operand *input = &plan->inputs[0];
    const map_route *route = &input->route;
    const int64_t room = run->count - route->overshoot / input->size;
    if (room * input->size < DIRECT_GATHER) {
        return 0;
    }
    if (begin % route->slice != 0) {
        run->count = min64(run->count, segment_end(route->slice, begin) - begin);
        return 0;
    }
    const int64_t most = route->kind == ROUTE_TRANSPOSE ? min64(room, route->tile) : room;
    const int64_t count = most - most % route->slice;
    if (count > 0) {
        plan->owner->loops->map_transfer(
            &(map_transfer){TRANSFER_GATHER, route, *input->buffer, run->output, begin, count});
    }
    return count;
}

/* Returns how many elements it did. `tile` is at element `begin`. */
static int64_t run_once(map_walk *walk, int64_t begin, int64_t most, char *tile) {
    const map_plan *plan = walk->plan;
    const int inputs = plan->program.input_count;
    map_cursor cursors[MAP_MAX_INPUTS + 1]; /* the mask's is last */
    map_run run = {&plan->program, &plan->native, cursors, .count = most};
    run.terms = plan->gives_terms ? tile : nullptr;
    open_output(walk, &run, begin, tile);
    const bool masks = meets_padding(plan, &run, begin);
    if (plan->copies && plan->inputs[0].feed == FEED_STAGED && plan->output.feed == FEED_DIRECT &&
        !plan->padding.values && !plan->streams) {
        const int64_t gathered = gather_to_output(plan, &run, begin);
        if (gathered > 0) {
            return gathered;
        }
    }
    if (plan->table.segment) {
        run.count = min64(run.count, segment_end(plan->table.segment, begin) - begin);
    }
    for (int i = 0; i < inputs; i++) {
        const map_operand *input = &plan->inputs[i];
        cursors[i] = input->feed == FEED_TILE ? linear_cursor(input->type, tile)
                                              : open_input(walk, input, &plan->program.scalings[i],
                                                           &walk->inputs[i], begin, &run.count);
    }
    if (masks) {
        cursors[inputs] =
            open_input(walk, &plan->padding.mask, nullptr, &walk->mask, begin, &run.count);
    }
    const int size = plan->output.size;
    const int64_t head = (int64_t)(-(uintptr_t)run.output % CACHE_LINE);
    if (head != 0 && run.count * size >= (plan->streams ? STREAMED_RUN : ALIGNED_RUN)) {
        run.count = head / size;
    }
    const bool masks_after = masks && !plan->copies;
    run.streams = plan->streams && head == 0 && !masks_after;
    if (plan->table.segment) {
        look_up(walk, &run, begin);
    } else if (masks_after || !masks) {
        plan->loop(&run);
    }
    if (masks_after) {
        cursors[0] = linear_cursor(plan->output.type, run.output);
    }
    if (masks) {
        run.native = &plan->padding.masking;
        plan->owner->loops->map_native(&run);
    }
    if (plan->output.feed == FEED_STAGED) {
        plan->owner->loops->map_transfer(&(map_transfer){TRANSFER_SCATTER, &plan->output.route,
                                                         *plan->output.buffer, run.output, begin,
                                                         run.count});
    }
    return run.count;
}

void map_instalment(const map_plan *plan, int64_t begin, int64_t end, int64_t horizon, void *tile,
                    char *scratch) {
    map_walk *walk = resume_walk(plan, horizon, scratch);
    for (int64_t done = 0; begin + done < end;) {
        done += run_once(walk, begin + done, end - begin - done,
                         tile ? (char *)tile + done * plan->tile_element_size : nullptr);
    }
    if (plan->streams && end == horizon) {
        plan->owner->loops->fence();
    }
}

/* A walk would take as long as a small map's loop does. */
static void run_flat(const map_plan *plan, int64_t begin, int64_t end, const char *tile) {
    map_cursor cursors[MAP_MAX_INPUTS];
    for (int i = 0; i < plan->program.input_count; i++) {
        const map_operand *input = &plan->inputs[i];
        const bool is_scalar = input->feed == FEED_STAIRS;
        cursors[i] = linear_cursor(input->type, input->feed == FEED_TILE
                                                    ? tile
                                                    : (char *)*input->buffer +
                                                          (is_scalar ? 0 : begin * input->size));
        cursors[i].kind = is_scalar ? CURSOR_STAIRS : CURSOR_LINEAR;
    }
    const uint8_t *table = plan->table.fixed;
    const map_run run = {&plan->program, table ? &plan->table.looking : &plan->native,
                         cursors,        (char *)*plan->output.buffer + begin * plan->output.size,
                         end - begin,    .table = table};
    (table ? plan->owner->loops->map_native : plan->loop)(&run);
}

void map_range(const map_plan *plan, int64_t begin, int64_t end, void *tile, char *scratch) {
    if (plan->is_flat && !plan->streams && !plan->gives_terms) {
        run_flat(plan, begin, end, tile);
    } else {
        map_instalment(plan, begin, end, end, tile, scratch);
    }
}

static void run_share(const void *plan, const share *work) {
    map_range(plan, work->begin, work->end, nullptr, work->scratch);
}

void map_add_stage(const map_plan *plan, stage_kind kind) {
    kernel_add_stage(plan->owner,
                     (stage){run_share, plan, space_size(&plan->order), MAP_BLOCK, kind});
}

typedef struct {
    const map_plan *plans[2];
} map_pair;

static void run_pair(const void *context, const share *work) {
    const map_pair *pair = context;
    const int64_t turn = MAP_TILE_BYTES / pair->plans[0]->inputs[0].size;
    for (int64_t begin = work->begin; begin < work->end; begin += turn) {
        for (int i = 0; i < 2; i++) {
            map_instalment(pair->plans[i], begin, min64(begin + turn, work->end), work->end,
                           nullptr, work->scratch);
        }
    }
}

void map_add_joint_stage(const map_plan *first, const map_plan *second) {
    map_pair *pair = kernel_allocate(first->owner, sizeof *pair);
    if (pair) {
        *pair = (map_pair){{first, second}};
        kernel_add_stage(first->owner,
                         (stage){run_pair, pair, space_size(&first->order), MAP_BLOCK, ON_TEAM});
    }
}
