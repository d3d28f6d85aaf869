/* Works out a pass's schedules; schedule.h explains them. */
#include "box/box.h"

#include <stdlib.h>
#include <string.h>

enum { NONE = INT32_MAX };

typedef struct {
    const box_plan *plan;
    const pass_plan *pass;
    int64_t slots;    /* for a result's sources: one a tap, or backward one a window */
    int32_t *sources; /* [result along the axis][slot]: a place along it in the box, or NONE */
    int32_t *wanted;  /* [slot][lane]: a lane of the box that the step has yet to take, or NONE */
    pass_pattern draft;
    straight_move *straight;
    shuffled_move *shuffled;
    pass_pattern *patterns;
    int64_t pattern_count;
    pass_step *steps;
    int32_t *pattern_of_step;
    int64_t step_count;
} scheduler;

static void find_sources(scheduler *state, int64_t tile) {
    const box_plan *plan = state->plan;
    const pass_plan *pass = state->pass;
    const rb_window *window = &pass->pooled.window;
    const range results = pass->is_step ? (range){0, pass->pooled.outputs}
                                        : tile_results(&plan->cuts[pass->axis], tile);
    const range loaded =
        pass->is_step ? (range){0, pass->pooled.along.size} : tile_sources(plan, pass->axis, tile);
    for (int64_t i = 0; i < pass->sizes[pass->axis] * state->slots; i++) {
        state->sources[i] = NONE;
    }
    for (int64_t i = 0; i < results.count; i++) {
        int32_t *next = state->sources + i * state->slots;
        for (int64_t tap = 0; tap < window->kernel; tap++) {
            const int64_t shift = tap * window->dilation - window->pad_begin;
            const int64_t result = results.first + i;
            const int64_t source = (plan->is_backward ? (result - shift) / window->stride
                                                      : result * window->stride + shift) -
                                   loaded.first;
            const bool exists = source >= 0 && source < loaded.count &&
                                (!plan->is_backward || (result - shift) % window->stride == 0);
            if (exists) {
                *next = (int32_t)source;
            }
            next += exists || !plan->is_backward;
        }
    }
}

/* Returns the first lane of the box that the step wants, or 0. */
static int32_t find_wanted(scheduler *state, int64_t first) {
    const pass_plan *pass = state->pass;
    const int lanes = state->plan->lanes;
    int32_t least = NONE;
    for (int lane = 0; lane < lanes; lane++) {
        uint32_t rest = (uint32_t)(first + lane);
        int64_t base = 0;
        int64_t result = 0;
        for (int axis = state->plan->list.count - 1; axis >= 0; axis--) {
            const uint32_t index = rest % (uint32_t)pass->sizes[axis];
            rest /= (uint32_t)pass->sizes[axis];
            base += axis == pass->axis ? 0 : index * pass->pitches[axis];
            result = axis == pass->axis ? index : result;
        }
        for (int64_t slot = 0; slot < state->slots; slot++) {
            const int32_t source = rest > 0 ? NONE : state->sources[result * state->slots + slot];
            const int32_t place =
                source == NONE ? NONE : (int32_t)(base + source * pass->pitches[pass->axis]);
            state->wanted[slot * lanes + lane] = place;
            least = place < least ? place : least;
        }
    }
    return least == NONE ? 0 : least;
}

static void take_if_straight(scheduler *state, int64_t slot, int32_t origin) {
    const int lanes = state->plan->lanes;
    int32_t *wanted = state->wanted + slot * lanes;
    for (int lane = 0; lane < lanes; lane++) {
        if (wanted[lane] - lane != wanted[0] || wanted[lane] == NONE) {
            return;
        }
    }
    state->straight[state->draft.straight_count++] =
        (straight_move){(wanted[0] - origin) * form_size(state->plan->form),
                        (int32_t)(slot * state->pass->number_step)};
    for (int lane = 0; lane < lanes; lane++) {
        wanted[lane] = NONE;
    }
}

static void set_source(shuffled_move *move, int size, int lane, int32_t source) {
    if (size == 2) {
        const int16_t word = (int16_t)source;
        memcpy((char *)move->sources + 2 * lane, &word, sizeof word);
    }
    for (int half = 0; half < size / 4; half++) {
        move->sources[lane * size / 4 + half] = source * size / 4 + half;
    }
}

/* Takes all that these slots want from the first two vectors that they want anything from. */
static bool take_pair(scheduler *state, range slots, int32_t origin) {
    const int lanes = state->plan->lanes;
    const int size = form_size(state->plan->form);
    int32_t *wanted = state->wanted + slots.first * lanes;
    int32_t start = NONE;
    for (int64_t i = 0; i < slots.count * lanes; i++) {
        start = wanted[i] < start ? wanted[i] : start;
    }
    const int32_t first_move = state->draft.shuffled_count;
    for (int64_t slot = 0; start != NONE && slot < slots.count; slot++, wanted += lanes) {
        shuffled_move move = {.offset = (start - origin) * size,
                              .number = (int32_t)((slots.first + slot) * state->pass->number_step)};
        memset(move.sources, 0xff, sizeof move.sources);
        bool takes = false;
        for (int lane = 0; lane < lanes; lane++) {
            if (wanted[lane] - start < 2 * lanes) {
                set_source(&move, size, lane, wanted[lane] - start);
                wanted[lane] = NONE;
                takes = true;
            }
        }
        if (takes) {
            state->shuffled[state->draft.shuffled_count++] = move;
            state->shuffled[first_move].sharing++;
        }
    }
    return start != NONE;
}

