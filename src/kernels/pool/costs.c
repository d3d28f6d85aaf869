/* Estimates the instructions of each of the window engine's methods. */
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
    const double choosing = is_native_fold(kind) ? 0 : 8; /* by the source's type */
    const bool is_aligned = plan->shape.inner % plan->lanes == 0 || widens;
    const double shuffle = moves_words(plan) ? (this_cpu()->splits_vectors ? 4.5 : 1.5)
                                             : byte_shuffle_steps(plan->owner->loops);
    return (unit_costs){.load = (uses_keys ? 2.5
                                 : widens  ? 2
                                           : 1) +
                                (is_aligned ? 0 : 1.5) + choosing,
                        .combine = kind == MAX_F32 || kind == MAX_ANY ? 2.5 : 1,
                        .finish = uses_keys || widens ? 8 : 4,
                        .shuffle = plan->owner->loops->shuffles ? shuffle : 3. * plan->lanes};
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

double row_vectors(const window_plan *plan, bool has_stretches) {
    const pool_axis *width = &plan->shape.axes[WIDTH];
    const int64_t inner = plan->shape.inner;
    const int64_t step = inner * width->window.stride;
    const int64_t borders = has_stretches ? plan->spans[WIDTH].count - 1 : 0;
    const int64_t interior = max64(width->outputs - borders, 0);
    const int64_t per_pixel = divide_up(inner, plan->lanes);
    const bool stores_densely = plan->is_mapped || plan->method == WINDOW_ARGMAX;
    const bool has_gaps = (!stores_densely && width->dst_stride != inner) ||
                          (has_stretches && width->src_stride != inner);
    const bool is_narrow = inner < plan->lanes;
    const int64_t joined = is_narrow && !has_gaps ? (plan->lanes - inner) / step + 1 : 1;
    const int64_t vectors = !has_gaps && step == inner ? divide_up(interior * inner, plan->lanes)
                                                       : divide_up(interior, joined) * per_pixel;
    /* Without masks, part of a vector is slow. Those are the borders, and what makes a row's last
     * vector of results, unless that can overlap the one before. */
    const bool overlaps = step == inner && interior * inner >= plan->lanes;
    const int64_t last = overlaps || !has_stretches ? 0 : divide_up(plan->lanes, joined * inner);
    const int64_t parts =
        is_narrow && !plan->owner->loops->masked_tails ? borders + min64(vectors, last) : 0;
    return (double)(vectors + borders * per_pixel + 2 * parts);
}

static bool is_thinned(const window_plan *plan) {
    return plan->shape.inner < plan->lanes && plan->shape.axes[WIDTH].window.stride > 1;
}

/* Whether a vector holds two pixels a stride apart, and is shuffled to bring them together. */
static bool is_shuffled(const window_plan *plan) {
    return is_thinned(plan) &&
           plan->shape.inner * (plan->shape.axes[WIDTH].window.stride + 1) <= plan->lanes;
}

double overlap_saving(const window_plan *plan) {
    const pool_axis *height = &plan->shape.axes[HEIGHT];
    const int64_t grouped = height->outputs - (plan->spans[HEIGHT].count - 1);
    if (!shares_strides(plan) || grouped < GROUP_ROWS) {
        return 0;
    }
    const double shared = 1 - (double)row_lines(plan) / (double)height->window.kernel;
    return shared * (GROUP_ROWS - 1) / GROUP_ROWS * (double)grouped / (double)height->outputs;
}

static double direct_cost(const window_plan *plan, unit_costs unit) {
    const double lines = shares_edges(plan) && !is_shuffled(plan)
                             ? 2.25
                             : lines_per_row(plan, !is_thinned(plan)) * (1 - overlap_saving(plan));
    const double taps = lines * (double)plan->shape.axes[WIDTH].window.kernel;
    const double finish = unit.finish + (is_shuffled(plan) ? unit.shuffle : 0);
    return row_vectors(plan, true) * (taps * (unit.load + unit.combine) + finish) +
           10 * (double)plan->spans[WIDTH].count;
}

static double staged_cost(const window_plan *plan, unit_costs unit) {
    const pool_axis *width = &plan->shape.axes[WIDTH];
    const double column =
        lines_per_row(plan, is_native_fold(plan->fold.kind)) * (unit.load + unit.combine) + 8;
    const double across = (double)width->window.kernel * (1.5 + unit.combine) + unit.finish +
                          (is_shuffled(plan) ? unit.shuffle : 0) + 3;
    const int64_t joined = width->src_stride == plan->shape.inner ? width->along.size : 1;
    const int64_t columns =
        width->along.size / joined * divide_up(joined * plan->shape.inner, plan->lanes);
    return (double)columns * column * (joined < width->along.size ? 2 : 1) +
           row_vectors(plan, plan->shape.inner >= plan->lanes) * across + 30;
}

