/* Plans the box engine: the form of its lanes, and how they reach the tensors. */
#include "box/plan.h"
#include "common/tuning.h"

#include <math.h>

static bool is_in_logical_order_of(const axis_list *list) {
    for (int axis = 0, last = 0; axis < list->count; axis++) {
        const pool_axis *pooled = &list->axes[axis].pooled;
        if (is_pooled(pooled) && pooled->along.axis < last) {
            return false;
        }
        last = is_pooled(pooled) ? pooled->along.axis : last;
    }
    return true;
}

/* This and the next give FORM_COUNT if there is no form for the problem. */
static lane_form form_of_maxima(const rb_problem *problem, const box_plan *plan, rb_type type) {
    const int size = element_size(type);
    const int64_t taps = plan->list.taps;
    if (plan->is_backward) {
        const bool routes = taps <= UINT8_MAX + 1 && !has_wide_gradient(problem, taps) &&
                            is_in_logical_order_of(&plan->list);
        return routes ? ROUTES : FORM_COUNT;
    }
    if (plan->recasts && type == RB_S32 && is_integer_problem(problem)) {
        return FORM_COUNT;
    }
    if (problem->dir == RB_FORWARD) {
        return size == 1 ? KEYS_8 : size == 2 ? KEYS_16 : KEYS_32;
    }
    if (size < 4 && taps <= INT16_MAX) {
        return WINNERS_16;
    }
    return size < 4 && plan->recasts ? FORM_COUNT : WINNERS_32;
}

static lane_form form_of_sums(const rb_problem *problem, const box_plan *plan, rb_type type) {
    const int64_t taps = plan->list.taps;
    const double zero_point = problem->tensors[RB_SRC].zero_point;
    const double greatest =
        fmax(highest_finite(type) - zero_point, zero_point - lowest_finite(type));
    if (is_byte_integer(type) && (double)taps * greatest <= INT16_MAX &&
        !(plan->is_backward && plan->list.divides)) {
        return SUMS_16;
    }
    if (plan->is_backward || !is_integer_problem(problem)) {
        return SUMS_F32;
    }
    return type == RB_S32 ? (taps <= S32_RULER_TAPS ? SUMS_F64 : FORM_COUNT)
                          : (taps <= BYTE_RULER_TAPS ? SUMS_F32 : FORM_COUNT);
}

static bool has_plain_scale(const rb_tensor *tensor) {
    return tensor->scale > 0x1p-40 && tensor->scale < 0x1p40;
}

/* Whether the last pass can do all that comes after the pooling itself. */
static bool needs_no_epilogue(const rb_problem *problem, const box_plan *plan) {
    if (holds_keys(plan->form)) {
        return keeps_type_and_units(problem) && problem->post_op_count == 0 &&
               !problem->has_clamp && !plan->recasts && !spoils_padding(problem, false);
    }
    return is_plain_or_relu(problem) && !spoils_padding(problem, false) &&
           has_plain_scale(&problem->tensors[RB_SRC]) && has_plain_scale(&problem->tensors[RB_DST]);
}

/* With `is_dense`, the strides of the list's order, whatever the tensor's. */
static box_side side_of(const box_plan *plan, bool outputs, bool is_dense) {
    box_side side = {.span = 1};
    for (int axis = plan->list.count - 1; axis >= 0; axis--) {
        const pool_axis *pooled = &plan->list.axes[axis].pooled;
        const int64_t size = outputs ? pooled->outputs : pooled->along.size;
        const int64_t stride = outputs ? pooled->dst_stride : pooled->src_stride;
        side.strides[axis] = is_dense || size == 1 ? side.span : stride;
        side.span += (size - 1) * side.strides[axis];
    }
    return side;
}

/* A map does better than a pass on elements of which none are side by side. The outputs must also
 * have the source's blocks, and lie as any workspace does. */
static bool is_awkward(const rb_problem *problem, const box_plan *plan, bool outputs) {
    const rb_tensor *dst = &problem->tensors[RB_DST];
    const box_side own = side_of(plan, outputs, false);
    const box_side dense = side_of(plan, outputs, true);
    for (int axis = 0; axis < plan->list.count; axis++) {
        const bool must_match = dense.strides[axis] == 1 || (outputs && holds_numbers(plan->form));
        if (must_match && own.strides[axis] != dense.strides[axis]) {
            return true;
        }
    }
    return outputs && dst->block_count > 0 && !same_blocks(&problem->tensors[RB_SRC], dst);
}