static bool is_draft(const scheduler *state, const pass_pattern *known) {
    const pass_pattern *draft = &state->draft;
    return known->straight_count == draft->straight_count &&
           known->shuffled_count == draft->shuffled_count &&
           memcmp(known->straight, state->straight,
                  (size_t)draft->straight_count * sizeof(straight_move)) == 0 &&
           memcmp(known->shuffled, state->shuffled,
                  (size_t)draft->shuffled_count * sizeof(shuffled_move)) == 0;
}

static void *keep(const scheduler *state, const void *items, int64_t count, size_t size) {
    void *copy = kernel_allocate(state->plan->owner, (size_t)count * size);
    return copy ? memcpy(copy, items, (size_t)count * size) : NULL;
}

static void add_step(scheduler *state, int64_t first) {
    const pass_plan *pass = state->pass;
    const int size = form_size(state->plan->form);
    const int32_t origin = find_wanted(state, first);
    state->draft = (pass_pattern){0};
    for (int64_t slot = 0; slot < state->slots; slot++) {
        take_if_straight(state, slot, origin);
    }
    /* Only taps that lie close together can share their vectors. */
    const bool are_close =
        pass->pooled.window.dilation * pass->pitches[pass->axis] < state->plan->lanes;
    const int64_t group = are_close ? 2 * state->plan->lanes : 1;
    for (int64_t slot = 0; slot < state->slots; slot += group) {
        while (take_pair(state, clip_range(slot, slot + group, state->slots), origin)) {
        }
    }
    int64_t found = state->pattern_count - 1;
    while (found >= 0 && !is_draft(state, &state->patterns[found])) {
        found--;
    }
    if (found < 0) {
        pass_pattern *added = &state->patterns[found = state->pattern_count++];
        *added = state->draft;
        added->straight =
            keep(state, state->straight, added->straight_count, sizeof(straight_move));
        added->shuffled =
            keep(state, state->shuffled, added->shuffled_count, sizeof(shuffled_move));
    }
    state->patterns[found].step_count++;
    state->pattern_of_step[state->step_count] = (int32_t)found;
    state->steps[state->step_count++] = (pass_step){origin * size, (int32_t)first * size};
}

/* Results that no vector should reach out of, as their sources are side by side and the next ones'
 * are not. The last vector of such a stretch overlaps the one before. */
static int64_t stretch_length(const box_plan *plan, const pass_plan *pass) {
    const int64_t pixel = lanes_inside(plan, pass->sizes, pass->axis);
    const rb_window *window = &pass->pooled.window;
    const int64_t length = window->stride == 1 ? pixel * pass->sizes[pass->axis] : pixel;
    const bool pays = length >= 3 * plan->lanes || pixel * window->dilation >= plan->lanes;
    return length >= plan->lanes && pays ? length : max64(pass_results(plan, pass), plan->lanes);
}

static pass_schedule schedule_tile(scheduler *state, int64_t tile) {
    const box_plan *plan = state->plan;
    const int64_t length = stretch_length(plan, state->pass);
    const int64_t results = pass_results(plan, state->pass);
    find_sources(state, tile);
    state->pattern_count = state->step_count = 0;
    for (int64_t first = 0; first < results; first += length) {
        for (int64_t done = 0; done < length && plan->owner->status == RB_OK; done += plan->lanes) {
            add_step(state, first + min64(done, length - plan->lanes));
        }
    }
    pass_step *sorted = keep(state, state->steps, state->step_count, sizeof *sorted);
    if (!sorted) {
        return (pass_schedule){0};
    }
    for (pass_pattern *pattern = state->patterns; pattern < state->patterns + state->pattern_count;
         pattern++) {
        pattern->steps = sorted;
        sorted += pattern->step_count;
        pattern->step_count = 0;
    }
    for (int64_t i = 0; i < state->step_count; i++) {
        pass_pattern *pattern = &state->patterns[state->pattern_of_step[i]];
        pattern->steps[pattern->step_count++] = state->steps[i];
    }
    return (pass_schedule){keep(state, state->patterns, state->pattern_count, sizeof(pass_pattern)),
                           state->pattern_count};
}

bool schedule_pass(const box_plan *plan, pass_plan *pass) {
    kernel *k = plan->owner;
    const axis_cut *cut = &plan->cuts[pass->axis];
    const size_t slots = (size_t)pass->pooled.window.kernel;
    const size_t most_steps = (size_t)(2 * divide_up(pass_results(plan, pass), plan->lanes));
    pass_schedule *schedules = kernel_allocate(k, (size_t)kind_count(cut) * sizeof *schedules);
    scheduler state = {.plan = plan,
                       .pass = pass,
                       .slots = (int64_t)slots,
                       .sources = malloc((size_t)pass->sizes[pass->axis] * slots * sizeof(int32_t)),
                       .wanted = malloc(slots * (size_t)plan->lanes * sizeof(int32_t)),
                       .straight = malloc(slots * sizeof(straight_move)),
                       .shuffled = malloc(slots * (size_t)plan->lanes * sizeof(shuffled_move)),
                       .patterns = malloc(most_steps * sizeof(pass_pattern)),
                       .steps = malloc(most_steps * sizeof(pass_step)),
                       .pattern_of_step = malloc(most_steps * sizeof(int32_t))};
    void *const temporary[] = {state.sources,  state.wanted, state.straight,       state.shuffled,
                               state.patterns, state.steps,  state.pattern_of_step};
    const size_t count = sizeof temporary / sizeof *temporary;
    for (size_t i = 0; i < count; i++) {
        if (!temporary[i]) {
            kernel_refuse(k, "not enough memory to plan the kernel");
        }
    }
    for (int64_t kind = 0; k->status == RB_OK && kind < kind_count(cut); kind++) {
        schedules[kind] = schedule_tile(&state, tile_of_kind(cut, kind));
    }
    for (size_t i = 0; i < count; i++) {
        free(temporary[i]);
    }
    pass->schedules = schedules;
    return k->status == RB_OK;
}
