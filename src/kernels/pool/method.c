/* Chooses how the window engine does a problem. */
#include "common/tuning.h"
#include "pool/window.h"

#include <math.h>

enum { WIDE_PIXEL = 16 * CACHE_LINE }; /* bytes */

/* Whether a way stores whole vectors in the output itself, and finishes each cache line before it
 * begins another. Streaming parts of several lines can take six times as long. */
static bool stores_whole_lines(const window_plan *plan, window_way way) {
    const int64_t inner = plan->shape.inner;
    if (way.method == WINDOW_ROLLING) {
        return inner % plan->lanes == 0 && plan->lanes * plan->dst_size == CACHE_LINE;
    }
    const int64_t pixel = inner * plan->dst_size;
    return way.method != WINDOW_STRIPS && !plan->epilogue && inner % plan->lanes == 0 &&
           (pixel % CACHE_LINE == 0 ||
            (way.is_single && CACHE_LINE % pixel == 0 && !this_cpu()->has_mesh));
}

/* Whether a pixel has as many vectors as a group has rows. */
static bool fills_a_tile(const window_plan *plan) {
    return plan->shape.inner * plan->src_size >= GROUP_ROWS * plan->owner->loops->vector_bytes;
}

/* A column of such pixels has one set of the first-level cache, and few of the second. */
static bool is_crowded(const window_plan *plan) {
    return plan->shape.inner * plan->src_size % (64 * CACHE_LINE) == 0 &&
           2 * (size_t)problem_bytes(plan->owner->problem) >= plan->owner->request->caches.l2;
}

/* A group of 3x3 windows at stride 2 reads nine rows. If those share a set of the first-level
 * cache, a line is gone before the next vector wants the rest of it. */
static bool evicts_halves(const window_plan *plan) {
    return shares_edges(plan) && plan->src_size == 4 && !this_cpu()->has_line_wide_vectors &&
           fills_a_tile(plan) && plan->shape.axes[HEIGHT].src_stride * 4 % (64 * CACHE_LINE) == 0;
}

/* Rows that share no input gain nothing from going in groups, and far from the core each is one
 * more stream to follow. A pixel that fills a tile gives enough to work on at once. */
static bool may_go_singly(const window_plan *plan, window_method method) {
    const rb_window *height = &plan->shape.axes[HEIGHT].window;
    const bool gains = (fills_a_tile(plan) && (height->stride > 1 || height->kernel == 1)) ||
                       (height->kernel <= height->stride && is_beyond_shared_cache(plan->owner));
    return method == WINDOW_DIRECT && (is_crowded(plan) || evicts_halves(plan) ||
                                       (gains && !slides(plan) && !shares_edges(plan)));
}

/* A lone row takes a pixel's vectors in tiles of 8, 4, 2 and 1, of which the last two are slow. */
static bool suits_single_rows(const window_plan *plan) {
    const int64_t vectors = divide_up(plan->shape.inner, plan->lanes);
    return plan->shape.inner >= plan->lanes && (!slides(plan) || is_crowded(plan)) &&
           (plan->src_size == 4 || this_cpu()->has_line_wide_vectors) &&
           (is_beyond_shared_cache(plan->owner) || (vectors > 4 && vectors % 4 == 0) ||
            vectors > 12);
}

/* The cost of a row on its own, relative to a row in a group. Rows whose pitch puts them in the
 * same few sets of the cache gain from a group only if their windows overlap by half or more. */
static double single_row_cost(const window_plan *plan) {
    const pool_axis *height = &plan->shape.axes[HEIGHT];
    const bool competes = plan->src_size == 4 &&
                          height->src_stride * plan->src_size % (16 * CACHE_LINE) == 0 &&
                          height->window.kernel < 2 * row_lines(plan);
    const bool is_close = !competes && !is_beyond_shared_cache(plan->owner);
    return (suits_single_rows(plan) ? .9 : 1.1) / (1 - (is_close ? overlap_saving(plan) : 0));
}

bool choose_lone_searches(window_plan *plan) {
    const bool shares_lines = slides(plan) || shares_edges(plan);
    const bool is_wide =
        plan->shape.inner >= plan->lanes * (this_cpu()->has_line_wide_vectors ? 1 : 4);
    const bool is_single = kernel_choose(plan->owner, 2, is_wide && !shares_lines);
    if (is_single) {
        kernel_name(plan->owner, "single_rows");
    }
    return is_single;
}

/* Rolling does not go in address order, and only large windows save enough to make up for that far
 * from the core. In address order, one thread can also stream its stores early, and several get in
 * each other's way less. */
