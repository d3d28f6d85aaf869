/* Runs a planned map: cuts a range into runs, and prepares each input's cursor for the loop. */
#include "map/map.h"

typedef struct {
    const map_plan *plan;
    char *scratch;
    char *tile;
    int64_t tile_begin;
    int64_t converted[MAP_MAX_INPUTS]; /* the end of the segment that each pattern was made for */
} range_state;

static void transfer(const range_state *state, transfer_kind kind, const map_operand *operand,
                     int64_t begin, int64_t count) {
    state->plan->owner->loops->map_move(
        &(map_transfer){kind, &operand->where, element_size(operand->type), *operand->buffer,
                        state->scratch + operand->stored_scratch, begin, count});
}

static void convert(const range_state *state, int index, int64_t begin, int64_t count,
                    int64_t copies) {
    const map_operand *input = &state->plan->inputs[index];
    transfer(state, TRANSFER_GATHER, input, begin, count);
    state->plan->owner->loops->map_convert(&(map_conversion){
        input->type, &state->plan->program.scalings[index], state->scratch + input->stored_scratch,
        (float *)(state->scratch + input->real_scratch), count, copies});
}

static char *linear_address(const range_state *state, const map_operand *operand, int64_t begin) {
    const int size = element_size(operand->type);
    if (operand->feed == FEED_TILE) {
        return state->tile + (begin - state->tile_begin) * size;
    }
    if (operand->feed == FEED_DIRECT) {
        return (char *)*operand->buffer + view_offset(&operand->where, begin) * size;
    }
    return state->scratch + operand->stored_scratch;
}

static map_cursor open_input(range_state *state, int index, int64_t begin, int64_t count) {
    const map_operand *input = &state->plan->inputs[index];
    const char *real = state->scratch + input->real_scratch;
    if (input->feed == FEED_PATTERN) {
        const int64_t period = input->period * input->copies;
        const int64_t phase = begin % input->segment;
        if (state->converted[index] <= begin) {
            state->converted[index] = begin - phase + input->segment;
            convert(state, index, begin - phase, input->period,
                    input->copies + divide_up(MAP_BLOCK, input->period));
        }
        return (map_cursor){CURSOR_PATTERN, RB_F32, real, period, phase % period, NULL};
    }
    if (input->feed == FEED_STAIRS) {
        const int64_t phase = begin % input->period;
        convert(state, index, begin / input->period, divide_up(phase + count, input->period), 1);
        return (map_cursor){CURSOR_STAIRS, RB_F32, real, input->period, phase, input->stair_of};
    }
    if (input->feed == FEED_STAGED) {
        transfer(state, TRANSFER_GATHER, input, begin, count);
    }
    return (map_cursor){CURSOR_LINEAR, input->type, linear_address(state, input, begin), 0, 0,
                        NULL};
}

static int64_t within_segment(const map_operand *operand, int64_t begin, int64_t count) {
    const int64_t used = begin < operand->segment ? begin : begin % operand->segment;
    return min64(count, operand->segment - used);
}

/* Returns how many elements it did. */
static int64_t run_once(range_state *state, int64_t begin, int64_t most) {
    const map_plan *plan = state->plan;
    map_cursor cursors[MAP_MAX_INPUTS];
    map_run run = {&plan->program, cursors, linear_address(state, &plan->output, begin),
                   within_segment(&plan->output, begin, most), false};
    for (int i = 0; i < plan->program.input_count; i++) {
        run.count = within_segment(&plan->inputs[i], begin, run.count);
    }
    const int64_t head = (int64_t)(-(uintptr_t)run.output % CACHE_LINE);
    if (head != 0 && run.count >= MAP_ALIGNED_RUN) {
        run.count = head / element_size(plan->output.type);
    }
    run.streams = plan->streams && head == 0;
    for (int i = 0; i < plan->program.input_count; i++) {
        cursors[i] = open_input(state, i, begin, run.count);
    }
    plan->loop(&run);
    if (plan->output.feed == FEED_STAGED) {
        transfer(state, TRANSFER_SCATTER, &plan->output, begin, run.count);
    }
    return run.count;
}

void map_range(const map_plan *plan, int64_t begin, int64_t end, void *tile, char *scratch) {
    range_state state = {plan, scratch, tile, begin, {0}};
    while (begin < end) {
        begin += run_once(&state, begin, end - begin);
    }
    if (plan->streams) {
        plan->owner->loops->fence();
    }
}

static void run_share(const void *plan, const share *work) {
    map_range(plan, work->begin, work->end, NULL, work->scratch);
}

void map_add_stage(const map_plan *plan, stage_kind kind) {
    kernel_add_stage(plan->owner,
                     (stage){run_share, plan, space_size(&plan->order), MAP_BLOCK, kind});
}
