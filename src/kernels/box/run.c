/* Runs the box engine's plan. A work unit is a tile. */
#include "box/box.h"

/* A box on its way between a tensor and scratch. */
typedef struct {
    const box_plan *plan;
    const box_side *side;
    const box_conversion *how;
    bool loads;
    const range *ranges;
    char *tensor;
    char *box;
    const char *factors;
    char *staging; /* for a map's tile */
    char *scratch;
} transfer;

static void move_rows(const transfer *job, int64_t element, int64_t lane, int64_t length) {
    const box_side *side = job->side;
    const isa_loops *loops = job->plan->owner->loops;
    const box_conversion *how = job->how;
    const int size = how->number_size ? how->number_size : element_size(how->stored.type);
    const bool has_rows = side->row_axis >= 0;
    box_rows rows = {how, .rows = has_rows ? job->ranges[side->row_axis].count : 1,
                     .length = length, .tensor_pitch = has_rows ? side->strides[side->row_axis] : 0,
                     .box_pitch = has_rows ? side->pitches[side->row_axis] : 0};
    const int64_t calls = side->is_mapped ? rows.rows : 1;
    rows.rows = side->is_mapped ? 1 : rows.rows;
    for (int64_t i = 0; i < calls; i++, element += rows.tensor_pitch, lane += rows.box_pitch) {
        rows.tensor = side->is_mapped ? job->staging : job->tensor + element * size;
        rows.box = job->box + lane * form_size(how->form);
        rows.factors = job->factors ? job->factors + lane * factor_size(how->form) : NULL;
        if (side->is_mapped && job->loads) {
            map_range(job->plan->gather, element, element + length, job->staging, job->scratch);
        }
        (job->loads ? loops->box_load : loops->box_store)(&rows);
        if (side->is_mapped && !job->loads) {
            map_range(job->plan->epilogue, element, element + length, job->staging, job->scratch);
        }
    }
}

static void move_from_axis(const transfer *job, int axis, int64_t element, int64_t lane,
                           int64_t length) {
    if (axis >= job->side->row_axis) {
        move_rows(job, element, lane, length);
        return;
    }
    for (int64_t i = 0; i < job->ranges[axis].count; i++) {
        move_from_axis(job, axis + 1, element + i * job->side->strides[axis],
                       lane + i * job->side->pitches[axis], length);
    }
}

static void move_box(const transfer *job) {
    const box_side *side = job->side;
    int64_t element = 0;
    int64_t length = 1;
    for (int axis = 0; axis < job->plan->list.count; axis++) {
        if (job->ranges[axis].count == 0) {
            return;
        }
        element += job->ranges[axis].first * side->strides[axis];
        length += axis >= side->run_axis ? (job->ranges[axis].count - 1) * side->pitches[axis] : 0;
    }
    move_from_axis(job, 0, element, 0, length);
}

/* Takes the tile's keys to f32, through their stored form. */
static void recast(const box_plan *plan, char *box, char *spare) {
    const box_conversion to_floats = {SUMS_F32, plan->load.stored, .factor = 1};
    box_rows rows = {&plan->load, spare, box, .rows = 1, .length = plan->to.size};
    plan->owner->loops->box_store(&rows);
    rows.how = &to_floats;
    plan->owner->loops->box_load(&rows);
}

typedef struct {
    int64_t tiles[MAX_DIGITS];
    range sources[MAX_DIGITS];
    range results[MAX_DIGITS];
} place;

static void run_tile(const box_plan *plan, const place *at, char *scratch) {
    const char *factors = tile_factors(plan, at->tiles);
    char *box = scratch + plan->scratch[0];
    char *spare = scratch + plan->scratch[1];
    move_box(&(transfer){plan, &plan->from, &plan->load, true, at->sources, *plan->source, box,
                         plan->is_backward ? factors : NULL, spare, scratch});
    for (const pass_plan *pass = plan->passes; pass < plan->passes + plan->pass_count; pass++) {
        const int64_t kind = kind_of_tile(&plan->cuts[pass->axis], at->tiles[pass->axis]);
        char *const results = spare;
        plan->owner->loops->box_fold(&(box_pass){plan->form, &pass->schedules[kind], box, results});
        spare = box;
        box = results;
    }
    if (plan->has_numbers) {
        const box_conversion numbers = {plan->form, .number_size = plan->workspace->size};
        move_box(&(transfer){plan, &plan->numbers, &numbers, false, at->results,
                             plan->workspace->numbers, .box = box});
    }
    if (plan->recasts) {
        recast(plan, box, spare);
    }
    if (plan->has_results) {
        move_box(&(transfer){plan, &plan->to, &plan->store, false, at->results, *plan->result, box,
                             plan->is_backward ? NULL : factors, spare, scratch});
    }
}

static void go_to(const box_plan *plan, place *at, int axis, int64_t tile) {
    at->tiles[axis] = tile;
    at->sources[axis] = tile_sources(plan, axis, tile);
    at->results[axis] = tile_results(&plan->cuts[axis], tile);
}

static void run_share(const void *context, const share *work) {
    const box_plan *plan = context;
    place at = {0};
    int64_t rest = work->begin;
    for (int axis = plan->list.count - 1; axis >= 0; axis--) {
        go_to(plan, &at, axis, rest % plan->cuts[axis].tiles);
        rest /= plan->cuts[axis].tiles;
    }
    for (int64_t unit = work->begin; unit < work->end; unit++) {
        run_tile(plan, &at, work->scratch);
        bool carries = true;
        for (int axis = plan->list.count - 1; axis >= 0 && carries; axis--) {
            carries = at.tiles[axis] + 1 == plan->cuts[axis].tiles;
            if (plan->cuts[axis].tiles > 1) {
                go_to(plan, &at, axis, carries ? 0 : at.tiles[axis] + 1);
            }
        }
    }
}

void add_box_stage(const box_plan *plan, stage_kind kind) {
    kernel_add_stage(plan->owner, (stage){run_share, plan, tile_count(plan), 1, kind});
}
