/* Cuts a problem into tiles: small enough for the first-level cache, unless neighbouring tiles
 * would then load too many of the same sources. */
#include "box/box.h"

#include <math.h>
#include <string.h>

range tile_sources(const box_plan *plan, int axis, int64_t tile) {
    const pool_axis *pooled = &plan->list.axes[axis].pooled;
    const rb_window *window = &pooled->window;
    const range results = tile_results(&plan->cuts[axis], tile);
    if (plan->is_backward) {
        return windows_over(pooled, results);
    }
    const int64_t first = results.first * window->stride - window->pad_begin;
    return clip_range(first, first + window_extent(pooled, results.count), pooled->along.size);
}

static int64_t result_count(const box_plan *plan, int axis) {
    const pool_axis *pooled = &plan->list.axes[axis].pooled;
    return plan->is_backward ? pooled->along.size : pooled->outputs;
}

/* The results that only whole windows have to do with. */
static range inner_results(const box_plan *plan, int axis) {
    const rb_window *window = &plan->list.axes[axis].pooled.window;
    const range whole = plan->list.axes[axis].whole;
    if (!plan->is_backward || whole.count == 0) {
        return whole;
    }
    return clip_range((whole.first - 1) * window->stride - window->pad_begin + window_reach(window),
                      (whole.first + whole.count) * window->stride - window->pad_begin,
                      result_count(plan, axis));
}

/* Tiles of about `wanted` results. They are as long as a border, so that there are few kinds; and
 * inner ones all meet the windows alike. */
static void cut_axis(box_plan *plan, int axis, int64_t wanted) {
    const pool_axis *pooled = &plan->list.axes[axis].pooled;
    const int64_t stride = pooled->window.stride;
    const int64_t results = result_count(plan, axis);
    const range inner = inner_results(plan, axis);
    const int64_t border = max64(inner.first, results - inner.first - inner.count);
    const int64_t even = divide_up(results, divide_up(results, max64(wanted, 1)));
    const int64_t vector = axis == plan->list.count - 1 && even > plan->lanes ? plan->lanes : 1;
    const int64_t tile = min64(
        round_up(round_up(max64(even, border), vector), plan->is_backward ? stride : 1), results);
    const int64_t reach = window_reach(&pooled->window);
    const int64_t first = divide_up(inner.first, tile);
    plan->cuts[axis] =
        (axis_cut){results, tile, divide_up(results, tile),
                   plan->is_backward ? min64((tile + reach - 2) / stride + 1, pooled->outputs)
                                     : min64(window_extent(pooled, tile), pooled->along.size),
                   clip_range(first, (inner.first + inner.count) / tile, INT64_MAX)};
}

/* With `spans_gaps`, short runs are loaded together with what lies between them. */
static void lay_out(const box_plan *plan, box_side *side, bool holds_sources, bool spans_gaps) {
    int64_t elements = 1;
    side->size = side->runs = 1;
    side->run_axis = plan->list.count;
    side->row_axis = -1;
    for (int axis = plan->list.count - 1; axis >= 0; axis--) {
        const int64_t extent = holds_sources ? plan->cuts[axis].extent : plan->cuts[axis].tile;
        const int64_t stride = side->strides[axis];
        const bool is_near = spans_gaps && stride > side->size && side->size < 8 * plan->lanes &&
                             stride <= 3 * elements + 13;
        const bool joins =
            side->run_axis == axis + 1 && (extent == 1 || stride == side->size || is_near);
        side->pitches[axis] = joins ? stride : side->size;
        side->run_axis -= joins;
        side->row_axis = !joins && extent > 1 && side->row_axis < 0 ? axis : side->row_axis;
        side->runs *= joins ? 1 : extent;
        side->size += (extent - 1) * side->pitches[axis];
        elements *= extent;
    }
}

static void follow_cuts(box_plan *plan) {
    lay_out(plan, &plan->from, true, !plan->from.is_mapped);
    lay_out(plan, &plan->to, false, false);
    lay_out(plan, &plan->numbers, false, false);
    list_passes(plan);
}

int64_t tile_count(const box_plan *plan) {
    int64_t tiles = 1;
    for (int axis = 0; axis < plan->list.count; axis++) {
        tiles *= plan->cuts[axis].tiles;
    }
    return tiles;
}

static double side_cycles(const box_plan *plan, const box_side *side, double per_vector) {
    const double vectors = (double)side->size / plan->lanes;
    return side->is_mapped
               ? vectors * (per_vector + 8. / form_size(plan->form)) + (double)side->runs * 200
               : vectors * per_vector + (double)side->runs * 12;
}

static double call_cycles(const box_plan *plan, int threads) {
    const rb_caches *caches = &plan->owner->request->caches;
    const double widening = plan->form == SUMS_16 ? 2 : 1;
    double cycles = side_cycles(plan, &plan->from, 2.5) +
                    (plan->has_results ? side_cycles(plan, &plan->to, 2.5 * widening) : 0) +
                    (plan->has_numbers ? side_cycles(plan, &plan->numbers, 2) : 0);
    for (int i = 0; i < plan->pass_count; i++) {
        cycles += pass_cycles(plan, &plan->passes[i]);
    }
    const double bytes = (double)largest_box(plan);
    const double spilled = fmin(fmax(bytes / (double)caches->l1 - .35, 0), 1);
    cycles *= bytes > LARGEST_BOX ? 100 : bytes > 0.3 * (double)caches->l2 ? 3 : 1 + .6 * spilled;
    return 1.3 * (cycles + 300) * (double)divide_up(tile_count(plan), threads);
}

void cut_smallest(box_plan *plan) {
    for (int axis = 0; axis < plan->list.count; axis++) {
        cut_axis(plan, axis, 1);
    }
    follow_cuts(plan);
}

typedef struct {
    box_plan *plan;
    int threads;
    int64_t most_lanes;
    double least;
    axis_cut best[MAX_DIGITS];
} search;

/* Tries tiles of a few lengths along this axis and those outside it. Once an axis has been cut, the
 * box would gain more from a longer tile there than from more than one step of an outer axis,
 * unless that is pooled. */
static void try_cuts(search *state, int axis, int64_t lanes, bool is_cut) {
    box_plan *plan = state->plan;
    if (axis < 0) {
        follow_cuts(plan);
        const double cycles = call_cycles(plan, state->threads);
        if (cycles < state->least) {
            state->least = cycles;
            memcpy(state->best, plan->cuts, sizeof state->best);
        }
        return;
    }
    const axis_cut *cut = &plan->cuts[axis];
    const bool takes_one = is_cut && plan->list.axes[axis].pooled.window.kernel == 1;
    int64_t last = INT64_MAX;
    for (int64_t wanted = takes_one ? 1 : result_count(plan, axis); wanted > 0;
         wanted = wanted * (is_cut ? 2 : 3) / 4) {
        cut_axis(plan, axis, wanted);
        if (cut->tile < last && lanes * cut->extent <= state->most_lanes) {
            last = cut->tile;
            try_cuts(state, axis - 1, lanes * cut->extent, is_cut || cut->tiles > 1);
        }
    }
}

double cut_best(box_plan *plan, int threads) {
    cut_smallest(plan);
    const int64_t cached = (int64_t)plan->owner->request->caches.l2 / 4 / form_size(plan->form);
    search state = {plan, threads, max64(cached, 16 * plan->from.size),
                    .least = call_cycles(plan, threads)};
    memcpy(state.best, plan->cuts, sizeof state.best);
    try_cuts(&state, plan->list.count - 1, 1, false);
    memcpy(plan->cuts, state.best, sizeof state.best);
    follow_cuts(plan);
    return state.least;
}
