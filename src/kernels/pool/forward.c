/* Plans the window engine: which fold, one pass or two, and where the results go. */
#include "common/tuning.h"
#include "pool/pool.h"
#include "pool/window.h"

#include <math.h>

static window_plan *begin_window(kernel *k, const pool_geometry *shape) {
    window_plan *plan = kernel_allocate(k, sizeof *plan);
    if (!plan) {
        return NULL;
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
    return k->status == RB_OK ? plan : NULL;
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
    plan->dst_planes = (view){1, {{space_size(&plan->shape.planes), stride, NULL}}, 0};
}

static bool has_empty_windows(const window_plan *plan) {
    return plan->spans[DEPTH].has_empty || plan->spans[HEIGHT].has_empty ||
           plan->spans[WIDTH].has_empty;
}

/* Whether results can go straight to the output, in the source's type and units. */
static bool keeps_form(const window_plan *plan) {
    const rb_problem *problem = plan->owner->problem;
    const rb_tensor *src = &problem->tensors[RB_SRC];
    const rb_tensor *dst = &problem->tensors[RB_DST];
    const bool spoils_padding =
        has_padding(dst) && (problem->has_clamp || dst->zero_point != 0 || has_empty_windows(plan));
    const bool is_relu = problem->post_op_count == 1 && problem->post_ops[0].alg == RB_RELU &&
                         problem->post_ops[0].alpha == 0;
    return src->type == dst->type && src->scale == dst->scale &&
           src->zero_point == dst->zero_point && (problem->post_op_count == 0 || is_relu) &&
           plan->shape.dst_matches && !spoils_padding;
}

static fold_kind choose_fold(const window_plan *plan) {
    const rb_problem *problem = plan->owner->problem;
    const rb_type type = plan->fold.type;
    const bool sums = problem->alg != RB_MAX;
    const int64_t taps = sums ? window_taps(&plan->shape) : 1;
    const fold_kind native = native_fold(type, sums);
    if (is_native_fold(native) && keeps_form(plan) &&
        taps <= (is_byte_integer(type) ? BYTE_SUM_TAPS : RECIPROCAL_TAPS)) {
        return native;
    }
    const bool is_wide =
        type == RB_S32 || problem->tensors[RB_DST].type == RB_S32 || taps > EXACT_F32_TAPS;
    return general_fold(sums, is_wide && is_integer_problem(problem));
}

static void set_native_output(window_plan *plan) {
    kernel *k = plan->owner;
    const rb_tensor *dst = &k->problem->tensors[RB_DST];
    plan->fold.output = output_format_of(dst->type, dst->zero_point);
    if (k->problem->post_op_count > 0) { /* a plain relu */
        output_clamp(&plan->fold.output, dst->zero_point, INFINITY);
    }
    if (k->problem->has_clamp) {
        output_clamp(&plan->fold.output, k->problem->clamp_low, k->problem->clamp_high);
    }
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
    set_lanes(plan, traits.size, element_size(traits.type));
    if (is_native_fold(plan->fold.kind)) {
        plan->fold.empty = traits.sums ? 0 : rb_type_is_integer(dst->type) ? -INFINITY : lowest;
        set_native_output(plan);
        return true;
    }
    plan->fold.empty = traits.sums ? 0 : lowest * dst->scale;
    plan->fold.output = (output_format){.type = traits.type};
    plan->epilogue =
        plan_epilogue(plan->owner, &plan->shape, traits.type, (map_scaling){0, 1, 0}, 1);
    set_dense_output(plan);
    return plan->epilogue != NULL;
}

/* Loads for each vector of output, with a penalty for the lanes that a method leaves idle. */
static double method_cost(const window_plan *plan, window_method method) {
    const pool_axis *axes = plan->shape.axes;
    const rb_window *height = &axes[HEIGHT].window;
    const rb_window *width = &axes[WIDTH].window;
    const bool is_narrow = plan->shape.inner < plan->lanes;
    const bool is_thinned = is_narrow && width->stride > 1;
    const bool slides = height->stride == height->dilation && height->kernel >= GROUP_ROWS - 1 &&
                        (method == WINDOW_STAGED || !is_thinned);
    const double lines =
        (double)axes[DEPTH].window.kernel *
        (slides ? (double)(height->kernel + GROUP_ROWS - 1) / GROUP_ROWS : (double)height->kernel);
    const double load = plan->src_size == plan->lane_size && plan->lane_size != 2 ? 1 : 2;
    const double thinning = is_thinned ? (double)width->stride : 1;
    if (method == WINDOW_STAGED) {
        return (lines * load + 3) * (double)width->stride + (double)(width->kernel + 1) * thinning;
    }
    const double vectors = (double)(axes[WIDTH].outputs * plan->shape.inner) / plan->lanes;
    const double parts = is_narrow ? (double)plan->spans[WIDTH].count : 0;
    const double part_cost = plan->owner->loops->masked_tails ? 1 : 3;
    return lines * load * (double)width->kernel * (thinning + parts * part_cost / vectors);
}

static double effort_of(const window_plan *plan) {
    const double area = (double)plan->shape.axes[HEIGHT].window.stride *
                        (double)plan->shape.axes[WIDTH].window.stride;
    const double widening = (double)plan->lane_size / plan->src_size;
    return fmax(method_cost(plan, plan->method) * widening / (area + 1) / 2, 1);
}

/* `is_main` if this is the kernel's first and main stage, whose plan chooses the threads. */
static bool plan_results(kernel *k, const pool_geometry *shape, bool is_main) {
    window_plan *plan = begin_window(k, shape);
    if (!plan) {
        return false;
    }
    plan->fold.kind = choose_fold(plan);
    if (plan->fold.kind == SUM_EXACT && window_taps(shape) > EXACT_F64_TAPS &&
        plan->fold.type == RB_S32) {
        return kernel_refuse(k, "an exact s32 average takes a window of at most 2^20 taps, or the "
                                "whole of a dense input");
    }
    if (!set_output(plan)) {
        return false;
    }
    const bool is_native = is_native_fold(plan->fold.kind);
    const bool stages = method_cost(plan, WINDOW_STAGED) < method_cost(plan, WINDOW_DIRECT);
    plan->method = !is_native || kernel_choose(k, 2, stages) ? WINDOW_STAGED : WINDOW_DIRECT;
    kernel_name(k, plan->method == WINDOW_STAGED ? "window.staged" : "window.direct");
    if (plan->epilogue) {
        kernel_name(k, "map");
    }
    if (is_main) {
        choose_threads(k, effort_of(plan));
    }
    const bool groups = kernel_choose(k, 2, true);
    if (!groups) {
        kernel_name(k, "rows");
    }
    const bool streams = is_native && choose_streaming(k, &k->problem->tensors[RB_DST]);
    if (!plan_chunks(plan, groups, streams, choose_prefetch(k))) {
        return false;
    }
    add_window_stage(plan, ON_TEAM);
    return true;
}

bool plan_forward(kernel *k, const pool_geometry *shape) {
    return plan_results(k, shape, true);
}

/* The search has each maximum at hand, as a float; it can store those that need nothing more. */
static bool can_store_maxima(const window_plan *plan) {
    const rb_problem *problem = plan->owner->problem;
    const space order = output_space(&plan->shape);
    const view where = view_of(plan->owner, &order, &problem->tensors[RB_DST], false);
    return problem->dir == RB_TRAIN && keeps_form(plan) && !is_byte_integer(plan->fold.type) &&
           !problem->has_clamp && problem->post_op_count == 0 && !has_empty_windows(plan) &&
           where.count == 1 && dim_has_stride(&where.dims[0], 1);
}

const pool_workspace *plan_argmax(kernel *k, const pool_geometry *shape) {
    window_plan *plan = begin_window(k, shape);
    pool_workspace *workspace = kernel_allocate(k, sizeof *workspace);
    if (!plan || !workspace) {
        return NULL;
    }
    if (window_taps(shape) > INT32_MAX) {
        kernel_refuse(k, "the workspace numbers at most 2^31 taps");
        return NULL;
    }
    const bool trains = k->problem->dir == RB_TRAIN;
    const space order = output_space(shape);
    workspace->size = window_taps(shape) <= UINT8_MAX + 1 ? 1 : 4;
    workspace->numbers = kernel_allocate(k, (size_t)(space_size(&order) * workspace->size));
    plan->method = WINDOW_ARGMAX;
    plan->dst = &workspace->numbers;
    plan->stores_maxima = can_store_maxima(plan);
    set_lanes(plan, 4, workspace->size);
    set_dense_output(plan);
    if (trains) {
        kernel_name(k, "window.argmax");
        choose_threads(k, 2 * effort_of(plan));
    }
    if (!plan_chunks(plan, true, false, false)) {
        return NULL;
    }
    add_window_stage(plan, trains ? ON_TEAM : AT_BIND);
    return !trains || plan->stores_maxima || plan_results(k, shape, false) ? workspace : NULL;
}