static double rolling_penalty(const window_plan *plan) {
    const kernel *k = plan->owner;
    if (plan->shape.axes[WIDTH].window.kernel > GROUP_ROWS) {
        return crowds_shared_cache(k) ? 1.2 : 1;
    }
    const int64_t pixel = plan->shape.inner * plan->src_size;
    /* At such a pitch, a group's rows and columns all fall in two sets of the first-level cache. */
    if (crowds_shared_cache(k) || pixel % (32 * CACHE_LINE) == 0) {
        return 2.2;
    }
    if (sums_bytes(plan->fold.kind)) { /* which load as fast as their history does */
        return this_cpu()->splits_vectors ? 1 : 1.55;
    }
    if (plan->src_size < 4 && !traits_of(plan->fold.kind).sums) {
        return 1;
    }
    const bool is_wide = pixel >= WIDE_PIXEL;
    const bool suits_order =
        k->request->threads == 1 || this_cpu()->has_mesh
            ? is_wide && is_beyond_private_caches(k)
            : is_wide || plan->src_size == 4 || output_rows(plan) < 24 * k->request->threads;
    return suits_order ? 1.55 : 1;
}

/* The hardware's prefetchers follow rolls, strips and the many lines of overlapping windows less
 * well. Strips of f32 have time to spare. */
bool prefetching_pays(const window_plan *plan) {
    const bool has_many_lines =
        shares_strides(plan) && plan->shape.axes[HEIGHT].window.kernel > 2 * row_lines(plan);
    const kernel *k = plan->owner;
    const bool is_direct = plan->method == WINDOW_DIRECT || plan->method == WINDOW_ARGMAX;
    if (is_direct && this_cpu()->has_mesh) {
        /* Such loads keep too few lines on their way. */
        const bool is_narrow = plan->shape.inner * plan->src_size < CACHE_LINE &&
                               plan->shape.axes[WIDTH].window.stride > 1;
        return is_narrow || (sums_bytes(plan->fold.kind) && !hardware_fetches_ahead(k));
    }
    if (is_direct && !this_cpu()->has_line_wide_vectors && !this_cpu()->has_weak_prefetchers) {
        return sums_bytes(plan->fold.kind) && crowds_shared_cache(k);
    }
    if (plan->method == WINDOW_ROLLING && !this_cpu()->has_line_wide_vectors) {
        return 3. * (double)problem_bytes(k->problem) > shared_cache_bytes(k) || k->request->cold;
    }
    return is_beyond_shared_cache(k) || (plan->method == WINDOW_STRIPS && plan->src_size == 4) ||
           (crowds_shared_cache(k) && (plan->method == WINDOW_ROLLING || has_many_lines));
}

static double way_cost(const window_plan *plan, window_way way) {
    const kernel *k = plan->owner;
    double cost = row_cost(plan, way.method);
    /* A chunk is at least four windows wide, even if its scratch then spills from the cache. */
    const int64_t group_scratch = GROUP_ROWS * plan->shape.inner * plan->lane_size * 4 *
                                  plan->shape.axes[WIDTH].window.kernel;
    const bool spills = group_scratch > (int64_t)k->request->caches.l1;
    cost *= way.method == WINDOW_STAGED && spills && plan->shape.inner % plan->lanes == 0 ? 1.2 : 1;
    cost *= way.method == WINDOW_ROLLING ? rolling_penalty(plan) : 1;
    /* Sliding windows of wide pixels wait for the cache more than their instructions show. */
    const double least_effort =
        slides(plan) && plan->shape.inner * plan->src_size >= WIDE_PIXEL ? 1.5 : 1.4;
    /* A roll's stores are scattered, and stream no better for being spread out. */
    const double effort =
        way.method == WINDOW_ROLLING
            ? 1
            : fmax(window_effort(plan, way.method) / (1.8 * k->request->threads), least_effort);
    const rb_tensor *dst = &k->problem->tensors[RB_DST];
    const bool is_slight =
        12 * rb_tensor_elements(dst) * plan->dst_size < problem_bytes(k->problem);
    cost *= way.streams == (streaming_pays(k, effort) && !is_slight) ? 1 : 1.2;
    return cost * (way.is_single ? single_row_cost(plan) : 1);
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
        const bool applies = (!way.streams || (streams && stores_whole_lines(plan, way))) &&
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
    const char *const parts[] = {plan->epilogue ? "map" : nullptr,
                                 way.is_single ? "single_rows" : nullptr,
                                 way.streams ? "stream" : nullptr};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        if (parts[i]) {
            kernel_name(k, parts[i]);
        }
    }
    return way;
}
