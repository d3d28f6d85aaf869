/* Plans the box engine: the form of its lanes, and how they reach the tensors. */
#include "box/box.h"
#include "common/tuning.h"

#include <math.h>

/* Adding a ruler rounds a quotient to a grid that is coarser than its error, yet finer than its
 * distance from any tie that it is not on. That holds for sums of so many bytes, or s32. */
enum { BYTE_RULER_TAPS = 1 << 12, S32_RULER_TAPS = 1 << 15 };
static const double byte_ruler = 0x1.8p10;
static const double s32_ruler = 0x1.8p34;

/* Schedules grow with the taps of windows that overlap. */
enum { MOST_OVERLAP = 64, LONGEST_WINDOW = 1024 };

static lane_form choose_form(const rb_problem *problem, const box_plan *plan) {
    const rb_type type = problem->tensors[plan->is_backward ? RB_DIFF_DST : RB_SRC].type;
    const int64_t taps = plan->list.taps;
    if (problem->alg == RB_MAX) {
        const int number = !plan->has_numbers ? 0 : taps <= 1 << 8 ? 1 : taps <= 1 << 16 ? 2 : 4;
        const int bytes = element_size(type) + number;
        return bytes <= 2 ? KEYS_16 : bytes <= 4 && number < 4 ? KEYS_32 : KEYS_64;
    }
    const double zero_point = problem->tensors[RB_SRC].zero_point;
    const double greatest =
        fmax(highest_finite(type) - zero_point, zero_point - lowest_finite(type));
    if (is_byte_integer(type) && (double)taps * greatest <= INT16_MAX &&
        !(plan->is_backward && plan->list.divides)) {
        return SUMS_16;
    }
    const bool is_wide = type == RB_S32 || taps > BYTE_RULER_TAPS;
    return !plan->is_backward && is_wide && is_integer_problem(problem) ? SUMS_F64 : SUMS_F32;
}

static bool has_plain_scale(const rb_tensor *tensor) {
    return tensor->scale > 0x1p-40 && tensor->scale < 0x1p40;
}

static bool divides_sums(const rb_problem *problem, const box_plan *plan) {
    return problem->alg != RB_MAX && !plan->is_backward && !is_integer_problem(problem) &&
           (plan->list.taps > RECIPROCAL_TAPS || !has_plain_scale(&problem->tensors[RB_SRC]));
}

/* Whether the store loop can do all that comes after the pooling itself. */
static bool needs_no_epilogue(const rb_problem *problem, const box_plan *plan) {
    const rb_tensor *src = &problem->tensors[RB_SRC];
    const rb_tensor *dst = &problem->tensors[RB_DST];
    if (holds_keys(plan->form) && !plan->recasts) {
        return keeps_type_and_units(problem) && problem->post_op_count == 0 && !problem->has_clamp;
    }
    return is_plain_or_relu(problem) && !spoils_padding(problem, plan->recasts) &&
           has_plain_scale(src) && has_plain_scale(dst);
}

static void set_dense_strides(const box_plan *plan, box_side *side, bool outputs) {
    int64_t stride = 1;
    for (int axis = plan->list.count - 1; axis >= 0; axis--) {
        const pool_axis *pooled = &plan->list.axes[axis].pooled;
        side->strides[axis] = stride;
        stride *= outputs ? pooled->outputs : pooled->along.size;
    }
}

/* A map goes between the box and a tensor that has its elements in another order, and does better
 * on one that has none of them side by side. */
static void set_side(const rb_problem *problem, const box_plan *plan, box_side *side, bool outputs,
                     bool needs_map) {
    const rb_tensor *src = &problem->tensors[RB_SRC];
    const rb_tensor *dst = &problem->tensors[RB_DST];
    int64_t innermost = 1;
    for (int axis = 0; axis < plan->list.count; axis++) {
        const pool_axis *pooled = &plan->list.axes[axis].pooled;
        side->strides[axis] = outputs ? pooled->dst_stride : pooled->src_stride;
        innermost =
            (outputs ? pooled->outputs : pooled->along.size) > 1 ? side->strides[axis] : innermost;
    }
    const bool is_source = side == &plan->from && !plan->is_backward;
    side->is_mapped = needs_map || (!is_source && innermost != 1) ||
                      (outputs && dst->block_count > 0 && !same_blocks(src, dst));
    if (side->is_mapped) {
        set_dense_strides(plan, side, outputs);
    }
}

/* All that the cuts depend on. For a maximum's gradient, it is the plan that fills the workspace.
 */
static void outline(const rb_problem *problem, box_plan *plan, int vector_bytes) {
    const bool is_max = problem->alg == RB_MAX;
    plan->list = axes_of(problem);
    plan->is_backward = problem->dir == RB_BACKWARD && !is_max;
    plan->has_numbers = is_max && problem->dir != RB_FORWARD;
    plan->has_results = !is_max || problem->dir != RB_BACKWARD;
    plan->recasts = is_max && plan->has_results && plan->list.has_empty;
    plan->form = choose_form(problem, plan);
    plan->lanes = vector_bytes / form_size(plan->form);
    set_side(problem, plan, &plan->from, plan->is_backward, false);
    set_side(problem, plan, &plan->to, !plan->is_backward,
             !plan->is_backward && !needs_no_epilogue(problem, plan));
    set_dense_strides(plan, &plan->numbers, true);
}

