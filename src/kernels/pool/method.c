/* Chooses how the window engine does a problem, from estimates of each method's instructions. */
#include "common/tuning.h"
#include "pool/roll.h"
#include "pool/window.h"

#include <math.h>

/* In vector operations. */
typedef struct {
    double load; /* of one tap, into an accumulator's form */
    double combine;
    double finish; /* and store */
    double shuffle;
} unit_costs;

static unit_costs unit_costs_of(const window_plan *plan) {
    const fold_kind kind = plan->fold.kind;
    const bool uses_keys = kind == MAX_F16 || kind == MAX_BF16;
    const bool widens = plan->src_size < plan->lane_size;
    const bool is_aligned = plan->shape.inner % plan->lanes == 0 || widens;
    const double shuffle = moves_words(plan) ? 1.5 : 6;
    return (unit_costs){.load = (uses_keys ? 3.5
                                 : widens  ? 2
                                           : 1) +
                                (is_aligned ? 0 : 1.5),
                        .combine = kind == MAX_F32 || kind == MAX_ANY ? 2.5 : 1,
                        .finish = uses_keys || widens ? 8 : 4,
                        .shuffle = plan->owner->loops->shuffles ? shuffle : 3. * plan->lanes};
}

static bool slides(const window_plan *plan) {
    const rb_window *height = &plan->shape.axes[HEIGHT].window;
    return height->stride == height->dilation && height->kernel >= GROUP_ROWS - 1;
}

static bool shares_edges(const window_plan *plan) {
    const rb_window *height = &plan->shape.axes[HEIGHT].window;
    return height->kernel == 3 && height->stride == 2 * height->dilation && is_flat(plan) &&
           plan->shape.axes[WIDTH].window.kernel == 3;
}

/* Input lines folded for each output row, counting the rows at the borders, which do not slide. */
static double lines_per_row(const window_plan *plan, bool may_slide) {
    const pool_axis *axes = plan->shape.axes;
    const rb_window *height = &axes[HEIGHT].window;
    double lines = (double)height->kernel;
    if (may_slide && slides(plan)) {
        const double borders =
            fmin((double)(plan->spans[HEIGHT].count - 1) / (double)axes[HEIGHT].outputs, 1);
        lines = borders * lines + (1 - borders) * (lines + GROUP_ROWS - 1) / GROUP_ROWS;
    }
    return lines * (double)axes[DEPTH].window.kernel;
}

/* Vectors that cover a row's outputs, when its borders are or are not stretches of their own. */
static double row_vectors(const window_plan *plan, bool has_stretches) {
    const pool_axis *width = &plan->shape.axes[WIDTH];
    const int64_t inner = plan->shape.inner;
    const int64_t step = inner * width->window.stride;
    const int64_t borders = has_stretches ? plan->spans[WIDTH].count - 1 : 0;
    const int64_t interior = max64(width->outputs - borders, 0);
    const int64_t per_pixel = divide_up(inner, plan->lanes);
    const bool has_gaps = (!plan->is_mapped && width->dst_stride != inner) ||
                          (has_stretches && width->src_stride != inner);
    const int64_t vectors = has_gaps        ? interior * per_pixel
                            : step == inner ? divide_up(interior * inner, plan->lanes)
                            : inner < plan->lanes
                                ? divide_up(interior, (plan->lanes - inner) / step + 1)
                                : interior * per_pixel;
    const double part_cost = inner < plan->lanes && !plan->owner->loops->masked_tails ? 3 : 1;
    return (double)vectors + (double)(borders * per_pixel) * part_cost;
}

