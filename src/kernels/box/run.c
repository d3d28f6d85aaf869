/* Runs the box engine's plan. */
#include "box/plan.h"

#include <string.h>

typedef struct {
    int64_t firsts[MAX_DIGITS];
    int64_t sizes[MAX_DIGITS];
} box_bounds;

typedef struct {
    int64_t tiles[MAX_DIGITS];
    box_bounds sources;
    box_bounds results;
} place;

static int64_t origin_of(const box_plan *plan, const box_side *side, const box_bounds *box) {
    int64_t origin = 0;
    for (int axis = 0; axis < plan->list.count; axis++) {
        origin += box->firsts[axis] * side->strides[axis];
    }
    return origin;
}

/* Runs a side's map on each contiguous part of a box, which is dense in scratch. Any numbers go to
 * the workspace with their results. */
static void map_box(const box_plan *plan, const box_side *side, const box_bounds *box, char *values,
                    const char *numbers, char *scratch) {
    int64_t length = 0;
    const int outer_axes = contiguous_axis(plan, box->sizes, side->strides, &length);
    const int64_t count = lanes_inside(plan, box->sizes, -1);
    int64_t position = origin_of(plan, side, box);
    int64_t at[MAX_DIGITS] = {};
    for (int64_t done = 0; done < count; done += length) {
        map_range(side->map, position, position + length, values + done * element_size(side->type),
                  scratch);
        if (numbers) {
            const int size = plan->workspace.size;
            memcpy((char *)plan->workspace.numbers + position * size, numbers + done * size,
                   (size_t)(length * size));
        }
        for (int axis = outer_axes - 1; axis >= 0; axis--) {
            position += side->strides[axis];
            if (++at[axis] < box->sizes[axis]) {
                break;
            }
            position -= at[axis] * side->strides[axis];
            at[axis] = 0;
        }
    }
}

static const tile_program *program_of(const box_plan *plan, const place *at) {
    int64_t kind = 0;
    for (int axis = 0; axis < plan->list.count; axis++) {
        kind =
            kind * kind_count(&plan->cuts[axis]) + kind_of_tile(&plan->cuts[axis], at->tiles[axis]);
    }
    return &plan->programs[kind];
}

static void find_sources(const box_plan *plan, const place *at, int64_t copied, box_pass *job,
                         char *scratch) {
    char *box = scratch + plan->scratch[1];
    const int64_t origin = origin_of(plan, &plan->from, &at->sources);
    const int size = element_size(plan->from.type);
    job->type = plan->from.type;
    if (plan->form == ROUTES) {
        job->workspace = (const char *)plan->workspace.numbers + origin;
    }
    if (plan->from.is_mapped) {
        map_box(plan, &plan->from, &at->sources, box, nullptr, scratch);
        job->from = box;
    } else {
        const char *sources = (const char *)*plan->from.buffer + origin * size;
        job->from = copied ? memcpy(box, sources, (size_t)(copied * size)) : sources;
    }
}

static void aim_at_results(const box_plan *plan, const place *at, box_pass *job) {
    const int64_t origin = origin_of(plan, &plan->to, &at->results);
    job->to = plan->has_results ? (char *)*plan->to.buffer + origin * element_size(plan->to.type)
                                : nullptr;
    if (holds_winners(plan->form)) {
        job->to_numbers = (char *)plan->workspace.numbers + origin * plan->workspace.size;
    }
}

/* Takes the next tile's sources to follow this one's, and to be as many. None, if they have gaps.
 */
static box_prefetch prefetch_after(const box_plan *plan, const place *at) {
    int64_t length = 0;
    if (contiguous_axis(plan, at->sources.sizes, plan->from.strides, &length) > 0) {
        return (box_prefetch){};
    }
    int64_t batches = 0;
    for (int i = 0; i < plan->pass_count; i++) {
        batches += program_of(plan, at)->schedules[i].count;
    }
    const int size = element_size(plan->from.type);
    const int64_t offset = (origin_of(plan, &plan->from, &at->sources) + length) * size;
    const uintptr_t first = (uintptr_t)*plan->from.buffer + (uintptr_t)offset;
    const int64_t lines = divide_up(length * size, max64(batches, 1) * CACHE_LINE);
    return (box_prefetch){first, first + (uintptr_t)(length * size), (uintptr_t)lines * CACHE_LINE};
}

static void run_tile(const box_plan *plan, const place *at, box_pass *job, char *scratch) {
    static const box_output weighed = {.stored.type = RB_F32, .scaling = SCALE_MULTIPLY};
    static const box_output unchanged = {.stored.type = TYPE_LANES};
    const tile_program *program = program_of(plan, at);
    find_sources(plan, at, program->copied, job, scratch);
    bool is_last = false;
    for (int i = 0; !is_last; i++) {
        is_last = i == plan->pass_count - 1;
        job->schedule = program->schedules[i];
        job->output = is_last ? plan->output : plan->passes[i].weighs ? weighed : unchanged;
        job->number_size = is_last ? plan->workspace.size : 0;
        job->to = scratch + plan->scratch[i % 2];
        job->to_numbers = job->to + plan->numbers_scratch;
        if (is_last && !plan->to.is_mapped) {
            aim_at_results(plan, at, job);
        }
        plan->owner->loops->box_fold(job);
        job->type = TYPE_LANES;
        job->from = job->to;
    }
    if (plan->to.is_mapped) {
        map_box(plan, &plan->to, &at->results, job->to,
                holds_winners(plan->form) ? job->to_numbers : nullptr, scratch);
    }
}

static void go_to(const box_plan *plan, place *at, int axis, int64_t tile) {
    const range sources = tile_sources(plan, axis, tile);
    const range results = tile_results(&plan->cuts[axis], tile);
    at->tiles[axis] = tile;
    at->sources.firsts[axis] = sources.first;
    at->sources.sizes[axis] = sources.count;
    at->results.firsts[axis] = results.first;
    at->results.sizes[axis] = results.count;
}

static void run_share(const void *context, const share *work) {
    const box_plan *plan = context;
    box_prefetch ahead = {};
    box_pass job = {.form = plan->form,
                    .zero_point = plan->zero_point,
                    .tables = plan->tables,
                    .box_numbers = plan->numbers_scratch,
                    .ahead = plan->prefetches ? &ahead : nullptr};
    place at = {};
    int64_t rest = work->begin;
    for (int rank = plan->list.count - 1; rank >= 0; rank--) {
        const int axis = counted_axis(plan, rank);
        go_to(plan, &at, axis, rest % plan->cuts[axis].tiles);
        rest /= plan->cuts[axis].tiles;
    }
    for (int64_t unit = work->begin; unit < work->end; unit++) {
        if (plan->prefetches) {
            ahead = prefetch_after(plan, &at);
        }
        run_tile(plan, &at, &job, work->scratch);
        bool carries = unit + 1 < work->end;
        for (int rank = plan->list.count - 1; rank >= 0 && carries; rank--) {
            const int axis = counted_axis(plan, rank);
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
