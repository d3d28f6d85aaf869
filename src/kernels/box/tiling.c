/* Cuts a problem into tiles: small enough for the first-level cache, unless neighbouring tiles
 * would then pool too many of the same sources. */
#include "box/plan.h"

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

int64_t tile_count(const box_plan *plan) {
    int64_t tiles = 1;
    for (int axis = 0; axis < plan->list.count; axis++) {
        tiles *= plan->cuts[axis].tiles;
    }
    return tiles;
}

/* How many stretches of contiguous elements a box of these sizes is. */
static double count_runs(const box_plan *plan, const box_side *side, const int64_t sizes[]) {
    int64_t length = 1;
    const int axis = contiguous_axis(plan, sizes, side->strides, &length);
    return (double)lanes_inside(plan, sizes, -1) / (double)lanes_inside(plan, sizes, axis - 1);
}

static int64_t reach_of(const box_plan *plan, const box_side *side, const int64_t sizes[]) {
    int64_t reach = 1;
    for (int axis = 0; axis < plan->list.count; axis++) {
        reach += max64(sizes[axis] - 1, 0) * side->strides[axis];
    }
    return reach;
}

/* Runs with short gaps between them stream as one. */
static double side_cycles(const box_plan *plan, const box_side *side, const int64_t sizes[]) {
    const double vectors = (double)lanes_inside(plan, sizes, -1) / plan->lanes;
    const double runs = count_runs(plan, side, sizes);
    if (side->is_mapped) {
        return vectors * (2 + 8. / form_size(plan->form)) + runs * 200;
    }
    return fmin(vectors * .5 + runs * 3, (double)reach_of(plan, side, sizes) / plan->lanes * .5);
}

tile_estimate estimate_tile(const box_plan *plan) {
    const int lane_bytes = form_size(plan->form) * (holds_numbers(plan->form) ? 2 : 1);
    int64_t sizes[MAX_DIGITS] = {};
    for (int axis = 0; axis < plan->list.count; axis++) {
        sizes[axis] = plan->cuts[axis].extent;
    }
    const int64_t sources = lanes_inside(plan, sizes, -1);
    int64_t reach = reach_of(plan, &plan->from, sizes);
    tile_estimate estimate = {.overhead = 100 + side_cycles(plan, &plan->from, sizes),
                              .lanes = plan->from.is_mapped ? sources : 0};
    for (const pass_plan *pass = plan->passes; pass < plan->passes + plan->pass_count; pass++) {
        size_results(plan, pass, sizes);
        const int64_t results = lanes_inside(plan, sizes, -1);
        const int64_t steps = round_up(divide_up(results, plan->lanes), BATCH);
        estimate.passes += (double)steps * (3.6 + .9 * (double)pass->taps);
        estimate.overhead += 80;
        estimate.lanes = max64(estimate.lanes, results);
    }
    estimate.overhead += side_cycles(plan, &plan->to, sizes);
    reach = max64(reach, reach_of(plan, &plan->to, sizes));
    estimate.fits = estimate.lanes * lane_bytes <= LARGEST_BOX && reach <= FARTHEST_ELEMENT;
    /* Sources only pass through the cache, but a window's should still be there for the next. */
    const rb_caches *caches = &plan->owner->request->caches;
    const double bytes =
        fmax((double)(estimate.lanes * lane_bytes), (double)(sources * form_size(plan->form)) / 4);
    const double spilled = fmin(fmax(bytes / (double)caches->l1 - .3, 0), 1);
    estimate.slowdown = bytes > 0.3 * (double)caches->l2 ? 2.5 : 1 + .5 * spilled;
    return estimate;
}

static int64_t result_stride(const box_plan *plan, int axis) {
    const pool_axis *pooled = &plan->list.axes[axis].pooled;
    return plan->is_backward ? pooled->src_stride : pooled->dst_stride;
}

/* Where threads take turns along the results in memory, they fight over the lines at each turn. */
static double sharing_slowdown(const box_plan *plan, int threads) {
    int parted = -1; /* the last axis along which threads have different tiles */
    int64_t shares = 1;
    for (int rank = 0; rank < plan->list.count && shares < threads; rank++) {
        const int axis = counted_axis(plan, rank);
        shares *= plan->cuts[axis].tiles;
        parted = plan->cuts[axis].tiles > 1 ? axis : parted;
    }
    bool takes_turns = false;
    for (int axis = 0; axis < plan->list.count && parted >= 0; axis++) {
        takes_turns |=
            plan->cuts[axis].results > 1 && result_stride(plan, axis) > result_stride(plan, parted);
    }
    if (!takes_turns) {
        return 1;
    }
    const rb_arg output = plan->is_backward ? RB_DIFF_SRC : RB_DST;
    const int64_t turn = divide_up(shares, threads) * plan->cuts[parted].tile *
                         result_stride(plan, parted) *
                         element_size(plan->owner->problem->tensors[output].type);
    return 1 + 4. * CACHE_LINE / (double)max64(turn, CACHE_LINE);
}

static double call_cycles(box_plan *plan, int threads) {
    list_passes(plan);
    const tile_estimate tile = estimate_tile(plan);
    return (tile.fits ? tile.slowdown : INFINITY) * sharing_slowdown(plan, threads) *
           (tile.passes + tile.overhead) * (double)divide_up(tile_count(plan), threads);
}

void cut_smallest(box_plan *plan) {
    for (int axis = 0; axis < plan->list.count; axis++) {
        cut_axis(plan, axis, 1);
    }
    list_passes(plan);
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

/* Threads split the results' outermost axis, even where the sources have another. Otherwise they
 * could all be writing to every cache line. */
static int find_lead(const box_plan *plan, int threads) {
    if (threads == 1 || !plan->to.is_mapped || plan->is_backward) {
        return 0;
    }
    int lead = 0;
    for (int axis = 1; axis < plan->list.count; axis++) {
        const pool_axis *pooled = &plan->list.axes[axis].pooled;
        if (pooled->outputs >= threads &&
            pooled->dst_stride > plan->list.axes[lead].pooled.dst_stride) {
            lead = axis;
        }
    }
    return lead;
}

void cut_best(box_plan *plan, int threads) {
    plan->lead = find_lead(plan, threads);
    cut_smallest(plan);
    const int64_t cached = (int64_t)plan->owner->request->caches.l2 / 4 / form_size(plan->form);
    int64_t smallest = 1;
    for (int axis = 0; axis < plan->list.count; axis++) {
        smallest *= plan->cuts[axis].extent;
    }
    search state = {plan, threads, max64(cached, 16 * smallest),
                    .least = call_cycles(plan, threads)};
    memcpy(state.best, plan->cuts, sizeof state.best);
    try_cuts(&state, plan->list.count - 1, 1, false);
    memcpy(plan->cuts, state.best, sizeof state.best);
    list_passes(plan);
}
