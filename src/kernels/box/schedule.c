/* Makes the schedules of each kind of tile; schedule.h explains them. */
#include "box/shape.h"
#include "box/tables.h"

#include <math.h>
#include <stdlib.h>

/* One vector of results. */
typedef struct {
    int32_t pattern;
    int32_t from;
    int32_t to;
    int32_t factors;
    int32_t reach;
} step;

typedef struct {
    box_plan *plan;
    drafter desk;
    tables tables;
} scheduler;

static int64_t offset_of(const pass_shape *shape, const box_layout *in, const box_place *place) {
    int64_t offset = 0;
    for (int axis = 0; axis < shape->plan->list.count; axis++) {
        offset += place->at[axis] * in->pitches[axis];
    }
    return offset;
}

static bool has_factors(const pass_shape *shape) {
    const box_plan *plan = shape->plan;
    const bool is_last = shape->pass == &plan->passes[plan->pass_count - 1];
    return shape->pass->weighs ||
           (is_last && (plan->recasts || plan->output.scaling != SCALE_NONE));
}

static step draft_step(scheduler *state, const pass_shape *shape, box_place place, int width) {
    const int bytes = state->plan->owner->loops->vector_bytes;
    pattern_draft *draft = draft_pattern(&state->desk, shape, place, width);
    draft->pattern->vectors =
        tables_put(&state->tables, draft->vectors, (size_t)(draft->vector_count * bytes), bytes);
    const size_t size = sizeof(pass_pattern) + (size_t)draft->move_count * sizeof(pass_move);
    step made = {tables_put(&state->tables, draft->pattern, size, sizeof(pass_move)), draft->origin,
                 (int32_t)offset_of(shape, &shape->to, &place), .reach = draft->reach};
    if (has_factors(shape)) {
        double factors[WIDEST_VECTOR];
        made.factors =
            tables_put(&state->tables, factors, fill_factors(shape, place, width, factors), bytes);
    }
    return made;
}

/* An outer axis along which steps differ in nothing but their offsets, and that the place is not at
 * the start of; -1 if there is none. */
static int repeating_axis(const pass_shape *shape, packing cut, const box_place *place) {
    for (int axis = 0; axis < cut.axis; axis++) {
        const box_axis *along = &shape->plan->list.axes[axis];
        const bool varies = has_factors(shape) && (along->divides || along->has_empty);
        if (place->at[axis] > 0 && !pools_axis(shape, axis) && !varies) {
            return axis;
        }
    }
    return -1;
}

static void list_steps(scheduler *state, const pass_shape *shape, packing cut, step steps[],
                       int64_t count) {
    const int64_t per_stretch = divide_up(cut.length, cut.width);
    for (int64_t i = 0; i < count; i++) {
        const box_place place =
            place_of(shape, i / per_stretch * cut.length +
                                min64(i % per_stretch * cut.width, cut.length - cut.width));
        const int axis = repeating_axis(shape, cut, &place);
        if (axis >= 0) {
            steps[i] = steps[i - lanes_inside(state->plan, shape->to.sizes, axis) / cut.length *
                                     per_stretch];
            steps[i].from += (int32_t)shape->from.pitches[axis];
            steps[i].to += (int32_t)shape->to.pitches[axis];
        }
        /* The first steps may have been drafted round the room's start, which the rest are not at.
         */
        if (axis < 0 || steps[i].from + steps[i].reach > shape->room.first + shape->room.count ||
            steps[i].from - shape->from.pitches[axis] < shape->room.first + state->plan->lanes) {
            steps[i] = draft_step(state, shape, place, cut.width);
        }
    }
}

static int by_pattern(const void *left, const void *right) {
    const step *a = left;
    const step *b = right;
    return a->pattern != b->pattern ? a->pattern - b->pattern : a->to - b->to;
}

static int by_address(const void *left, const void *right) {
    return ((const pass_batch *)left)->to[0] - ((const pass_batch *)right)->to[0];
}

