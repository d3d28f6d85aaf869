/* PReLU's weight gradient. Each thread adds the terms of its share into sums of its own, and those
 * are then added in thread order, so the result is the same from call to call without atomics. */
#include "map/operators.h"

#include <string.h>

__extension__ typedef __int128 wide_sum; /* products of s32 need 63 bits each */

enum { TERM_TILE = 2048 };

typedef struct {
    const kernel *owner;
    bool is_integer;
    /* Floats: a map for the terms. Integers: one for each factor. */
    const map_plan *factors[2];
    size_t tiles[2];
    view where; /* of the sums, in the source's space */
    int64_t count;
    size_t pitch; /* bytes from one thread's sums to the next's */
    char *sums;
    void *totals; /* f32, or s32 for integers */
} gradient_plan;

static void add_integers(const gradient_plan *plan, wide_sum *sums, int64_t begin, int64_t count,
                         const char *scratch) {
    const int32_t *x = (const int32_t *)(scratch + plan->tiles[0]);
    const int32_t *dy = (const int32_t *)(scratch + plan->tiles[1]);
    const view_dim *row = &plan->where.dims[0];
    for (int64_t i = 0; i < count;) {
        wide_sum *sum = sums + view_offset(&plan->where, begin + i);
        const int64_t end = min64(count, i + row->size - (begin + i) % row->size);
        for (; i < end; i++, sum += row->stride) {
            *sum += min64(x[i], 0) * dy[i];
        }
    }
}

static void add_terms(const void *context, const share *work) {
    const gradient_plan *plan = context;
    char *sums = plan->sums + plan->pitch * (size_t)work->thread;
    memset(sums, 0, plan->pitch);
    for (int64_t begin = work->begin; begin < work->end; begin += TERM_TILE) {
        const int64_t count = min64(TERM_TILE, work->end - begin);
        for (int i = 0; i <= plan->is_integer; i++) {
            map_range(plan->factors[i], begin, begin + count, work->scratch + plan->tiles[i],
                      work->scratch);
        }
        if (plan->is_integer) {
            add_integers(plan, (wide_sum *)sums, begin, count, work->scratch);
        } else {
            plan->owner->loops->map_move(&(map_transfer){
                TRANSFER_ADD, &plan->where, 4, sums, work->scratch + plan->tiles[0], begin, count});
        }
    }
}

static void add_threads(const void *context, const share *work) {
    const gradient_plan *plan = context;
    for (int thread = 1; thread < plan->owner->threads; thread++) {
        const char *sums = plan->sums + plan->pitch * (size_t)thread;
        for (int64_t i = work->begin; i < work->end && plan->is_integer; i++) {
            ((wide_sum *)plan->sums)[i] += ((const wide_sum *)sums)[i];
        }
        for (int64_t i = work->begin; i < work->end && !plan->is_integer; i++) {
            ((float *)plan->sums)[i] += ((const float *)sums)[i];
        }
    }
    for (int64_t i = work->begin; i < work->end && plan->is_integer; i++) {
        const wide_sum sum = ((const wide_sum *)plan->sums)[i];
        ((int32_t *)plan->totals)[i] = (int32_t)(sum < INT32_MIN   ? INT32_MIN
                                                 : sum > INT32_MAX ? INT32_MAX
                                                                   : sum);
    }
}

/* Shaped like the weights, but dense in the source's order, so that rows of terms add as rows. */
static rb_tensor sums_tensor(const rb_tensor *src, const rb_tensor *slopes, rb_type type) {
    rb_tensor sums = {.type = type, .rank = src->rank, .scale = 1};
    memcpy(sums.dims, slopes->dims, sizeof sums.dims);
    int64_t stride = 1;
    for (int b = 0; b < src->block_count; b++) {
        if (sums.dims[src->blocks[b].axis] > 1) {
            sums.blocks[sums.block_count++] = src->blocks[b];
            stride *= src->blocks[b].size;
        }
    }
    const space order = space_of(src);
    for (int i = order.count - 1; i >= 0; i--) {
        const digit along = order.digits[i];
        if (sums.dims[along.axis] > 1 && along.weight == rb_tensor_tile(src, along.axis)) {
            sums.strides[along.axis] = stride;
            stride *= along.size;
        }
    }
    return sums;
}

