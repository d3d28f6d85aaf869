/* Plans the window engine: which fold, one pass or two, and where the results go. */
#include "common/tuning.h"
#include "pool/pool.h"
#include "pool/window.h"

#include <math.h>

static window_plan *begin_window(kernel *k, const pool_geometry *shape) {
    window_plan *plan = kernel_allocate(k, sizeof *plan);
    if (!plan) {
        return nullptr;
    }
    const rb_tensor *src = &k->problem->tensors[RB_SRC];
    plan->owner = k;
    plan->shape = *shape;
    plan->fold = (fold_spec){.type = src->type, .zero_point = src->zero_point, .scale = src->scale};
    plan->src_size = element_size(src->type);
    plan->src_planes = view_of(k, &shape->planes, src, false);
    for (int i = 0; i < WINDOW_AXES; i++) {
        plan->spans[i] = spans_of(k, &shape->axes[i]);
    }
    return k->status == RB_OK ? plan : nullptr;
}

static void set_lanes(window_plan *plan, int lane_size, int dst_size) {
    plan->lane_size = lane_size;
    plan->lanes = plan->owner->loops->vector_bytes / lane_size;
    plan->dst_size = dst_size;
}

static void set_dense_output(window_plan *plan) {
    int64_t stride = plan->shape.inner;
    for (int i = WIDTH; i >= DEPTH; i--) {
        plan->dst_strides[i] = stride;
        stride *= plan->shape.axes[i].outputs;
    }
    plan->dst_planes = (view){1, {{space_size(&plan->shape.planes), stride, nullptr}}, 0};
}

/* Whether results can go straight to the output, in the source's type and units. */
static bool keeps_form(const window_plan *plan) {
    const rb_problem *problem = plan->owner->problem;
    return keeps_type_and_units(problem) && is_plain_or_relu(problem) && plan->shape.dst_matches &&
           !spoils_padding(problem, problem->alg == RB_MAX && has_empty_windows(plan));
}

static bool is_exact_in_doubles(const window_plan *plan, int64_t taps) {
    const rb_problem *problem = plan->owner->problem;
    const bool is_wide = plan->fold.type == RB_S32 || problem->tensors[RB_DST].type == RB_S32 ||
                         taps > EXACT_F32_TAPS;
    return is_wide && is_integer_problem(problem);
}

/* A native fold stores in the source's type. That can be the output's; and it loses nothing of a
 * maximum, or of an f32 average, on its way to the epilogue. */
static fold_kind choose_fold(const window_plan *plan) {
    const rb_type type = plan->fold.type;
    const bool sums = plan->owner->problem->alg != RB_MAX;
    const int64_t taps = sums ? window_taps(&plan->shape) : 1;
    const fold_kind native = native_fold(type, sums);
    const bool loses_nothing =
        sums ? type == RB_F32 : !has_empty_windows(plan) && !is_exact_in_doubles(plan, 1);
    if (is_native_fold(native) && (keeps_form(plan) || loses_nothing) &&
        taps <= (is_byte_integer(type) ? BYTE_SUM_TAPS : RECIPROCAL_TAPS)) {
        return native;
    }
    return general_fold(sums, is_exact_in_doubles(plan, taps));
}

static void set_native_output(window_plan *plan) {
    kernel *k = plan->owner;
    const rb_tensor *dst = &k->problem->tensors[RB_DST];
    /* keeps_form allows no post-op but a plain relu. */
    plan->fold.output = problem_output_format(k->problem, dst, k->problem->post_op_count > 0);
    plan->dst = &k->buffers[RB_DST];
    plan->dst_planes = view_of(k, &plan->shape.planes, dst, false);
    for (int i = 0; i < WINDOW_AXES; i++) {
        plan->dst_strides[i] = plan->shape.axes[i].dst_stride;
    }
}

static bool set_output(window_plan *plan) {
    const fold_traits traits = traits_of(plan->fold.kind);
    const rb_tensor *dst = &plan->owner->problem->tensors[RB_DST];
    const double lowest = lowest_finite(dst->type) - dst->zero_point;
    const bool is_native = is_native_fold(plan->fold.kind);
    if (!plan->is_mapped) {
        plan->fold.empty = traits.sums ? 0 : rb_type_is_integer(dst->type) ? -INFINITY : lowest;
        set_native_output(plan);
        return true;
    }
    plan->fold.empty = traits.sums ? 0 : lowest * dst->scale;
    plan->fold.output = (output_format){.type = traits.type};
    const map_scaling scaling = is_native
                                    ? (map_scaling){plan->fold.zero_point, plan->fold.scale, 0}
                                    : (map_scaling){0, 1, 0};
    const space order = output_space(&plan->shape);
    plan->epilogue = plan_epilogue(plan->owner, &order, traits.type, scaling, 1);
    set_dense_output(plan);
    return plan->epilogue != nullptr;
}

/* All that the cost of each method depends on. */
static window_plan *outline_results(kernel *k, const pool_geometry *shape) {
    window_plan *plan = begin_window(k, shape);
    if (plan) {
        plan->fold.kind = choose_fold(plan);
        const fold_traits traits = traits_of(plan->fold.kind);
        plan->is_mapped = !is_native_fold(plan->fold.kind) || !keeps_form(plan);
        set_lanes(plan, traits.size, element_size(traits.type));
    }
    return plan;
}