/* Counts the batches, and stores them unless `batches` is null. A short one repeats its last step.
 */
static int32_t list_batches(const step steps[], int64_t count, pass_batch *batches) {
    int32_t made = 0;
    for (const step *next = steps; next < steps + count; made++) {
        pass_batch batch = {.pattern = next->pattern};
        for (int i = 0; i < BATCH; i++) {
            next += next < steps + count && next->pattern == batch.pattern;
            batch.from[i] = next[-1].from;
            batch.to[i] = next[-1].to;
            batch.factors[i] = next[-1].factors;
        }
        if (batches) {
            batches[made] = batch;
        }
    }
    return made;
}

static uint32_t number_span(const pass_shape *shape) {
    int64_t span = UINT8_MAX + 1;
    for (int axis = 0; axis < shape->plan->list.count; axis++) {
        span = pools_axis(shape, axis) ? min64(span, shape->number_steps[axis]) : span;
    }
    return (uint32_t)span;
}

static pass_schedule schedule_pass(scheduler *state, const pass_shape *shape) {
    kernel *k = state->plan->owner;
    const int64_t results = lanes_inside(state->plan, shape->to.sizes, -1);
    if (results == 0) {
        return (pass_schedule){};
    }
    state->desk.fills_vectors = false;
    const packing cut = choose_packing(&state->desk, shape, INFINITY);
    state->desk.fills_vectors = true;
    const int64_t count = results / cut.length * divide_up(cut.length, cut.width);
    step *steps = calloc((size_t)count, sizeof *steps);
    if (!steps) {
        kernel_refuse(k, "not enough memory to plan the kernel");
        return (pass_schedule){};
    }
    list_steps(state, shape, cut, steps, count);
    qsort(steps, (size_t)count, sizeof *steps, by_pattern);
    const int32_t batch_count = list_batches(steps, count, nullptr);
    pass_batch *batches = kernel_allocate(k, (size_t)batch_count * sizeof *batches);
    if (batches) {
        list_batches(steps, count, batches);
        qsort(batches, (size_t)batch_count, sizeof *batches, by_address);
    }
    free(steps);
    return (pass_schedule){batches, batch_count, cut.width, number_span(shape), shape->is_ordered};
}

static tile_program schedule_kind(scheduler *state, int64_t kind) {
    const box_plan *plan = state->plan;
    range tiles[MAX_DIGITS] = {};
    for (int axis = plan->list.count - 1; axis >= 0; axis--) {
        tiles[axis] = tiles_of_kind(&plan->cuts[axis], kind % kind_count(&plan->cuts[axis]));
        kind /= kind_count(&plan->cuts[axis]);
    }
    pass_shape shapes[MOST_PASSES];
    const tile_program program = {
        kernel_allocate(plan->owner, (size_t)plan->pass_count * sizeof(pass_schedule)),
        shape_passes(plan, tiles, shapes)};
    for (int i = 0; i < plan->pass_count && plan->owner->status == RB_OK; i++) {
        program.schedules[i] = schedule_pass(state, &shapes[i]);
    }
    return program;
}

bool schedule_tiles(box_plan *plan) {
    kernel *k = plan->owner;
    int64_t kinds = 1;
    for (int axis = 0; axis < plan->list.count; axis++) {
        kinds *= kind_count(&plan->cuts[axis]);
    }
    tile_program *programs = kernel_allocate(k, (size_t)kinds * sizeof *programs);
    scheduler state = {plan, .tables = {.owner = k}};
    const bool can_draft = begin_drafter(&state.desk, plan);
    for (int64_t kind = 0; can_draft && kind < kinds && k->status == RB_OK; kind++) {
        programs[kind] = schedule_kind(&state, kind);
    }
    end_drafter(&state.desk);
    plan->programs = programs;
    plan->tables = tables_finish(&state.tables);
    return k->status == RB_OK;
}
