/* Runs a planned map: cuts a range into runs, and prepares each input's cursor for the loop. */
#include "map/map.h"
#include "map/native.h"

#include <string.h>

enum { ALIGNED_RUN = 2048 }; /* bytes; a run this long is started on a cache line */

static int64_t segment_end(int64_t segment, int64_t position) {
    return position < segment ? segment : position - position % segment + segment;
}

static char *direct_address(const map_operand *operand, int64_t position) {
    return (char *)*operand->buffer +
           view_offset(&operand->where, position) * element_size(operand->type);
}

/* Makes the input ready from `begin` to the end of that segment. */
static void supply(const map_walk *walk, const map_operand *input, const map_scaling *scaling,
                   map_supply *ready, int64_t begin) {
    const isa_loops *loops = walk->plan->owner->loops;
    *ready = (map_supply){begin, min64(segment_end(input->segment, begin), walk->end), NULL};
    if (input->feed == FEED_DIRECT) {
        ready->data = direct_address(input, begin);
        return;
    }
    map_transfer job = {TRANSFER_GATHER, &input->route,
                        *input->buffer,  walk->scratch + input->stored_scratch,
                        begin,           min64(ready->end - begin, input->length)};
    if (input->feed == FEED_STAIRS) {
        job.begin = begin / input->period;
        job.count = divide_up(ready->end, input->period) - job.begin;
        ready->begin = job.begin * input->period;
    }
    loops->map_gather(&job);
    ready->data = job.tile;
    if (input->is_real) {
        float *real = (float *)(walk->scratch + input->real_scratch);
        loops->map_convert(&(map_conversion){input->type, scaling, job.tile, real, job.count});
        ready->data = (const char *)real;
    }
}

/* Shortens the run to what is ready. */
static map_cursor open_input(const map_walk *walk, const map_operand *input,
                             const map_scaling *scaling, map_supply *ready, int64_t begin,
                             int64_t *count) {
    if (ready->end <= begin) {
        supply(walk, input, scaling, ready, begin);
    }
    *count = min64(*count, ready->end - begin);
    const int64_t used = begin - ready->begin;
    if (input->feed != FEED_PATTERN && input->feed != FEED_STAIRS) {
        return linear_cursor(input->type, ready->data + used * element_size(input->type));
    }
    const int64_t periods = used < input->period ? 0 : used / input->period;
    const bool climbs = input->feed == FEED_STAIRS;
    return (map_cursor){
        climbs ? CURSOR_STAIRS : CURSOR_PATTERN,  input->is_real ? RB_F32 : input->type,
        ready->data + (climbs ? periods * 4 : 0), input->period,
        used - periods * input->period,           input->stair_of};
}