static void outline_sides(const rb_problem *problem, box_plan *plan, rb_type type) {
    const bool gathers = plan->is_backward && is_awkward(problem, plan, true);
    const bool has_epilogue =
        plan->has_results && (is_awkward(problem, plan, !plan->is_backward) ||
                              (!plan->is_backward && !needs_no_epilogue(problem, plan)));
    plan->from = side_of(plan, plan->is_backward, gathers);
    plan->from.is_mapped = gathers;
    plan->from.type = gathers && plan->form != SUMS_16 ? RB_F32 : type;
    plan->to = side_of(plan, !plan->is_backward, has_epilogue || !plan->has_results);
    plan->to.is_mapped = has_epilogue;
    plan->to.type = holds_keys(plan->form) && !plan->recasts ? type
                    : !has_epilogue
                        ? problem->tensors[plan->is_backward ? RB_DIFF_SRC : RB_DST].type
                    : plan->form == SUMS_F64 ? TYPE_F64
                                             : RB_F32;
}

void outline_boxes(const rb_problem *problem, box_plan *plan, int vector_bytes, bool finds_maxima) {
    const bool is_max = problem->alg == RB_MAX;
    plan->list = axes_of(problem);
    plan->is_backward = problem->dir == RB_BACKWARD && !finds_maxima;
    plan->has_results = !finds_maxima;
    /* An integer's least key is already what an empty window has to store. */
    const bool has_lowest_key = rb_type_is_integer(problem->tensors[RB_SRC].type) &&
                                keeps_type_and_units(problem) && problem->dir == RB_FORWARD &&
                                !has_padding(&problem->tensors[RB_DST]);
    plan->recasts =
        is_max && problem->dir != RB_BACKWARD && plan->list.has_empty && !has_lowest_key;
    const rb_type type = problem->tensors[plan->is_backward ? RB_DIFF_DST : RB_SRC].type;
    plan->form = (is_max ? form_of_maxima : form_of_sums)(problem, plan, type);
    if (plan->form == FORM_COUNT) {
        return;
    }
    plan->lanes = vector_bytes / form_size(plan->form);
    outline_sides(problem, plan, type);
    /* A gathered gradient would not lie as the workspace does. */
    if (plan->list.taps > LARGEST_BOX || (plan->form == ROUTES && plan->from.is_mapped)) {
        plan->form = FORM_COUNT;
    }
}

static void plan_sources(box_plan *plan) {
    kernel *k = plan->owner;
    const rb_arg arg = plan->is_backward ? RB_DIFF_DST : RB_SRC;
    plan->from.buffer = &k->buffers[arg];
    plan->zero_point = k->problem->tensors[arg].zero_point;
    if (plan->from.is_mapped) {
        const space order = space_of_axes(&plan->list, true);
        plan->from.map = plan_gather(k, &order, plan->from.type);
    }
}

static void plan_factors(box_plan *plan, const rb_tensor *output) {
    const rb_problem *problem = plan->owner->problem;
    const rb_tensor *src = &problem->tensors[RB_SRC];
    box_output *how = &plan->output;
    const bool averages = problem->alg != RB_MAX && !plan->is_backward;
    plan->dividend = src->scale / (plan->to.is_mapped ? 1. : output->scale);
    how->scale = (float)plan->dividend;
    if (averages && is_integer_problem(problem)) {
        how->scaling = SCALE_EXACTLY;
        how->fits = how->stored.type == RB_S32 && !how->stored.clamps &&
                    how->stored.zero_point == 0 && src->zero_point == 0;
    } else if (averages && (plan->list.taps > RECIPROCAL_TAPS || !has_plain_scale(src))) {
        how->scaling = SCALE_DIVIDE;
    } else if (!holds_numbers(plan->form) && !holds_keys(plan->form) && !weighs_sources(plan)) {
        how->scaling = SCALE_MULTIPLY;
    }
    if (plan->recasts) {
        const bool saturates = rb_type_is_integer(output->type) && problem->post_op_count == 0;
        const double lowest = (lowest_finite(output->type) - output->zero_point) * output->scale;
        how->recasts = true;
        how->recast = src->type;
        how->recast_zero_point = src->zero_point;
        how->empty = saturates ? -INFINITY : (float)lowest;
    }
}