bool fits_boxes(const rb_problem *problem) {
    box_plan plan = {0};
    outline(problem, &plan, WIDEST_VECTOR);
    for (int axis = 0; axis < plan.list.count; axis++) {
        const rb_window *window = &plan.list.axes[axis].pooled.window;
        if (!is_lone_run(&plan.list.axes[axis]) &&
            window->kernel > min64(MOST_OVERLAP * window->stride, LONGEST_WINDOW)) {
            return false;
        }
    }
    const bool is_exact_s32 =
        problem->tensors[RB_SRC].type == RB_S32 && is_integer_problem(problem);
    if (plan.list.taps > LARGEST_BOX || (plan.recasts && is_exact_s32) ||
        (plan.form == SUMS_F64 && plan.list.taps > S32_RULER_TAPS) ||
        (!plan.has_results && !fits_scatter(&plan.list))) {
        return false;
    }
    cut_smallest(&plan);
    return largest_box(&plan) <= LARGEST_BOX;
}

double box_cycles(const kernel *k) {
    box_plan plan = {.owner = (kernel *)k};
    outline(k->problem, &plan, k->loops->vector_bytes);
    return plan.has_results ? cut_best(&plan, 1) : scatter_cycles(k, &plan.list);
}

static bool plan_load(box_plan *plan) {
    kernel *k = plan->owner;
    const rb_arg arg = plan->is_backward ? RB_DIFF_DST : RB_SRC;
    const rb_tensor *tensor = &k->problem->tensors[arg];
    const bool weighs = plan->is_backward && plan->form == SUMS_F32;
    plan->source = &k->buffers[arg];
    plan->load = (box_conversion){plan->form, output_format_of(tensor->type, tensor->zero_point),
                                  .factor = weighs ? 1 / (double)plan->list.divisor : 1};
    if (plan->from.is_mapped) {
        const space order = space_of_axes(&plan->list, true);
        plan->load.stored.type = plan->form == SUMS_F32 ? RB_F32 : tensor->type;
        plan->gather = plan_gather(k, &order, plan->load.stored.type);
    }
    return k->status == RB_OK && (!weighs || !plan->list.divides || plan_factors(plan, 1, false));
}

static bool plan_sums_store(box_plan *plan, const rb_tensor *output) {
    const rb_problem *problem = plan->owner->problem;
    box_conversion *store = &plan->store;
    const double unit = plan->to.is_mapped ? 1 : output->scale;
    const double scale = problem->tensors[RB_SRC].scale / unit;
    const bool divides = divides_sums(problem, plan);
    const bool is_weighed = plan->recasts || (plan->is_backward && plan->form == SUMS_F32);
    const double divisor = is_weighed ? 1 : (double)plan->list.divisor;
    store->factor = divides ? divisor : scale / divisor;
    store->divided_scale = divides ? (float)scale : 0;
    if (is_integer_problem(problem) && !plan->is_backward) {
        store->ruler = plan->form == SUMS_F64 ? s32_ruler : byte_ruler;
    }
    if (plan->recasts) {
        const bool saturates = rb_type_is_integer(output->type) && problem->post_op_count == 0;
        const double lowest = (lowest_finite(output->type) - output->zero_point) * output->scale;
        store->marks_empty = true;
        store->empty = saturates ? -INFINITY : (float)(lowest / unit);
    }
    const bool varies = plan->recasts || (plan->list.divides && !plan->is_backward);
    return !varies || plan_factors(plan, scale, divides);
}

static bool plan_store(box_plan *plan) {
    kernel *k = plan->owner;
    const rb_arg arg = plan->is_backward ? RB_DIFF_SRC : RB_DST;
    const rb_tensor *src = &k->problem->tensors[RB_SRC];
    const rb_tensor *output = &k->problem->tensors[arg];
    const bool stores_keys = holds_keys(plan->form) && !plan->recasts;
    plan->result = &k->buffers[arg];
    plan->store.form = plan->recasts ? SUMS_F32 : plan->form;
    plan->store.stored = problem_output_format(k->problem, output, k->problem->post_op_count > 0);
    if (plan->to.is_mapped) {
        const space order = space_of_axes(&plan->list, !plan->is_backward);
        const rb_type type = stores_keys ? src->type : plan->form == SUMS_F64 ? TYPE_F64 : RB_F32;
        plan->store.stored = (output_format){.type = type};
        plan->epilogue = plan_epilogue(k, &order, type,
                                       stores_keys ? (map_scaling){src->zero_point, src->scale, 0}
                                                   : (map_scaling){0, 1, 0},
                                       1);
    }
    return k->status == RB_OK && (stores_keys || plan_sums_store(plan, output));
}

bool plan_boxes(kernel *k) {
    box_plan *plan = kernel_allocate(k, sizeof *plan);
    if (!plan) {
        return false;
    }
    plan->owner = k;
    outline(k->problem, plan, k->loops->vector_bytes);
    kernel_name(k, plan->has_results ? "box.passes" : "box.scatter");
    if (plan->has_results && (plan->from.is_mapped || plan->to.is_mapped)) {
        kernel_name(k, "map");
    }
    choose_threads(k, effort_of_cycles(k, box_cycles(k)));
    cut_best(plan, k->threads);
    if (plan->has_numbers) {
        const space order = space_of_axes(&plan->list, true);
        plan->workspace = plan_workspace(k, space_size(&order), plan->list.taps);
    }
    for (int i = 0; i < plan->pass_count; i++) {
        schedule_pass(plan, &plan->passes[i]);
    }
    if (!plan_load(plan) || (plan->has_results && !plan_store(plan))) {
        return false;
    }
    /* Either may hold a map's tile, or a tile of f32. */
    const int64_t bytes = max64(largest_box(plan), 4 * plan->to.size) + 2 * WIDEST_VECTOR;
    plan->scratch[0] = kernel_reserve_scratch(k, bytes);
    plan->scratch[1] = kernel_reserve_scratch(k, bytes);
    add_box_stage(plan, plan->has_results ? ON_TEAM : AT_BIND);
    return plan->has_results || plan_scatter(k, &plan->list, plan->workspace);
}