static void open_output(const map_walk *walk, map_run *run, int64_t begin, char *tile) {
    const map_operand *output = &walk->plan->output;
    if (output->feed == FEED_TILE) {
        run->output = tile;
    } else if (output->feed == FEED_STAGED) {
        run->output = walk->scratch + output->stored_scratch;
        run->count = min64(run->count, output->length);
    } else {
        run->output = direct_address(output, begin);
        run->count = min64(run->count, segment_end(output->segment, begin) - begin);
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
    run->count = min64(run->count, MAP_TILE_BYTES / element_size(plan->output.type));
    return true;
}

static void mask_padding(const map_plan *plan, map_run run, map_cursor mask) {
    const rb_type type = native_type_of_size(element_size(plan->output.type));
    run.native = &(map_native){.type = type, .alg = STEP_AND, .inputs = {0, 1}};
    run.cursors = (map_cursor[]){linear_cursor(type, run.output), mask};
    plan->owner->loops->map_native(&run);
}

/* Runs the program on every byte, with its other inputs at their cursors. */
void map_fill_table(const map_plan *plan, const map_cursor cursors[], uint8_t *table) {
    map_cursor own[MAP_MAX_INPUTS];
    for (int i = 0; i < plan->program.input_count; i++) {
        own[i] = i == plan->table.input
                     ? linear_cursor(plan->inputs[i].type, plan->table.every_byte)
                     : cursors[i];
        own[i].phase = 0;
    }
    plan->loop(&(map_run){&plan->program, .cursors = own, .output = (char *)table, .count = 256});
}

static void look_up(map_walk *walk, map_run run, int64_t begin) {
    const map_plan *plan = walk->plan;
    uint8_t *table = (uint8_t *)walk->scratch + plan->table.scratch;
    if (!plan->table.fixed && walk->table_end <= begin) {
        walk->table_end = segment_end(plan->table.segment, begin);
        map_fill_table(plan, run.cursors, table);
    }
    run.native = &(map_native){.type = RB_U8, .alg = STEP_LOOK_UP, .inputs = {plan->table.input}};
    run.table = plan->table.fixed ? plan->table.fixed : table;
    plan->owner->loops->map_native(&run);
}

/* Returns how many elements it did. `tile` is at element `begin`. */
static int64_t run_once(map_walk *walk, int64_t begin, int64_t most, char *tile) {
    const map_plan *plan = walk->plan;
    map_cursor cursors[MAP_MAX_INPUTS];
    map_run run = {&plan->program, &plan->native, cursors, .count = most};
    run.terms = plan->gives_terms ? tile : NULL;
    open_output(walk, &run, begin, tile);
    if (plan->table.segment) {
        run.count = min64(run.count, segment_end(plan->table.segment, begin) - begin);
    }
    for (int i = 0; i < plan->program.input_count; i++) {
        const map_operand *input = &plan->inputs[i];
        cursors[i] = input->feed == FEED_TILE ? linear_cursor(input->type, tile)
                                              : open_input(walk, input, &plan->program.scalings[i],
                                                           &walk->inputs[i], begin, &run.count);
    }
    const bool masks = meets_padding(plan, &run, begin);
    const map_cursor mask =
        masks ? open_input(walk, &plan->padding.mask, NULL, &walk->mask, begin, &run.count)
              : (map_cursor){0};
    const int size = element_size(plan->output.type);
    const int64_t head = (int64_t)(-(uintptr_t)run.output % CACHE_LINE);
    if (head != 0 && run.count * size >= ALIGNED_RUN) {
        run.count = head / size;
    }
    run.streams = plan->streams && head == 0 && !masks;
    if (plan->table.segment) {
        look_up(walk, run, begin);
    } else {
        plan->loop(&run);
    }
    if (masks) {
        mask_padding(plan, run, mask);
    }
    if (plan->output.feed == FEED_STAGED) {
        plan->owner->loops->map_move(&(map_transfer){TRANSFER_SCATTER, &plan->output.route,
                                                     *plan->output.buffer, run.output, begin,
                                                     run.count});
    }
    return run.count;
}

void map_walk_begin(map_walk *walk, const map_plan *plan, int64_t end, char *scratch) {
    *walk = (map_walk){.plan = plan, .scratch = scratch, .end = end};
}

void map_walk_range(map_walk *walk, int64_t begin, int64_t end, void *tile) {
    const map_plan *plan = walk->plan;
    for (int64_t done = 0; begin + done < end;) {
        done += run_once(walk, begin + done, end - begin - done,
                         tile ? (char *)tile + done * plan->tile_element_size : NULL);
    }
    if (plan->streams && end == walk->end) {
        plan->owner->loops->fence();
    }
}

void map_range(const map_plan *plan, int64_t begin, int64_t end, void *tile, char *scratch) {
    map_walk walk;
    map_walk_begin(&walk, plan, end, scratch);
    map_walk_range(&walk, begin, end, tile);
}

static void run_share(const void *plan, const share *work) {
    map_range(plan, work->begin, work->end, NULL, work->scratch);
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
    const int64_t turn = MAP_TILE_BYTES / element_size(pair->plans[0]->inputs[0].type);
    map_walk walks[2];
    for (int i = 0; i < 2; i++) {
        map_walk_begin(&walks[i], pair->plans[i], work->end, work->scratch);
    }
    for (int64_t begin = work->begin; begin < work->end; begin += turn) {
        for (int i = 0; i < 2; i++) {
            map_walk_range(&walks[i], begin, min64(begin + turn, work->end), NULL);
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
