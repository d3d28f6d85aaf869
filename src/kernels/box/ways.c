/* Finds the ways in which the box engine can do a problem, and which of them should be fastest. */
#include "box/shape.h"
#include "common/tuning.h"

#include <math.h>

enum {
    /* Patterns grow with the taps of windows that overlap. */
    MOST_OVERLAP = 64,
    LONGEST_WINDOW = 1024,
    MOST_JOINED_TAPS = 16
};

static bool has_short_patterns(const axis_list *list) {
    for (int axis = 0; axis < list->count; axis++) {
        const rb_window *window = &list->axes[axis].pooled.window;
        if (!is_lone_run(&list->axes[axis]) &&
            window->kernel > min64(MOST_OVERLAP * window->stride, LONGEST_WINDOW)) {
            return false;
        }
    }
    return true;
}

static bool is_maximum_gradient(const rb_problem *problem) {
    return problem->alg == RB_MAX && problem->dir == RB_BACKWARD;
}

bool fits_boxes(const rb_problem *problem) {
    const rb_request request = {.caches = {1, 1, 1}};
    box_plan plan = {.owner = &(kernel){.request = &request}};
    outline_boxes(problem, &plan, WIDEST_VECTOR, is_maximum_gradient(problem));
    if (plan.form == FORM_COUNT || !has_short_patterns(&plan.list) ||
        (is_maximum_gradient(problem) && !fits_scatter(&plan.list))) {
        return false;
    }
    cut_smallest(&plan);
    return estimate_tile(&plan).fits;
}

static bool first_pass_misses(const box_plan *plan) {
    bool misses = false;
    for (int axis = 0; axis < plan->list.count && !plan->is_backward; axis++) {
        misses |= (plan->passes[0].axes >> axis & 1) &&
                  overfills_a_set(&plan->list.axes[axis].pooled, element_size(plan->from.type));
    }
    return misses;
}

/* Of the middle tile, times their number. It may be infinite once that is past `most`. */
static double way_cycles(box_plan *plan, double most) {
    cut_smallest(plan);
    for (int i = 0; i < plan->pass_count; i++) {
        const pass_plan *pass = &plan->passes[i];
        if ((pass->axes & (pass->axes - 1)) && pass->taps > MOST_JOINED_TAPS) {
            return INFINITY;
        }
    }
    cut_best(plan, 1);
    const tile_estimate tile = estimate_tile(plan);
    range tiles[MAX_DIGITS] = {};
    double count = 1;
    for (int axis = 0; axis < plan->list.count; axis++) {
        const axis_cut *cut = &plan->cuts[axis];
        tiles[axis] = (range){(cut->tiles - 1) / 2, 1};
        count *= (double)cut->results / (double)cut->tile;
    }
    if (!tile.fits) {
        return INFINITY;
    }
    pass_shape shapes[MOST_PASSES];
    shape_passes(plan, tiles, shapes);
    drafter desk;
    double cycles = begin_drafter(&desk, plan) ? tile.overhead : INFINITY;
    for (int i = 0; i < plan->pass_count && isfinite(cycles); i++) {
        cycles +=
            choose_packing(&desk, &shapes[i], most / (tile.slowdown * count) - cycles).cycles *
            (i == 0 && first_pass_misses(plan) ? 1.6 : 1);
    }
    end_drafter(&desk);
    /* Passes over scratch leave the path to memory idle. */
    const double lines = (double)problem_bytes(plan->owner->problem) / CACHE_LINE;
    return cycles * tile.slowdown * count + (is_beyond_private_caches(plan->owner) ? lines : 0);
}

static void rank_way(box_ways *ways, box_way way) {
    if (way.cycles < ways->best.cycles) {
        *ways = (box_ways){way, ways->best};
    } else if (way.cycles < ways->second.cycles) {
        ways->second = way;
    }
}

static box_ways rank_passes(box_plan plan, double most) {
    box_ways ways = {{.cycles = INFINITY}, {.cycles = INFINITY}};
    unsigned groupings = 1;
    for (int axis = 0, seen = 0; axis < plan.list.count; axis++) {
        groupings <<= is_pooled(&plan.list.axes[axis].pooled) && seen++ > 0;
    }
    const bool may_convert =
        holds_keys(plan.form)
            ? !rb_type_is_integer(plan.from.type)
            : plan.form == SUMS_F32 && plan.from.type != RB_F32 && !weighs_sources(&plan);
    for (unsigned i = 0; i < 4 * groupings; i++) {
        plan.way = (box_way){.converts_first = i & 1, .inner_first = i & 2, .joins = i / 4};
        /* A route's number gives up its outermost digit first. */
        const bool has_order = plan.way.joins != groupings - 1 && plan.form != ROUTES;
        if ((may_convert || !plan.way.converts_first) && (has_order || !plan.way.inner_first)) {
            plan.way.cycles = way_cycles(&plan, fmin(ways.second.cycles, most));
            rank_way(&ways, plan.way);
        }
    }
    return ways;
}

box_way find_workspace_way(const box_plan *outline) {
    return rank_passes(*outline, INFINITY).best;
}

box_ways find_box_ways(kernel *k, double most) {
    box_ways ways = {{.cycles = INFINITY}, {.cycles = INFINITY}};
    box_plan plan = {.owner = k};
    if (!fits_boxes(k->problem)) {
        return ways;
    }
    outline_boxes(k->problem, &plan, k->loops->vector_bytes, false);
    if (plan.form != FORM_COUNT) {
        ways = rank_passes(plan, most);
    }
    if (is_maximum_gradient(k->problem)) {
        rank_way(&ways, (box_way){scatter_cycles(k, &plan.list), .scatters = true});
    }
    return ways;
}