/* For one output row; infinite if the method does not apply. */
static double row_cost(const window_plan *plan, window_method method) {
    const pool_axis *width = &plan->shape.axes[WIDTH];
    const unit_costs unit = unit_costs_of(plan);
    const double taps = (double)width->window.kernel;
    const bool is_narrow = plan->shape.inner < plan->lanes;
    const bool is_thinned = is_narrow && width->window.stride > 1;
    const bool is_shuffled =
        is_thinned && plan->shape.inner * (width->window.stride + 1) <= plan->lanes;
    const double finish = unit.finish + (is_shuffled ? unit.shuffle : 0);
    const double direct_lines =
        shares_edges(plan) && !is_shuffled ? 2.25 : lines_per_row(plan, !is_thinned);
    const double column = lines_per_row(plan, true) * (unit.load + unit.combine);
    const double stretches = 10 * (double)plan->spans[WIDTH].count;
    switch (method) {
    case WINDOW_STAGED:
        return (double)divide_up(width->along.size * plan->shape.inner, plan->lanes) *
                   (column + 8) +
               row_vectors(plan, !is_narrow) * (taps * (1.5 + unit.combine) + finish + 3) + 30;
    case WINDOW_ROLLING:
        return !can_roll(plan)
                   ? INFINITY
                   : (double)(divide_up(plan->shape.inner, plan->lanes) * (width->outputs + 3)) *
                         ((double)(plan->shape.axes[HEIGHT].window.kernel + 3) / 4 *
                              (unit.load + unit.combine) +
                          (taps <= WIDEST_ROLL ? taps - 1 : taps / 4 + 3) * unit.combine + finish);
    case WINDOW_STRIPS: {
        int vectors = 0;
        const int64_t strips = count_strips(plan, &vectors);
        return strips == 0
                   ? INFINITY
                   : (double)strips *
                         (vectors * ((double)plan->shape.axes[HEIGHT].window.stride * unit.load +
                                     (taps - 1) * unit.combine) +
                          taps * (unit.shuffle + unit.combine) + unit.finish);
    }
    default:
        return !is_native_fold(plan->fold.kind) && method == WINDOW_DIRECT
                   ? INFINITY
                   : row_vectors(plan, true) *
                             (direct_lines * taps * (unit.load + unit.combine) + finish) +
                         stretches;
    }
}

double window_effort(const window_plan *plan, window_method method) {
    const pool_axis *axes = plan->shape.axes;
    const double rows =
        (double)(space_size(&plan->shape.planes) * axes[DEPTH].outputs * axes[HEIGHT].outputs);
    const double vectors =
        (double)problem_bytes(plan->owner->problem) / plan->owner->loops->vector_bytes;
    /* Three or four operations go in the time that one vector streams. */
    return fmax(rows * row_cost(plan, method) / vectors / 3.5, 1);
}

double window_cycles(const window_plan *plan) {
    const pool_axis *axes = plan->shape.axes;
    const double slices = (double)(space_size(&plan->shape.planes) * axes[DEPTH].outputs);
    const double rows = slices * (double)axes[HEIGHT].outputs;
    const double pixels = rows * (double)axes[WIDTH].outputs;
    const double spans = slices * (double)plan->spans[HEIGHT].count;
    const bool has_gaps = axes[WIDTH].src_stride != plan->shape.inner;
    double least = INFINITY;
    for (int method = 0; method < WINDOW_ARGMAX; method++) {
        const double starts = method == WINDOW_STRIPS ? 4 * slices : 40 * slices + 90 * spans;
        const double per_cycle = method == WINDOW_STRIPS ? 2.5 : 2;
        least = fmin(least, rows * row_cost(plan, (window_method)method) / per_cycle + starts);
    }
    const double mapping = 250 * slices + pixels * (double)plan->shape.inner / 4;
    return least + (plan->is_mapped ? mapping : 0) + (has_gaps ? 10 * pixels : 0);
}

/* Whether the method's stores are whole, aligned vectors in the output itself. */
static bool stores_whole_vectors(const window_plan *plan, window_method method) {
    const int64_t inner = plan->shape.inner;
    if (method == WINDOW_ROLLING) { /* it does not finish a cache line before it moves on */
        return inner % plan->lanes == 0 && plan->lanes * plan->dst_size == CACHE_LINE;
    }
    return method != WINDOW_STRIPS && !plan->epilogue && inner % plan->lanes == 0;
}

static bool has_wide_pixels(const window_plan *plan) {
    return plan->shape.inner * plan->src_size >= GROUP_ROWS * plan->owner->loops->vector_bytes;
}

/* Rows that share no input gain nothing from going in groups, and far from the core each is one
 * more stream to follow. Wide pixels have enough vectors of their own to work on at once. */
static bool may_go_singly(const window_plan *plan, window_method method) {
    const rb_window *height = &plan->shape.axes[HEIGHT].window;
    return method == WINDOW_DIRECT && !slides(plan) && !shares_edges(plan) &&
           ((has_wide_pixels(plan) && (height->stride > 1 || height->kernel == 1)) ||
            (height->kernel <= height->stride && is_beyond_shared_cache(plan->owner)));
}

