/* Runs a planned reduction. */
#include "reduce/reduce.h"

#include <string.h>

/* Consecutive totals that wait in the tile. */
typedef struct {
    const reduce_plan *plan;
    char *scratch;
    int64_t part;
    int64_t first;
    int64_t count;
} pending_totals;

static void flush(pending_totals *pending) {
    const reduce_plan *plan = pending->plan;
    char *tile = pending->scratch + plan->tile_scratch;
    if (plan->partials) {
        memcpy(plan->partials + pending->part * plan->partial_pitch +
                   pending->first * plan->total_size,
               tile, (size_t)(pending->count * plan->total_size));
    } else {
        map_range(plan->epilogue, pending->first, pending->first + pending->count, tile,
                  pending->scratch);
    }
    pending->count = 0;
}

/* Does at least one of `most` units, starting at `unit` of the part, and returns how many. */
static int64_t reduce_units(pending_totals *pending, int64_t unit, int64_t most) {
    const reduce_plan *plan = pending->plan;
    const int size = element_size(plan->fold.type);
    const int64_t plane = plan->chunks == 1 ? unit : unit / plan->chunks;
    const int64_t column = (unit - plane * plan->chunks) * plan->chunk_width;
    const int64_t first_row =
        plan->part_rows * pending->part + min64(pending->part, plan->long_parts);
    const int64_t rows = plan->part_rows + (pending->part < plan->long_parts);
    reduce_block block = plan->block;
    block.src = (const char *)plan->owner->buffers[RB_SRC] + first_row * block.row_step +
                (plan->origin + view_offset(&plan->planes, plane) + column) * size;
    block.buffer = pending->scratch + plan->buffer_scratch;
    block.totals = pending->scratch + plan->tile_scratch + pending->count * plan->total_size;
    if (pending->count == 0) {
        pending->first = plane * plan->inner + column;
    }
    if (plan->is_planar) {
        const view_dim *run = &plan->planes.dims[0];
        const int64_t in_run = plan->planes.count == 1 ? plane : plane % run->size;
        block.rows = min64(min64(most, run->size - in_run), REDUCE_TILE);
        block.width = rows;
        block.row_step = run->stride * size;
        plan->owner->loops->reduce_rows(&block);
        pending->count += block.rows;
        return block.rows;
    }
    block.rows = rows;
    block.width = min64(plan->chunk_width, plan->inner - column);
    plan->owner->loops->reduce_columns(&block);
    pending->count += block.width;
    return 1;
}

void reduce_parts(const void *context, const share *work) {
    const reduce_plan *plan = context;
    const int64_t part_units = plan->plane_count * plan->chunks;
    pending_totals pending = {plan, work->scratch, 0, 0, 0};
    for (int64_t unit = work->begin; unit < work->end;) {
        pending.part = plan->parts == 1 ? 0 : unit / part_units;
        const int64_t end = min64(work->end, (pending.part + 1) * part_units);
        unit += reduce_units(&pending, unit - pending.part * part_units, end - unit);
        if (unit == end || pending.count >= REDUCE_TILE / 2) {
            flush(&pending);
        }
    }
}

static double exact_average(const reduce_plan *plan, int64_t output) {
    int64_t sum = -plan->zero_point_sum;
    for (int64_t part = 0; part < plan->parts; part++) {
        const char *totals = plan->partials + part * plan->partial_pitch;
        sum += plan->total_size == 8 ? (int64_t)((const double *)totals)[output]
                                     : (int64_t)((const float *)totals)[output];
    }
    const int64_t quotient = divide_down(sum, plan->exact_divisor);
    const int64_t twice_left = 2 * (sum - quotient * plan->exact_divisor);
    return (double)(quotient + (twice_left + (quotient & 1) > plan->exact_divisor));
}

void combine_parts(const void *context, const share *work) {
    const reduce_plan *plan = context;
    char *tile = work->scratch + plan->tile_scratch;
    for (int64_t first = work->begin; first < work->end; first += REDUCE_TILE) {
        const int64_t count = min64(REDUCE_TILE, work->end - first);
        for (int64_t i = 0; plan->exact_divisor && i < count; i++) {
            ((double *)tile)[i] = exact_average(plan, first + i);
        }
        if (!plan->exact_divisor) {
            plan->owner->loops->reduce_columns(&(reduce_block){
                &plan->partial_fold, plan->partials + first * plan->total_size, plan->parts, count,
                plan->partial_pitch, .lines = 1, .copies = 1, .totals = tile});
        }
        map_range(plan->epilogue, first, first + count, tile, work->scratch);
    }
}
