/* Plans a scatter; scatter.h explains it. */
#include "box/scatter.h"

#include "common/cpu.h"

enum {
    LARGEST_PLANE = 1 << 29,
    NOWHERE = -2 * LARGEST_PLANE /* an origin from which no tap reaches any piece */
};

static int first_pooled(const axis_list *list) {
    int axis = 0;
    while (axis < list->count - 1 && !is_pooled(&list->axes[axis].pooled)) {
        axis++;
    }
    return axis;
}

static extent extent_from(const axis_list *list, int axis) {
    extent result = {1, 1};
    for (; axis < list->count; axis++) {
        result.inputs *= list->axes[axis].pooled.along.size;
        result.windows *= list->axes[axis].pooled.outputs;
    }
    return result;
}

/* Windows' origins, which may be out in the padding, must fit 32 bits. */
bool fits_scatter(const axis_list *list) {
    double padded = 1;
    for (int axis = first_pooled(list); axis < list->count; axis++) {
        const pool_axis *pooled = &list->axes[axis].pooled;
        padded *= (double)max64(pooled->along.size, window_extent(pooled, pooled->outputs));
    }
    return 2 * padded < LARGEST_PLANE;
}

static const int32_t *find_origins(kernel *k, const axis_list *list, const scatter_plan *plan) {
    const int first = first_pooled(list);
    int32_t *origins = kernel_allocate(k, (size_t)plan->period.windows * sizeof *origins);
    for (int64_t window = 0; origins && window < plan->period.windows; window++) {
        int64_t rest = window;
        int64_t origin = 0;
        int64_t pitch = 1;
        bool is_empty = false;
        for (int axis = list->count - 1; axis >= first; axis--) {
            const pool_axis *pooled = &list->axes[axis].pooled;
            const int64_t output = rest % pooled->outputs;
            origin += (output * pooled->window.stride - pooled->window.pad_begin) * pitch;
            is_empty |= list->axes[axis].has_empty && span_at(pooled, output).taps == 0;
            pitch *= pooled->along.size;
            rest /= pooled->outputs;
        }
        origins[window] = is_empty ? NOWHERE : (int32_t)(origin + rest * pitch);
    }
    return origins;
}

static const int32_t *find_offsets(kernel *k, const axis_list *list) {
    int32_t *offsets = kernel_allocate(k, (size_t)max64(list->taps, 256) * sizeof *offsets);
    for (int axis = 0; offsets && axis < list->count; axis++) {
        const rb_window *window = &list->axes[axis].pooled.window;
        const int64_t step = number_step(list, axis);
        const int64_t pitch = extent_from(list, axis + 1).inputs * window->dilation;
        for (int64_t number = 0; window->kernel > 1 && number < list->taps; number++) {
            offsets[number] += (int32_t)(number / step % window->kernel * pitch);
        }
    }
    return offsets;
}

static bool is_dense_in(kernel *k, const space *order, const rb_tensor *tensor) {
    const view where = view_of(k, order, tensor, false);
    return where.count == 1 && dim_has_stride(&where.dims[0], 1) && !where.limit;
}

static bool has_overlaps(const axis_list *list) {
    for (int axis = 0; axis < list->count; axis++) {
        const pool_axis *pooled = &list->axes[axis].pooled;
        if (pooled->outputs > 1 && window_reach(&pooled->window) > pooled->window.stride) {
            return true;
        }
    }
    return false;
}

double scatter_cycles(const kernel *k, const axis_list *list) {
    const extent all = extent_from(list, 0);
    const double vectors = (double)all.inputs / k->loops->vector_bytes;
    /* The rival estimates take a vector instruction for no slower than a scalar one. */
    const double adding = this_cpu()->splits_vectors ? 2.5 : 5;
    return has_overlaps(list)
               ? adding * (double)all.windows + 20 * vectors
               : 3.2 * (double)all.windows +
                     2 * vectors * element_size(k->problem->tensors[RB_DIFF_SRC].type);
}

static void plan_types(kernel *k, const axis_list *list, scatter_plan *plan) {
    const rb_tensor *given = &k->problem->tensors[RB_DIFF_DST];
    const rb_tensor *result = &k->problem->tensors[RB_DIFF_SRC];
    const space inputs = space_of_axes(list, false);
    const space outputs = space_of_axes(list, true);
    plan->type = result->type;
    if (has_overlaps(list) || !is_dense_in(k, &inputs, result)) {
        plan->type = has_wide_gradient(k->problem, list->taps) ? TYPE_F64 : RB_F32;
        plan->epilogue = plan_epilogue(k, &inputs, plan->type, (map_scaling){0, 1, 0}, 1);
    }
    if (given->type != gradient_type(plan) || !is_dense_in(k, &outputs, given)) {
        plan->gather = plan_gather(k, &outputs, gradient_type(plan));
    }
}

/* A piece also goes through the windows that only border on it, so it is several windows long. */
static void plan_pieces(kernel *k, const axis_list *list, scatter_plan *plan) {
    const rb_caches *caches = &k->request->caches;
    const int size = element_size(plan->type);
    const int64_t fitting = (int64_t)caches->l1 / 3 / size;
    const int64_t rows = max64(fitting / plan->row.inputs, 6 * window_reach(&plan->rows->window));
    const int64_t longest = plan->epilogue ? LARGEST_BOX / size : LARGEST_PLANE;
    plan->piece =
        min64(max64(min64(rows * plan->row.inputs, plan->plane.inputs), fitting), longest);
    plan->spans_planes =
        plan->plane.windows <= WINDOWS_AT_ONCE || list->axes[first_pooled(list)].has_empty;
    if (plan->spans_planes) {
        const int64_t planes = max64(min64(WINDOWS_AT_ONCE / plan->plane.windows,
                                           divide_up(plan->piece, plan->plane.inputs)),
                                     1);
        plan->period = (extent){planes * plan->plane.inputs, planes * plan->plane.windows};
    } else {
        const int64_t count = max64(WINDOWS_AT_ONCE / plan->row.windows, 1);
        plan->period = (extent){count * plan->rows->window.stride * plan->row.inputs,
                                count * plan->row.windows};
    }
}

bool plan_scatter(kernel *k, const axis_list *list, const pool_workspace *workspace) {
    scatter_plan *plan = kernel_allocate(k, sizeof *plan);
    if (!plan) {
        return false;
    }
    const int first = first_pooled(list);
    *plan = (scatter_plan){k,
                           &list->axes[first].pooled,
                           extent_from(list, first + 1),
                           extent_from(list, first),
                           .offsets = find_offsets(k, list),
                           .last_tap = (uint32_t)list->taps - 1,
                           .workspace = workspace};
    plan_types(k, list, plan);
    plan_pieces(k, list, plan);
    plan->origins = find_origins(k, list, plan);
    plan->gradients_scratch = kernel_reserve_scratch(k, WINDOWS_AT_ONCE * 4);
    plan->sums_scratch =
        kernel_reserve_scratch(k, plan->epilogue ? plan->piece * element_size(plan->type) : 0);
    kernel_add_stage(k,
                     (stage){run_scatter, plan, extent_from(list, 0).inputs, CACHE_LINE, ON_TEAM});
    return k->status == RB_OK;
}