/* Rolling does not go in address order, which costs more the further away the data is, and when
 * pixels are so far apart that they share a few cache sets. */
static double rolling_penalty(const window_plan *plan) {
    const int64_t pixel = plan->shape.inner * plan->src_size;
    const double crowding = pixel % (16 * CACHE_LINE) == 0 ? 1.5 : 1;
    /* One thread can stream its stores from well within the shared cache, which a roll cannot. */
    const bool is_far =
        is_beyond_shared_cache(plan->owner) ||
        (plan->owner->request->threads == 1 &&
         2 * (size_t)problem_bytes(plan->owner->problem) > plan->owner->request->caches.last_level);
    if (is_far) {
        return plan->shape.axes[WIDTH].window.kernel > GROUP_ROWS ? 1.6 : 2.2;
    }
    /* At the end of its rows, a roll's prefetches take cache lines from the next thread. */
    const bool is_brief =
        plan->owner->request->threads > 1 &&
        (size_t)problem_bytes(plan->owner->problem) <
            2 * plan->owner->request->caches.l2 * (size_t)plan->owner->request->threads;
    return crowding * (is_brief ? 1.35 : is_beyond_private_caches(plan->owner) ? 1.15 : 1);
}

static double way_cost(const window_plan *plan, window_way way) {
    const kernel *k = plan->owner;
    double cost = row_cost(plan, way.method);
    /* A chunk is at least four windows wide, even if its scratch then spills from the cache. */
    const int64_t group_scratch = GROUP_ROWS * plan->shape.inner * plan->lane_size * 4 *
                                  plan->shape.axes[WIDTH].window.kernel;
    cost *= way.method == WINDOW_STAGED && group_scratch > (int64_t)k->request->caches.l1 ? 1.4 : 1;
    cost *= way.method == WINDOW_ROLLING ? rolling_penalty(plan) : 1;
    /* A roll's stores are scattered, and stream no better for being spread out. */
    const double effort =
        way.method == WINDOW_ROLLING
            ? 1
            : fmax(window_effort(plan, way.method) / (1.8 * k->request->threads), 1);
    const rb_tensor *dst = &k->problem->tensors[RB_DST];
    const bool is_slight =
        12 * rb_tensor_elements(dst) * plan->dst_size < problem_bytes(k->problem);
    cost *= way.streams == (streaming_pays(k, dst, effort) && !is_slight) ? 1 : 1.2;
    return cost * (way.is_single && plan->shape.inner >= plan->lanes ? .9
                   : way.is_single                                   ? 1.1
                                                                     : 1);
}

window_way choose_way(window_plan *plan) {
    static const char *const names[] = {[WINDOW_DIRECT] = "window.direct",
                                        [WINDOW_STAGED] = "window.staged",
                                        [WINDOW_ROLLING] = "window.rolling",
                                        [WINDOW_STRIPS] = "window.strips"};
    kernel *k = plan->owner;
    const bool streams = may_stream(k, &k->problem->tensors[RB_DST]);
    window_way ways[4 * WINDOW_ARGMAX] = {{WINDOW_STAGED, false, false}};
    double least = INFINITY;
    int count = 0;
    int best = 0;
    for (int i = 0; i < 4 * WINDOW_ARGMAX; i++) {
        const window_way way = {(window_method)(i / 4), i & 1, i & 2};
        const bool applies =
            (!way.streams || (streams && stores_whole_vectors(plan, way.method))) &&
            (!way.is_single || may_go_singly(plan, way.method));
        const double cost = applies ? way_cost(plan, way) : INFINITY;
        best = cost < least ? count : best;
        least = fmin(least, cost);
        if (isfinite(cost)) {
            ways[count++] = way;
        }
    }
    const window_way way = ways[kernel_choose(k, count, best)];
    kernel_name(k, names[way.method]);
    const char *const parts[] = {plan->epilogue ? "map" : NULL,
                                 way.is_single ? "single_rows" : NULL,
                                 way.streams ? "stream" : NULL};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        if (parts[i]) {
            kernel_name(k, parts[i]);
        }
    }
    return way;
}