double forward_cycles(kernel *k, const pool_geometry *shape) {
    const window_plan *plan = outline_results(k, shape);
    return plan ? window_cycles(plan) : 0;
}

/* `is_main` if this is the kernel's first and main stage, whose plan chooses the threads. */
static bool plan_results(kernel *k, const pool_geometry *shape, bool is_main) {
    window_plan *plan = outline_results(k, shape);
    if (!plan) {
        return false;
    }
    if (plan->fold.kind == SUM_EXACT && window_taps(shape) > EXACT_F64_TAPS &&
        plan->fold.type == RB_S32) {
        return kernel_refuse(k, "an exact s32 average takes a window of at most 2^20 taps, or the "
                                "whole of a dense input");
    }
    if (!set_output(plan)) {
        return false;
    }
    const window_way way = choose_way(plan);
    plan->method = way.method;
    if (is_main) {
        const bool collides = way.method == WINDOW_ROLLING && is_cramped(plan, k->request->threads);
        choose_threads(k, window_effort(plan, plan->method) / (collides ? 4 : 1));
    }
    const bool prefetches = choose_prefetch(k, prefetching_pays(plan));
    if (way.method == WINDOW_ROLLING) {
        return add_rolling_stage(plan, way.streams, prefetches);
    }
    if (way.method == WINDOW_STRIPS) {
        return add_strips_stage(plan, prefetches);
    }
    if (!plan_chunks(plan, !way.is_single, way.streams, prefetches)) {
        return false;
    }
    add_window_stage(plan, ON_TEAM);
    return true;
}

bool plan_forward(kernel *k, const pool_geometry *shape) {
    return plan_results(k, shape, true);
}

/* The search has each maximum at hand, as a float unless it is s32, and can store those that need
 * at most a clamp. */
static bool can_store_maxima(const window_plan *plan) {
    const rb_problem *problem = plan->owner->problem;
    const space order = output_space(&plan->shape);
    const view where = view_of(plan->owner, &order, &problem->tensors[RB_DST], false);
    return problem->dir == RB_TRAIN && keeps_form(plan) &&
           (plan->fold.type != RB_S32 || (!problem->has_clamp && problem->post_op_count == 0)) &&
           !has_empty_windows(plan) && where.count == 1 && dim_has_stride(&where.dims[0], 1);
}

/* The taps that a window has on the input, on average. */
static double mean_taps(const window_plan *plan) {
    double mean = 1;
    for (int axis = 0; axis < WINDOW_AXES; axis++) {
        const span_list *list = &plan->spans[axis];
        int64_t taps = 0;
        for (int64_t i = 0; i < list->count; i++) {
            taps += list->spans[i].count * list->spans[i].taps;
        }
        mean *= (double)taps / (double)plan->shape.axes[axis].outputs;
    }
    return mean;
}

double argmax_cycles(kernel *k, const pool_geometry *shape) {
    window_plan *plan = begin_window(k, shape);
    if (!plan) {
        return 0;
    }
    set_lanes(plan, 4, 1);
    plan->method = WINDOW_ARGMAX;
    const int64_t width = shape->axes[WIDTH].outputs;
    const double vectors = (double)output_rows(plan) * row_vectors(plan, true);
    /* With no other rows or vectors to search beside it, each tap waits for the one before. */
    const bool is_alone =
        shape->axes[HEIGHT].outputs < GROUP_ROWS && width * shape->inner < GROUP_ROWS * plan->lanes;
    const double tap = is_alone ? 4.5 : element_size(plan->fold.type) == 1 ? 3.4 : 1.7;
    return vectors * (tap * mean_taps(plan) + 6) +
           150. * (double)(space_size(&shape->planes) * plan->spans[HEIGHT].count) +
           (can_store_maxima(plan) ? 0 : forward_cycles(k, shape));
}

const pool_workspace *plan_argmax(kernel *k, const pool_geometry *shape) {
    window_plan *plan = begin_window(k, shape);
    const space order = output_space(shape);
    const pool_workspace *workspace = plan_workspace(k, space_size(&order), window_taps(shape), 4);
    if (!plan || !workspace) {
        return nullptr;
    }
    const bool trains = k->problem->dir == RB_TRAIN;
    plan->method = WINDOW_ARGMAX;
    plan->dst = &workspace->numbers;
    plan->stores_maxima = can_store_maxima(plan);
    if (plan->stores_maxima) { /* which are stored values already */
        const rb_tensor *dst = &k->problem->tensors[RB_DST];
        const output_format format =
            problem_output_format(k->problem, dst, k->problem->post_op_count > 0);
        plan->fold.output = output_format_of(dst->type, 0);
        output_clamp(&plan->fold.output, format.low, format.high);
    }
    set_lanes(plan, 4, workspace->size);
    set_dense_output(plan);
    bool is_single = false;
    if (trains) {
        kernel_name(k, "window.argmax");
        is_single = choose_lone_searches(plan);
        choose_threads(k, 2 * window_effort(plan, plan->method));
    }
    const bool prefetches = plan->stores_maxima && choose_prefetch(k, prefetching_pays(plan));
    if (!plan_chunks(plan, !is_single, false, prefetches)) {
        return nullptr;
    }
    add_window_stage(plan, trains ? ON_TEAM : AT_BIND);
    return !trains || plan->stores_maxima || plan_results(k, shape, false) ? workspace : nullptr;
}
