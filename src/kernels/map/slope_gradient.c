/* PReLU's backward pass where weights are shared. A tile at a time, the map of the source's
 * gradient also gives the terms of the weights'. Each thread adds those into sums of its own, which
 * are then added in thread order, so the result is the same from call to call without atomics. */
#include "map/operators.h"

#include <math.h>
#include <string.h>

__extension__ typedef __int128 wide_sum; /* products of s32 need 63 bits each */

enum {
    TERM_TILE = 4096,
    S32_TERMS = 16 * TERM_TILE, /* products of bytes that an s32 can sum */
    S64_TERMS = 1 << 30,        /* products of s32 that map_sum_products can */
    SUM_SLACK = 4 * WIDEST_VECTOR
};

typedef struct {
    const kernel *owner;
    /* The source's gradient; then, unless that gives the terms, a map for them or, where they would
     * not fit 32 bits, one for each factor. */
    const map_plan *maps[3];
    int map_count;
    size_t tiles[3];
    transfer_kind adding;
    map_route to_sums; /* in the source's space */
    /* If it has dimensions, terms first add up along the outermost alone, in scratch. */
    map_route to_layer;
    size_t layer_scratch;
    size_t product_scratch[2]; /* the two sums of map_sum_products, zero between calls */
    map_route flat;
    int64_t count;
    int64_t pitch;       /* from one thread's sums to the next's */
    void *sums;          /* f32 or s32; the first thread's become the totals */
    wide_sum *wide_sums; /* where an s32 might overflow */
} gradient_plan;

static void widen_sums(const gradient_plan *plan, int32_t *sums, wide_sum *wide_sums) {
    for (int64_t i = 0; i < plan->count; i++) {
        wide_sums[i] += sums[i];
        sums[i] = 0;
    }
}

static void add_products(const gradient_plan *plan, const share *work, int64_t begin, int64_t end,
                         wide_sum *wide_sums) {
    uint64_t *wrapped = (uint64_t *)(work->scratch + plan->product_scratch[0]);
    int64_t *highs = (int64_t *)(work->scratch + plan->product_scratch[1]);
    plan->owner->loops->map_sum_products(
        &(map_products){{plan->adding, &plan->to_sums, (char *)wrapped,
                         work->scratch + plan->tiles[1], begin, end - begin},
                        (int32_t *)(work->scratch + plan->tiles[2]),
                        highs});
    if (end < work->end && (end - work->begin) % S64_TERMS != 0) {
        return;
    }
    for (int64_t i = 0; i < plan->count; i++) {
        wide_sums[i] +=
            (wide_sum)highs[i] * (INT64_C(1) << 32) + (wrapped[i] - ((uint64_t)highs[i] << 32));
        wrapped[i] = highs[i] = 0;
    }
}

static void add_terms(const void *context, const share *work) {
    const gradient_plan *plan = context;
    int32_t *sums = (int32_t *)plan->sums + plan->pitch * work->thread;
    wide_sum *wide_sums = plan->wide_sums ? plan->wide_sums + plan->pitch * work->thread : nullptr;
    memset(sums, 0, sizeof *sums * (size_t)plan->count);
    if (wide_sums) {
        memset(wide_sums, 0, sizeof *wide_sums * (size_t)plan->count);
    }
    const bool is_layered = plan->to_layer.count > 0;
    char *layer = work->scratch + plan->layer_scratch;
    memset(layer, 0, sizeof *sums * (size_t)plan->to_layer.span);
    char *terms = work->scratch + plan->tiles[plan->map_count - 1];
    for (int64_t begin = work->begin; begin < work->end; begin += TERM_TILE) {
        const int64_t end = min64(begin + TERM_TILE, work->end);
        for (int i = 0; i < plan->map_count; i++) {
            map_instalment(plan->maps[i], begin, end, work->end, work->scratch + plan->tiles[i],
                           work->scratch);
        }
        if (wide_sums && plan->map_count == 3) {
            add_products(plan, work, begin, end, wide_sums);
            continue;
        }
        plan->owner->loops->map_sum(
            &(map_transfer){plan->adding, is_layered ? &plan->to_layer : &plan->to_sums,
                            is_layered ? layer : (char *)sums, terms, begin, end - begin});
        if (wide_sums && (end == work->end || (end - work->begin) % S32_TERMS == 0)) {
            widen_sums(plan, sums, wide_sums);
        }
    }
    if (is_layered) {
        plan->owner->loops->map_sum(&(map_transfer){plan->adding, &plan->to_sums, (char *)sums,
                                                    layer, 0, plan->to_layer.span});
    }
}

static void add_threads(const void *context, const share *work) {
    const gradient_plan *plan = context;
    int32_t *sums = plan->sums;
    for (int thread = 1; thread < plan->owner->threads && !plan->wide_sums; thread++) {
        plan->owner->loops->map_sum(
            &(map_transfer){plan->adding, &plan->flat, plan->sums,
                            (char *)(sums + plan->pitch * thread + work->begin), work->begin,
                            work->end - work->begin});
    }
    for (int64_t i = work->begin; i < work->end && plan->wide_sums; i++) {
        wide_sum sum = 0;
        for (int thread = 0; thread < plan->owner->threads; thread++) {
            sum += plan->wide_sums[plan->pitch * thread + i];
        }
        sums[i] = (int32_t)(sum < INT32_MIN ? INT32_MIN : sum > INT32_MAX ? INT32_MAX : sum);
    }
}