/* A map of dy, or of the whole term if `with_source`, or of x alone if `first` is RB_SRC. */
static map_plan *plan_factor(kernel *k, rb_arg first, bool with_source, const rb_tensor *output,
                             void *const *buffer) {
    const space order = space_of(output);
    map_plan *plan = map_begin(k, &order, needs_doubles(k->problem));
    if (!plan) {
        return NULL;
    }
    map_argument(plan, STEP_LOAD, first);
    if (with_source) {
        map_argument(plan, STEP_TIMES_UNLESS_POSITIVE, RB_SRC);
    }
    return map_end(plan, output, buffer) ? plan : NULL;
}

static bool plan_totals(kernel *k, gradient_plan *plan, const rb_tensor *sums) {
    const rb_tensor *gradient = &k->problem->tensors[RB_DIFF_SRC1];
    const space order = space_of(gradient);
    map_plan *store = map_begin(k, &order, plan->is_integer);
    if (!store) {
        return false;
    }
    const stage_kind kind = plan->count * k->threads < 4 * TERM_TILE ? ON_CALLER : ON_TEAM;
    kernel_add_stage(k, (stage){add_threads, plan, plan->count, CACHE_LINE, kind});
    map_input(store, STEP_LOAD, sums, &plan->totals);
    map_add_stage(store, kind);
    return map_end(store, gradient, &k->buffers[RB_DIFF_SRC1]);
}

static bool plan_sums(kernel *k) {
    const rb_tensor *tensors = k->problem->tensors;
    gradient_plan *plan = kernel_allocate(k, sizeof *plan);
    if (!plan) {
        return false;
    }
    plan->owner = k;
    plan->is_integer = is_integer_problem(k->problem);
    rb_tensor terms = tensors[RB_SRC];
    terms.type = plan->is_integer ? RB_S32 : RB_F32;
    for (int i = 0; i <= plan->is_integer; i++) {
        const rb_arg first = i < plan->is_integer ? RB_SRC : RB_DIFF_DST;
        plan->factors[i] = plan_factor(k, first, !plan->is_integer, &terms, NULL);
        plan->tiles[i] = kernel_reserve_scratch(k, TERM_TILE * 4);
    }
    const space order = space_of(&terms);
    const rb_tensor sums = sums_tensor(&terms, &tensors[RB_SRC1], terms.type);
    plan->where = view_of(k, &order, &sums, true);
    plan->count = (int64_t)rb_tensor_span(&sums) / 4;
    const int64_t size = plan->is_integer ? sizeof(wide_sum) : sizeof(float);
    plan->pitch = (size_t)round_up(plan->count * size, 2 * CACHE_LINE);
    plan->sums = kernel_allocate(k, plan->pitch * (size_t)k->threads);
    plan->totals = plan->is_integer ? kernel_allocate(k, rb_tensor_span(&sums)) : plan->sums;
    kernel_add_stage(k, (stage){add_terms, plan, space_size(&order), MAP_BLOCK, ON_TEAM});
    return plan_totals(k, plan, &sums);
}

bool plan_slope_gradient(kernel *k) {
    const rb_tensor *gradient = &k->problem->tensors[RB_DIFF_SRC1];
    if (rb_tensor_elements(gradient) < rb_tensor_elements(&k->problem->tensors[RB_SRC])) {
        return plan_sums(k);
    }
    const map_plan *plan = plan_factor(k, RB_DIFF_DST, true, gradient, &k->buffers[RB_DIFF_SRC1]);
    if (plan) {
        map_add_stage(plan, ON_TEAM);
    }
    return plan != NULL;
}
