/* Plans a reduction: which fold, and how to cut it so that every thread has work at batch 1. */
#include "common/tuning.h"
#include "reduce/reduce.h"

int64_t global_divisor(const pool_geometry *shape) {
    int64_t divisor = 1;
    for (int i = 0; i < WINDOW_AXES; i++) {
        const pool_span span = span_at(&shape->axes[i], 0);
        if (shape->axes[i].outputs > 1 || span.taps != shape->axes[i].along.size) {
            return 0;
        }
        divisor *= span.divisor;
    }
    return divisor;
}

/* A window's taps, innermost first, with axes merged where they can be. */
static view taps_of(const pool_geometry *shape) {
    view taps = {};
    for (int i = WIDTH; i >= DEPTH; i--) {
        const pool_axis *axis = &shape->axes[i];
        view_append(&taps, (view_dim){span_at(axis, 0).taps,
                                      axis->src_stride * axis->window.dilation, nullptr});
    }
    return taps;
}

bool can_reduce(const pool_geometry *shape) {
    for (int i = 0; i < WINDOW_AXES; i++) {
        const pool_span span = span_at(&shape->axes[i], 0);
        if (span.taps == 0 || span.count < shape->axes[i].outputs) {
            return false;
        }
    }
    /* The window engine has less overhead for a few taps. Only a single line is cut into parts. */
    const view taps = taps_of(shape);
    const bool is_even =
        taps.count <= 1 ||
        (taps.count == 2 && taps.dims[0].size * taps.dims[1].size <= EXACT_BYTE_SUMS);
    return is_even && (global_divisor(shape) || window_taps(shape) > 32);
}

static void find_windows(kernel *k, reduce_plan *plan, const pool_geometry *shape) {
    const view planes = view_of(k, &shape->planes, &k->problem->tensors[RB_SRC], false);
    for (int i = WIDTH; i >= DEPTH; i--) {
        const pool_axis *axis = &shape->axes[i];
        plan->origin += span_at(axis, 0).input * axis->src_stride;
        view_append(&plan->planes,
                    (view_dim){axis->outputs, axis->src_stride * axis->window.stride, nullptr});
    }
    for (int i = 0; i < planes.count; i++) {
        view_append(&plan->planes, planes.dims[i]);
    }
    if (plan->planes.count == 0) {
        plan->planes = planes;
    }
}

/* Splits planes that are too few to share out: by columns if those stay long, since rows leave
 * partial totals to combine. */
static void plan_split(reduce_plan *plan, int64_t most_rows) {
    const int64_t threads = plan->owner->threads;
    const int64_t size = element_size(plan->fold.type);
    plan->chunks = divide_up(plan->inner, REDUCE_TILE);
    plan->parts = divide_up(plan->rows, most_rows);
    const int64_t units = plan->plane_count * plan->chunks * plan->parts;
    if (units < 8 * threads) {
        const int64_t pieces = max64(threads / common_divisor(units, threads), 1);
        if (plan->inner * size / (plan->chunks * pieces) >= 8 * CACHE_LINE ||
            plan->rows < 8 * pieces || plan->block.lines > 1) {
            plan->chunks *= pieces;
        } else {
            plan->parts *= pieces;
        }
    }
    plan->chunk_width = round_up(divide_up(plan->inner, plan->chunks), CACHE_LINE / size);
    plan->chunks = divide_up(plan->inner, plan->chunk_width);
    plan->part_rows = plan->rows / plan->parts;
    plan->long_parts = plan->rows % plan->parts;
}