static double rolling_cost(const window_plan *plan, unit_costs unit) {
    const pool_axis *width = &plan->shape.axes[WIDTH];
    const double lines = (double)plan->shape.axes[HEIGHT].window.kernel;
    const double taps = (double)width->window.kernel;
    const bool is_square = taps <= WIDEST_ROLL && taps == lines;
    const double folds = is_square ? 1.2 * taps : (lines + taps) / 3 + 6;
    const bool makes_keys = plan->fold.kind == MAX_F32;
    /* A band also loads the rows above it, and its last group may not be whole. */
    const double rows = (double)plan->shape.axes[HEIGHT].outputs;
    const double idle = (double)round_up(plan->shape.axes[HEIGHT].outputs, GROUP_ROWS) / rows;
    return (double)(divide_up(plan->shape.inner, plan->lanes) * (width->outputs + 3)) * idle *
           (unit.load + (makes_keys ? folds + 4 : folds * unit.combine) + unit.finish);
}

/* Without masks, part of a vector is slow: the last strip's results, and all of a short row. */
static double strip_parts_cost(const window_plan *plan, int64_t strips) {
    const pool_axis *axes = plan->shape.axes;
    const int64_t inner = plan->shape.inner;
    const int64_t loads =
        axes[WIDTH].along.size * inner < plan->lanes ? strips * axes[HEIGHT].window.stride : 0;
    const bool ends_in_part = axes[WIDTH].outputs * inner != strips * plan->lanes;
    return plan->owner->loops->masked_tails ? 0 : 12. * (double)(loads + ends_in_part);
}

static double strips_cost(const window_plan *plan, unit_costs unit) {
    int vectors = 0;
    const int64_t strips = count_strips(plan, &vectors);
    const double taps = (double)plan->shape.axes[WIDTH].window.kernel;
    const double column =
        (double)plan->shape.axes[HEIGHT].window.stride * unit.load + (taps - 1) * unit.combine;
    const bool has_pieces = plan->owner->loops->two_pieces;
    const double crossing = this_cpu()->splits_vectors ? 5 : 2.5;
    const double shuffle = has_pieces ? fmax(unit.shuffle, crossing * vectors) : unit.shuffle;
    const double across = taps * (shuffle + unit.combine) + unit.finish;
    /* With two pixels to a vector, or two taps at stride 1, the direct method is the faster. */
    const int64_t inner = plan->shape.inner;
    const bool suits_direct =
        2 * inner >= plan->lanes ||
        ((inner > 1 || has_pieces) && plan->shape.axes[WIDTH].window.stride == 1 && taps == 2);
    const double row =
        (double)strips * (vectors * column + across) + strip_parts_cost(plan, strips);
    return strips == 0 ? INFINITY : row * (suits_direct ? 1.4 : 1);
}

double row_cost(const window_plan *plan, window_method method) {
    const unit_costs unit = unit_costs_of(plan);
    switch (method) {
    case WINDOW_STAGED:
        return staged_cost(plan, unit);
    case WINDOW_ROLLING:
        return can_roll(plan) ? rolling_cost(plan, unit) : INFINITY;
    case WINDOW_STRIPS:
        return strips_cost(plan, unit);
    default:
        return is_native_fold(plan->fold.kind) || method == WINDOW_ARGMAX ? direct_cost(plan, unit)
                                                                          : INFINITY;
    }
}

double window_effort(const window_plan *plan, window_method method) {
    const double rows = (double)output_rows(plan);
    const double vectors =
        (double)problem_bytes(plan->owner->problem) / plan->owner->loops->vector_bytes;
    /* Three or four operations go in the time that one vector streams; fewer, if they are
     * nearly all loads from the second-level cache. */
    const double per_vector =
        method == WINDOW_DIRECT && plan->src_size == 4 ? 3.5 * (1 - overlap_saving(plan)) : 3.5;
    return fmax(rows * row_cost(plan, method) / vectors / per_vector, 1);
}

double window_cycles(const window_plan *plan) {
    const pool_axis *axes = plan->shape.axes;
    const double slices = (double)(space_size(&plan->shape.planes) * axes[DEPTH].outputs);
    const double rows = slices * (double)axes[HEIGHT].outputs;
    const double pixels = rows * (double)axes[WIDTH].outputs;
    const double spans = slices * (double)plan->spans[HEIGHT].count;
    const bool has_gaps = axes[WIDTH].src_stride != plan->shape.inner;
    /* Outside a group, pixels that do not fill a vector have one window at a time in flight. */
    const bool is_ungrouped = axes[HEIGHT].outputs < GROUP_ROWS && axes[WIDTH].window.stride > 1 &&
                              plan->shape.inner < plan->lanes;
    double least = INFINITY;
    for (int method = 0; method < WINDOW_ARGMAX; method++) {
        const double starts = method == WINDOW_STRIPS ? 15 * slices : 40 * slices + 90 * spans;
        const double per_cycle = method == WINDOW_STRIPS ? 2.5 : is_ungrouped ? 1.4 : 2.25;
        const double misses =
            method != WINDOW_ROLLING && overfills_a_set(&axes[HEIGHT], plan->src_size) ? 3 : 1;
        least =
            fmin(least, rows * row_cost(plan, (window_method)method) * misses / per_cycle + starts);
    }
    const double mapping = 250 * slices + pixels * (double)plan->shape.inner / 4;
    return least + (plan->is_mapped ? mapping : 0) + (has_gaps ? 10 * pixels : 0) +
           (has_empty_windows(plan) ? 15 * pixels : 0);
}