/* A map of dy, of min(x, 0), or of the whole term, to a tile. */
static bool add_map(kernel *k, gradient_plan *plan, const rb_tensor *terms, bool of_dy, bool of_x) {
    const space order = space_of(terms);
    map_plan *map = map_begin(k, &order, false);
    if (!map) {
        return false;
    }
    map_argument(map, STEP_LOAD, of_dy ? RB_DIFF_DST : RB_SRC);
    if (!of_dy) {
        map_function(map, RB_CLIP, -INFINITY, 0);
    } else if (of_x) {
        map_argument(map, STEP_TIMES_UNLESS_POSITIVE, RB_SRC);
    }
    plan->maps[plan->map_count++] = map;
    return map_end(map, terms, nullptr);
}

bool has_slope_terms(const rb_problem *problem) {
    return problem->tensors[RB_SRC].type != RB_U8 ||
           !rb_type_is_integer(problem->tensors[RB_DIFF_DST].type);
}

static bool needs_wide_terms(const rb_problem *problem) {
    return is_integer_problem(problem) && (problem->tensors[RB_SRC].type == RB_S32 ||
                                           problem->tensors[RB_DIFF_DST].type == RB_S32);
}

static bool plan_terms(kernel *k, gradient_plan *plan, const rb_tensor *terms) {
    const bool is_planned =
        needs_wide_terms(k->problem)
            ? add_map(k, plan, terms, true, false) && add_map(k, plan, terms, false, true)
            : plan->maps[0]->gives_terms || add_map(k, plan, terms, true, true);
    for (int i = 0; i < plan->map_count; i++) {
        plan->tiles[i] = kernel_reserve_scratch(k, (TERM_TILE + MAP_BLOCK) * 4);
    }
    for (int i = 0; i < 2 && needs_wide_terms(k->problem); i++) {
        plan->product_scratch[i] = kernel_reserve_scratch(k, plan->count * 8);
    }
    return is_planned;
}

/* Small boxes are slow to sum. If many layers of them share all weights, only one layer need be. */
static void plan_layer(kernel *k, gradient_plan *plan, const view *where, int64_t elements) {
    const view_dim layers = where->dims[where->count - 1];
    const int64_t size = elements / layers.size;
    if (!plan->wide_sums && where->count > 2 && layers.stride == 0 &&
        layers.size >= 4 * k->threads &&
        where->dims[0].size * where->dims[1].size < TERM_TILE / 4 && size <= 16 * TERM_TILE) {
        plan->to_layer = route_by_boxes(&(view){2, {{size, 1, nullptr}, layers}, 0}, 4, size);
        plan->layer_scratch = kernel_reserve_scratch(k, size * 4 + SUM_SLACK);
    }
}

static bool plan_totals(kernel *k, gradient_plan *plan, const rb_tensor *sums) {
    const rb_tensor *gradient = &k->problem->tensors[RB_DIFF_SRC1];
    const space order = space_of(gradient);
    map_plan *store = map_begin(k, &order, false);
    if (!store) {
        return false;
    }
    const stage_kind kind = plan->count * k->threads < 4 * TERM_TILE ? ON_CALLER : ON_TEAM;
    if (has_slope_terms(k->problem) && (k->threads > 1 || plan->wide_sums)) {
        kernel_add_stage(k, (stage){add_threads, plan, plan->count, CACHE_LINE, kind});
    }
    map_input(store, STEP_LOAD, sums, &plan->sums);
    const bool is_planned = map_end(store, gradient, &k->buffers[RB_DIFF_SRC1]);
    map_add_stage(store, kind);
    return is_planned;
}

bool plan_shared_slopes(kernel *k, const map_plan *source_gradient) {
    const rb_tensor *tensors = k->problem->tensors;
    gradient_plan *plan = kernel_allocate(k, sizeof *plan);
    if (!plan) {
        return false;
    }
    const bool is_integer = is_integer_problem(k->problem);
    *plan = (gradient_plan){
        k, {source_gradient}, 1, .adding = is_integer ? TRANSFER_ADD_S32 : TRANSFER_ADD_F32};
    rb_tensor terms = tensors[RB_SRC];
    terms.type = is_integer ? RB_S32 : RB_F32;
    const space order = space_of(&terms);
    /* In the source's order, so that rows of terms add as rows. */
    const rb_tensor sums = shrunk_tensor(&terms, tensors[RB_SRC1].dims);
    const view where = view_of(k, &order, &sums, true);
    plan->count = (int64_t)rb_tensor_span(&sums) / 4;
    plan->to_sums = route_by_boxes(&where, 4, plan->count);
    plan->flat = route_by_boxes(&(view){1, {{plan->count, 1, nullptr}}, 0}, 4, plan->count);
    plan->pitch = round_up(plan->count * 4 + SUM_SLACK, 2 * CACHE_LINE) / 4;
    const size_t all = (size_t)(plan->pitch * k->threads);
    plan->sums = kernel_allocate(k, all * 4);
    if (needs_wide_terms(k->problem) ||
        (is_integer && space_size(&order) > plan->count * S32_TERMS)) {
        plan->wide_sums = kernel_allocate(k, all * sizeof(wide_sum));
    }
    if (!has_slope_terms(k->problem)) {
        map_add_stage(source_gradient, ON_TEAM);
        return plan_totals(k, plan, &sums);
    }
    plan_layer(k, plan, &where, space_size(&order));
    kernel_add_stage(k, (stage){add_terms, plan, space_size(&order), MAP_BLOCK, ON_TEAM});
    return plan_terms(k, plan, &terms) && plan_totals(k, plan, &sums);
}