static void plan_passes(reduce_plan *plan) {
    reduce_block *block = &plan->block;
    const int64_t size = element_size(plan->fold.type);
    const int64_t lanes = plan->owner->loops->vector_bytes / traits_of(plan->fold.kind).size;
    const bool is_dense = plan->chunks == 1 && block->row_step == plan->inner * size;
    block->copies = 1;
    /* Whole vectors waste no lanes, and a long row spreads a pass's overhead. But each copy has to
     * be merged, and widened first if the type is narrow, which only enough rows pay for. */
    for (int64_t width = plan->inner; is_dense && 2 * width <= REDUCE_TILE; width *= 2) {
        const bool wastes_lanes = width < 4 * lanes || width % lanes != 0;
        const int64_t fewest_rows = wastes_lanes ? 6 : size == 1 ? 128 : 32;
        if ((!wastes_lanes && width >= 24 * lanes) ||
            2 * block->copies * fewest_rows > plan->rows / plan->parts) {
            break;
        }
        block->copies *= 2;
    }
    block->spreads_rows = block->copies * min64(plan->inner, plan->chunk_width) >= 20 * lanes;
}

static bool plan_finish(kernel *k, reduce_plan *plan, const pool_geometry *shape) {
    int64_t divisor = 1;
    for (int i = 0; i < WINDOW_AXES; i++) {
        divisor *= span_at(&shape->axes[i], 0).divisor;
    }
    const rb_tensor *src = &k->problem->tensors[RB_SRC];
    const bool sums = traits_of(plan->fold.kind).sums;
    const space order = output_space(shape);
    const int64_t zero_points = src->zero_point * (sums ? plan->rows * plan->block.lines : 1);
    const bool is_integer = is_integer_problem(k->problem);
    map_scaling scaling = {(double)zero_points, src->scale, 0};
    rb_type tile_type = traits_of(totals_fold(plan->fold.kind)).type;
    const bool divides_exactly = tile_type == TYPE_F64
                                     ? plan->parts == 1 && divisor <= EXACT_F64_TAPS
                                     : divisor <= EXACT_F32_TAPS;
    if (sums && is_integer && !divides_exactly) {
        plan->exact_divisor = divisor;
        plan->zero_point_sum = zero_points;
        scaling.zero_point = 0;
        tile_type = TYPE_F64;
    } else if (sums && !is_integer && divisor <= RECIPROCAL_TAPS && src->scale > 0x1p-100) {
        scaling.scale /= (float)divisor;
    } else if (sums) {
        plan->epilogue = plan_epilogue(k, &order, tile_type, scaling, divisor);
        return plan->epilogue != nullptr;
    }
    plan->epilogue = plan_epilogue(k, &order, tile_type, scaling, 1);
    return plan->epilogue != nullptr;
}

static void add_stages(kernel *k, reduce_plan *plan) {
    const int64_t outputs = plan->plane_count * plan->inner;
    plan->buffer_scratch = kernel_reserve_scratch(k, REDUCE_TILE * (int64_t)sizeof(float));
    plan->tile_scratch = kernel_reserve_scratch(k, 2 * REDUCE_TILE * (int64_t)sizeof(double));
    kernel_add_stage(
        k, (stage){reduce_parts, plan, plan->parts * plan->plane_count * plan->chunks, 1, ON_TEAM});
    if (plan->parts == 1 && !plan->exact_divisor) {
        return;
    }
    plan->partial_pitch = round_up(outputs * plan->total_size, 2 * CACHE_LINE);
    plan->partials = kernel_allocate(k, (size_t)(plan->parts * plan->partial_pitch));
    const fold_traits totals = traits_of(totals_fold(plan->fold.kind));
    plan->partial_fold =
        (fold_spec){.kind = native_fold(totals.type, totals.sums), .type = totals.type};
    kernel_add_stage(k, (stage){combine_parts, plan, outputs, CACHE_LINE,
                                outputs * plan->parts <= 4 * REDUCE_TILE ? ON_CALLER : ON_TEAM});
}