static void plan_results(box_plan *plan) {
    kernel *k = plan->owner;
    const rb_arg arg = plan->is_backward ? RB_DIFF_SRC : RB_DST;
    const rb_tensor *src = &k->problem->tensors[RB_SRC];
    const rb_tensor *output = &k->problem->tensors[arg];
    plan->to.buffer = &k->buffers[arg];
    plan->output.stored =
        plan->to.is_mapped || !plan->has_results
            ? (output_format){.type = plan->to.type}
            : problem_output_format(k->problem, output, k->problem->post_op_count > 0);
    if (plan->to.is_mapped) {
        const space order = space_of_axes(&plan->list, !plan->is_backward);
        const bool stores_keys = holds_keys(plan->form) && !plan->recasts;
        plan->to.map = plan_epilogue(k, &order, plan->to.type,
                                     stores_keys ? (map_scaling){src->zero_point, src->scale, 0}
                                                 : (map_scaling){0, 1, 0},
                                     1);
    }
    plan_factors(plan, output);
}

/* A box has room for a tile of f32, and for a vector to be read on either side. */
static void plan_scratch(box_plan *plan) {
    const int size = (int)max64(form_size(plan->form), plan->to.is_mapped ? 4 : 1);
    plan->numbers_scratch =
        round_up(estimate_tile(plan).lanes * size, CACHE_LINE) + 2 * WIDEST_VECTOR;
    const int64_t bytes = plan->numbers_scratch * (holds_numbers(plan->form) ? 2 : 1);
    for (int i = 0; i < 2; i++) {
        plan->scratch[i] =
            kernel_reserve_scratch(plan->owner, WIDEST_VECTOR + bytes) + WIDEST_VECTOR;
    }
}

/* Adds a stage, which goes in `way` unless it only finds the maxima. Null on failure. */
static box_plan *plan_passes(kernel *k, const box_way *way, const pool_workspace *workspace) {
    box_plan *plan = kernel_allocate(k, sizeof *plan);
    if (!plan) {
        return nullptr;
    }
    plan->owner = k;
    outline_boxes(k->problem, plan, k->loops->vector_bytes, !way);
    plan->way = way ? *way : find_workspace_way(plan);
    cut_best(plan, k->threads);
    if (holds_winners(plan->form)) {
        const space order = space_of_axes(&plan->list, true);
        workspace = plan_workspace(k, space_size(&order), plan->list.taps, form_size(plan->form));
    }
    plan->workspace = workspace ? *workspace : (pool_workspace){};
    plan_sources(plan);
    plan_results(plan);
    plan_scratch(plan);
    add_box_stage(plan, plan->has_results ? ON_TEAM : AT_BIND);
    return k->status == RB_OK && schedule_tiles(plan) ? plan : nullptr;
}

/* Threads that split one vector of results would each do all the work. */
static bool is_one_vector(const kernel *k) {
    const axis_list list = axes_of(k->problem);
    const pool_axis *innermost = &list.axes[list.count - 1].pooled;
    const space results = space_of_axes(&list, k->problem->dir != RB_BACKWARD);
    return !is_pooled(innermost) && space_size(&results) == innermost->outputs &&
           innermost->outputs * element_size(k->problem->tensors[RB_SRC].type) <=
               k->loops->vector_bytes;
}

bool plan_boxes(kernel *k, const box_ways *ways) {
    const bool is_second = isfinite(ways->second.cycles) && kernel_choose(k, 2, 0);
    const box_way *way = is_second ? &ways->second : &ways->best;
    kernel_name(k, way->scatters ? "box.scatter" : "box.passes");
    choose_threads(k, is_one_vector(k) ? 0 : effort_of_cycles(k, way->cycles));
    const box_plan *maxima = nullptr;
    if (k->problem->alg == RB_MAX && k->problem->dir == RB_BACKWARD) {
        maxima = plan_passes(k, nullptr, nullptr);
        if (!maxima || way->scatters) {
            return maxima && plan_scatter(k, &maxima->list, &maxima->workspace);
        }
    }
    box_plan *plan = plan_passes(k, way, maxima ? &maxima->workspace : nullptr);
    if (!plan) {
        return false;
    }
    if (plan->from.is_mapped || plan->to.is_mapped) {
        kernel_name(k, "map");
    }
    /* Passes over scratch would leave the path to memory idle. A gradient's sources are few. */
    const bool waits = is_beyond_shared_cache(k) && this_cpu()->has_weak_prefetchers;
    plan->prefetches = !plan->is_backward && choose_prefetch(k, waits);
    return true;
}
