/* Runs the window engine's plan: finds each band of rows and hands it to the loops. */
#include "pool/window.h"

enum { CLAIMED_PIXELS = 48, CLAIMED_BYTES = 32 << 10 };

/* Where a thread has got to. */
typedef struct {
    int64_t plane;
    int64_t depth;
    int64_t chunk;
    int64_t row;
} place;

/* The number, in the order of the output's space, of a row's first output. */
static int64_t row_position(const window_plan *plan, const place *at, int64_t row) {
    const pool_axis *axes = plan->shape.axes;
    return ((at->plane * axes[DEPTH].outputs + at->depth) * axes[HEIGHT].outputs + row) *
           axes[WIDTH].outputs * plan->shape.inner;
}

static char *output_row(const window_plan *plan, const place *at, int64_t row) {
    return (char *)*plan->dst +
           (view_offset(&plan->dst_planes, at->plane) + at->depth * plan->dst_strides[DEPTH] +
            row * plan->dst_strides[HEIGHT]) *
               plan->dst_size;
}

/* Ends a band that scratch cuts short on a whole group of its last span, where it can. */
static int64_t band_end(const window_plan *plan, int64_t row, int64_t end) {
    if (end - row <= plan->band_rows) {
        return end;
    }
    end = row + plan->band_rows;
    const int64_t start = max64(row, span_holding(&plan->spans[HEIGHT], end)->first);
    const int64_t trimmed = end - (end - start) % GROUP_ROWS;
    return trimmed > row ? trimmed : end;
}

void claim_first_pixels(const window_plan *plan, const char *first, int64_t rows) {
    const int64_t pixels = min64(rows * plan->shape.axes[WIDTH].outputs, CLAIMED_PIXELS);
    plan->owner->loops->claim(first,
                              min64(pixels * plan->shape.inner * plan->dst_size, CLAIMED_BYTES));
}

static void run_epilogue(const window_plan *plan, const place *at, const pool_sweep *job,
                         char *scratch) {
    const pool_chunk *chunk = &plan->chunks[at->chunk];
    const int64_t rows = plan->chunk_count == 1 ? job->row_end - job->row_begin : 1;
    for (int64_t row = job->row_begin; row < job->row_end; row += rows) {
        const int64_t begin = row_position(plan, at, row) + chunk->first * plan->shape.inner;
        map_range(plan->epilogue, begin, begin + rows * chunk->count * plan->shape.inner,
                  job->dst + (row - job->row_begin) * plan->results.dst_row, scratch);
    }
}

static void run_two_passes(const window_plan *plan, const pool_chunk *chunk, pool_sweep *job,
                           char *scratch, bool is_new_chunk) {
    const isa_loops *loops = plan->owner->loops;
    const bool is_native = is_native_fold(plan->fold.kind);
    const char *const src = job->src;
    char *const dst = job->dst;
    job->pass = &plan->columns;
    job->stretches = &chunk->columns;
    job->stretch_count = 1;
    job->dst = scratch + plan->columns_scratch;
    job->identity_bytes =
        plan->has_borders && is_new_chunk ? plan->band_rows * plan->columns.dst_row : 0;
    (is_native ? loops->pool_columns : loops->pool_general_columns)(job);
    job->pass = &plan->results;
    job->stretches = chunk->stretches;
    job->stretch_count = chunk->stretch_count;
    job->src = job->dst;
    job->dst = dst;
    (is_native ? loops->pool_across : loops->pool_general_across)(job);
    job->src = src;
}

/* Rows [at->row, end) of one chunk of one plane. `job` holds what is the same for all of them. */
static void run_rows(const window_plan *plan, const place *at, int64_t end, pool_sweep *job,
                     char *scratch, bool is_new_chunk) {
    const kernel *k = plan->owner;
    const pool_axis *depth = &plan->shape.axes[DEPTH];
    const pool_chunk *chunk = &plan->chunks[at->chunk];
    job->depth = span_holding(&plan->spans[DEPTH], at->depth);
    const int64_t input =
        job->depth->input + (at->depth - job->depth->first) * depth->window.stride;
    job->src =
        (const char *)k->buffers[RB_SRC] +
        (view_offset(&plan->src_planes, at->plane) + input * depth->src_stride) * plan->src_size;
    job->stretches = chunk->stretches;
    job->stretch_count = chunk->stretch_count;
    job->weights = chunk->weights;
    for (job->row_begin = at->row; job->row_begin < end; job->row_begin = job->row_end) {
        job->row_end = band_end(plan, job->row_begin, end);
        job->span = span_holding(&plan->spans[HEIGHT], job->row_begin);
        job->dst =
            plan->epilogue ? scratch + plan->tile_scratch : output_row(plan, at, job->row_begin);
        if (plan->stores_maxima) {
            job->maxima = (char *)k->buffers[RB_DST] +
                          row_position(plan, at, job->row_begin) * plan->src_size;
        }
        if (plan->method == WINDOW_STAGED) {
            run_two_passes(plan, chunk, job, scratch, is_new_chunk && job->row_begin == at->row);
        } else {
            (plan->method == WINDOW_DIRECT ? k->loops->pool_direct : k->loops->pool_argmax)(job);
        }
        if (plan->epilogue) {
            run_epilogue(plan, at, job, scratch);
        }
    }
}

static void run_share(const void *context, const share *work) {
    const window_plan *plan = context;
    const pool_axis *axes = plan->shape.axes;
    const int64_t rows = axes[HEIGHT].outputs;
    const int64_t slices = work->begin / rows / plan->chunk_count;
    place at = {slices / axes[DEPTH].outputs, slices % axes[DEPTH].outputs,
                work->begin / rows % plan->chunk_count, work->begin % rows};
    alignas(CACHE_LINE) char held_lines[GROUP_ROWS][CACHE_LINE];
    pool_sweep job = {.fold = &plan->fold,
                      .held_lines = held_lines,
                      .pass = &plan->results,
                      .index_size = plan->dst_size,
                      .plane_taps =
                          (int32_t)(axes[HEIGHT].window.kernel * axes[WIDTH].window.kernel),
                      .line_taps = (int32_t)axes[WIDTH].window.kernel};
    if (work->thread > 0 && plan->chunk_count == 1 && !plan->epilogue && !plan->results.streams &&
        work->begin < work->end) {
        claim_first_pixels(plan, output_row(plan, &at, at.row),
                           min64(rows - at.row, work->end - work->begin));
    }
    for (int64_t unit = work->begin; unit < work->end; at.row = 0) {
        const int64_t count = min64(rows - at.row, work->end - unit);
        run_rows(plan, &at, at.row + count, &job, work->scratch,
                 unit == work->begin || plan->chunk_count > 1);
        unit += count;
        if (++at.chunk == plan->chunk_count) {
            at.chunk = 0;
            if (++at.depth == axes[DEPTH].outputs) {
                at.depth = 0;
                at.plane++;
            }
        }
    }
    if (plan->results.streams) {
        plan->owner->loops->fence();
    }
}

void add_window_stage(const window_plan *plan, stage_kind kind) {
    const pool_axis *axes = plan->shape.axes;
    const int64_t units = space_size(&plan->shape.planes) * axes[DEPTH].outputs *
                          plan->chunk_count * axes[HEIGHT].outputs;
    kernel_add_stage(plan->owner, (stage){run_share, plan, units, 1, kind});
}