static reduce_plan outline(const kernel *k, const pool_geometry *shape) {
    const rb_tensor *src = &k->problem->tensors[RB_SRC];
    const bool sums = k->problem->alg != RB_MAX;
    const bool is_wide = sums && src->type == RB_S32 && is_integer_problem(k->problem);
    const int size = element_size(src->type);
    const view taps = taps_of(shape);
    const space order = output_space(shape);
    reduce_plan plan = {
        .owner = k,
        .fold = {.kind = is_wide ? SUM_EXACT : native_fold(src->type, sums), .type = src->type},
        .block = {.row_step = (taps.count > 0 ? taps.dims[0].stride : shape->inner) * size,
                  .lines = taps.count > 1 ? taps.dims[1].size : 1,
                  .line_step = taps.dims[1].stride * size},
        .plane_count = space_size(&order) / shape->inner,
        .rows = taps.count > 0 ? taps.dims[0].size : 1,
        .inner = shape->inner,
        .total_size = is_wide ? 8 : 4};
    plan.is_planar = plan.inner == 1 && plan.block.row_step == size && plan.block.lines == 1;
    return plan;
}

double reduce_cycles(const kernel *k, const pool_geometry *shape) {
    const reduce_plan plan = outline(k, shape);
    const int size = element_size(plan.fold.type);
    const bool stays_narrow = !traits_of(plan.fold.kind).sums || sums_bytes(plan.fold.kind);
    const int lanes = k->loops->vector_bytes / (!plan.is_planar ? traits_of(plan.fold.kind).size
                                                : stays_narrow  ? size
                                                                : plan.total_size);
    const bool is_dense = plan.block.row_step == plan.inner * size;
    const int64_t vectors = is_dense ? divide_up(plan.rows * plan.inner, lanes)
                                     : plan.rows * divide_up(plan.inner, lanes);
    const bool is_small_float = size == 1 && !rb_type_is_integer(plan.fold.type);
    /* Without masks, part of a vector is slow. */
    const bool loads_parts = !is_dense && plan.inner < lanes && !k->loops->masked_tails;
    const double load = loads_parts                                           ? 10
                        : is_small_float && !(plan.is_planar && stays_narrow) ? 3
                        : plan.total_size == 8                                ? 1.5
                        : plan.block.lines > 1                                ? 1.6
                                                                              : 1.2;
    const double line = plan.is_planar ? 0 : 30;
    /* Totals go through f32 or doubles to the epilogue, whatever the type. */
    const double finishing = plan.fold.kind == SUM_EXACT           ? 24
                             : size < 4 && !k->loops->masked_tails ? 6.4
                                                                   : 3.2;
    const double output = finishing * 4 / k->loops->vector_bytes;
    const double row_start = sums_bytes(plan.fold.kind) ? 5 : size < 4 && stays_narrow ? 14 : 9;
    const double start = plan.is_planar ? row_start : 130 + (double)plan.inner * output;
    return (double)plan.plane_count *
           (start + (double)plan.block.lines * (line + (double)vectors * load));
}

bool plan_reduce(kernel *k, const pool_geometry *shape) {
    reduce_plan *plan = kernel_allocate(k, sizeof *plan);
    if (!plan) {
        return false;
    }
    const rb_tensor *src = &k->problem->tensors[RB_SRC];
    const bool sums = k->problem->alg != RB_MAX;
    const int size = element_size(src->type);
    *plan = outline(k, shape);
    plan->block.fold = &plan->fold;
    find_windows(k, plan, shape);
    kernel_name(k, plan->is_planar ? "reduce.rows" : "reduce.columns");
    const bool converts = size < 4 && (sums || !is_byte_integer(src->type));
    const bool has_short_rows = plan->is_planar && plan->rows * size < 32 * k->loops->vector_bytes;
    choose_threads(k, has_short_rows ? 2.2 : converts ? 1.5 : LEAST_EFFORT);
    const bool has_room = 2 * (size_t)problem_bytes(k->problem) <= k->request->caches.last_level;
    const bool pays = has_room || k->request->cold || !this_cpu()->has_line_wide_vectors;
    plan->block.prefetches = plan->is_planar && choose_prefetch(k, pays);
    plan_split(plan, !sums                        ? INT64_MAX
                     : is_byte_integer(src->type) ? EXACT_BYTE_SUMS
                                                  : EXACT_F64_TAPS);
    plan_passes(plan);
    if (!plan_finish(k, plan, shape)) {
        return false;
    }
    add_stages(k, plan);
    return true;
}
