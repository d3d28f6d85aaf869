/* The forward loop, for every fold. It serves three passes:
 *
 *   direct   whole windows, from the source to the output
 *   columns  each window's depth and height, from the source to accumulators in scratch
 *   across   each window's width, from those accumulators to the output */
#ifndef KERNELS_POOL_TILE_H
#define KERNELS_POOL_TILE_H

#include "common/loops.h"
#include "common/prefetch.h"
#include "pool/finish.h"
#include "pool/sweep.h"

typedef enum { PASS_DIRECT, PASS_COLUMNS, PASS_ACROSS } pass_kind;

enum { EDGE_ROWS = GROUP_ROWS - 1 };

typedef struct {
    fold_kind kind;
    pass_kind pass;
    int rows;
    bool slides;
    bool may_shuffle;
    int lanes;
    int src_size;
    int dst_size;
} tile_shape;

typedef struct {
    const pool_pass *pass;
    fold_spec fold;
    finisher finish;
    int64_t planes;
    int64_t lines;
    int64_t taps;
    const float *weights;
    bool streams;
    uintptr_t prefetched;
    uintptr_t prefetch_end;
} tile_state;

INLINE tile_state begin_rows(tile_shape shape, const pool_sweep *job, const pool_pass *pass,
                             const pool_span *span) {
    tile_state state = {.pass = pass,
                        .fold = *job->fold,
                        .planes = job->depth->taps,
                        .lines = span->taps,
                        .weights = job->weights};
    if (shape.pass != PASS_COLUMNS) {
        state.finish = finisher_of(shape.kind, job->fold);
    }
    return state;
}

static __attribute__((noinline, unused)) void
fill_empty(const pool_sweep *job, const pool_stretch *stretch, char *to, int rows) {
    const output_format *format = &job->fold->output;
    const int size = element_size(format->type);
    for (int64_t i = 0; i < rows * stretch->pixels; i++) {
        char *pixel = to + i / stretch->pixels * job->pass->dst_row +
                      i % stretch->pixels * job->pass->dst_pixel;
        for (int64_t done = 0; done < stretch->length; done += DOUBLE_LANES) {
            const int count = (int)min64(stretch->length - done, DOUBLE_LANES);
            if (format->type == TYPE_F64) {
                vi_store(pixel + done * size, (vi)vd_splat(job->fold->empty), count * size);
            } else {
                const vf empty = vf_splat((float)job->fold->empty);
                store_finished(format->type, pixel + done * size,
                               finish_floats(format->type, format, empty), count);
            }
        }
    }
}

INLINE bool begin_stretch(tile_shape shape, tile_state *state, const pool_sweep *job,
                          const pool_span *span, const pool_stretch *stretch, const char *src,
                          char *to) {
    const pool_pass *pass = state->pass;
    const int64_t taps = state->planes * state->lines * stretch->taps;
    if (shape.pass != PASS_ACROSS && stretch == job->stretches) {
        state->prefetched = (uintptr_t)src + (uintptr_t)((shape.rows - 1) * pass->row_step +
                                                         state->lines * pass->line_step);
        state->prefetch_end = state->prefetched;
    }
    if (taps == 0) {
        if (shape.pass != PASS_COLUMNS) {
            fill_empty(job, stretch, to, shape.rows);
        }
        return false;
    }
    state->taps = stretch->taps;
    if (shape.pass != PASS_COLUMNS) {
        set_divisor(shape.kind, &state->finish, &state->fold, taps,
                    job->depth->divisor * span->divisor * stretch->divisor);
        const int64_t offsets = (int64_t)(uintptr_t)to | pass->dst_row |
                                (stretch->pixels > 1 ? pass->dst_pixel : 0) |
                                stretch->length * shape.dst_size;
        state->streams = pass->streams && offsets % (shape.lanes * shape.dst_size) == 0;
    }
    return true;
}

INLINE vi load_tap(tile_shape shape, const tile_state *state, const char *from, int count) {
    return shape.pass == PASS_ACROSS ? vi_load(from, SIMD_BYTES)
                                     : fold_load(shape.kind, &state->fold, from, count);
}

/* Folds `lines` lines of taps at each of `count` offsets from `from`. */
INLINE void fold_taps(tile_shape shape, const tile_state *state, const char *from, int64_t lines,
                      int count, const int64_t offsets[], int inputs, vi folded[]) {
    const pool_pass *pass = state->pass;
    const int64_t taps = shape.pass == PASS_COLUMNS ? 1 : state->taps;
    UNROLLED
    for (int i = 0; i < count; i++) {
        folded[i] = load_tap(shape, state, from + offsets[i], inputs);
    }
    int64_t skipped = 1;
    int64_t planes = shape.pass == PASS_ACROSS ? 1 : state->planes;
    do {
        const char *line = from;
        int64_t lines_left = shape.pass == PASS_ACROSS ? 1 : lines;
        do {
            const char *tap = line + skipped * pass->tap_step;
            for (int64_t left = taps - skipped; left > 0; left--, tap += pass->tap_step) {
                UNROLLED
                for (int i = 0; i < count; i++) {
                    folded[i] = fold_combine(shape.kind, folded[i],
                                             load_tap(shape, state, tap + offsets[i], inputs));
                }
            }
            skipped = 0;
            line += pass->line_step;
        } while (--lines_left > 0);
        from += pass->plane_step;
    } while (--planes > 0);
}

/* Four windows, each a row below the last, cover three rows at the top, three at the bottom, and
 * between those the rows that they all share. Each of these rows is folded only once. */
INLINE void fold_sliding(tile_shape shape, const tile_state *state, const char *from, int inputs,
                         vi folded[]) {
    const int64_t step = state->pass->line_step;
    const int64_t bottom = state->lines * step;
    const int64_t offsets[] = {0, step, 2 * step, bottom, bottom + step, bottom + 2 * step};
    vi edge[2 * EDGE_ROWS];
    fold_taps(shape, state, from, 1, 2 * EDGE_ROWS, offsets, inputs, edge);
    if (state->lines > EDGE_ROWS) {
        vi shared;
        fold_taps(shape, state, from + EDGE_ROWS * step, state->lines - EDGE_ROWS, 1, offsets,
                  inputs, &shared);
        edge[2] = fold_combine(shape.kind, edge[2], shared);
        edge[5] = fold_combine(shape.kind, edge[5], shared);
    }
    const vi upper = fold_combine(shape.kind, edge[1], edge[2]);
    const vi lower = fold_combine(shape.kind, edge[3], edge[4]);
    folded[0] = fold_combine(shape.kind, edge[0], upper);
    folded[1] = fold_combine(shape.kind, upper, edge[3]);
    folded[2] = fold_combine(shape.kind, edge[2], lower);
    folded[3] = fold_combine(shape.kind, lower, edge[5]);
}

INLINE void store_results(tile_shape shape, const tile_state *state, char *to, int64_t position,
                          int outputs, vi folded[]) {
    const pool_pass *pass = state->pass;
    if (shape.may_shuffle && pass->shuffles) {
        const vi from = vi_load(pass->shuffle, SIMD_BYTES);
        UNROLLED
        for (int i = 0; i < shape.rows; i++) {
            folded[i] = traits_of(shape.kind).size >= 4
                            ? vi_shuffle(folded[i], from)
                            : (vi)vu8_shuffle((vu8)folded[i], (vu8)from);
        }
    }
    if (shape.pass == PASS_ACROSS && takes_weights(shape.kind) && state->weights) {
        UNROLLED
        for (int i = 0; i < shape.rows; i++) {
            folded[i] = (vi)((vf)folded[i] * vf_load(state->weights + position, LANES));
        }
    }
    if (shape.pass != PASS_COLUMNS) {
        UNROLLED
        for (int i = 0; i < shape.rows; i++) {
            folded[i] = fold_finish(shape.kind, &state->finish, folded[i]);
        }
    }
    const bool streams = IS_CONSTANT(outputs, shape.lanes) && state->streams;
    UNROLLED
    for (int i = 0; i < shape.rows; i++) {
        put_vector(to + i * pass->dst_row, folded[i], outputs * shape.dst_size, streams);
    }
}

INLINE void compute_tile(tile_shape shape, tile_state *state, const char *from, char *to,
                         int64_t position, int inputs, int outputs) {
    const pool_pass *pass = state->pass;
    if (shape.pass != PASS_ACROSS && pass->prefetch_bytes) {
        state->prefetch_end += (uintptr_t)(shape.rows * pass->prefetch_bytes);
        for (; state->prefetched < state->prefetch_end; state->prefetched += CACHE_LINE) {
            prefetch_line(state->prefetched);
        }
    }
    vi folded[GROUP_ROWS];
    if (shape.slides) {
        fold_sliding(shape, state, from, inputs, folded);
    } else {
        const int64_t offsets[] = {0, pass->row_step, 2 * pass->row_step, 3 * pass->row_step};
        fold_taps(shape, state, from, state->lines, shape.rows, offsets, inputs, folded);
    }
    store_results(shape, state, to, position, outputs, folded);
}

#include "pool/walk.h"

INLINE tile_shape shape_of(fold_kind kind, pass_kind pass, const pool_sweep *job, int rows,
                           bool slides) {
    const fold_traits traits = traits_of(kind);
    return (tile_shape){kind,
                        pass,
                        rows,
                        slides,
                        .may_shuffle = pass != PASS_COLUMNS && !slides,
                        .lanes = fold_lanes(kind),
                        .src_size =
                            pass == PASS_ACROSS ? traits.size : fold_source_size(kind, job->fold),
                        .dst_size = pass == PASS_COLUMNS ? traits.size : element_size(traits.type)};
}

INLINE void fold_rows(fold_kind kind, pass_kind pass, const pool_sweep *job, const pool_span *span,
                      const char *src, char *dst, int64_t groups, bool is_grouped) {
    if (!is_grouped) {
        walk_rows(shape_of(kind, pass, job, 1, false), job, span, src, dst, groups);
    } else if (pass != PASS_ACROSS && job->pass->slides && span->taps >= EDGE_ROWS) {
        walk_rows(shape_of(kind, pass, job, GROUP_ROWS, true), job, span, src, dst, groups);
    } else {
        walk_rows(shape_of(kind, pass, job, GROUP_ROWS, false), job, span, src, dst, groups);
    }
}

/* For a loop file, which defines PASS: a rows_function for a fold, and its place in a table. */
#define DEFINE_ROWS(KIND, type, sums, size)                                                        \
    static void rows_##KIND(const pool_sweep *job, const pool_span *span, const char *src,         \
                            char *dst, int64_t groups, bool is_grouped) {                          \
        fold_rows(KIND, PASS, job, span, src, dst, groups, is_grouped);                            \
    }
#define LIST_ROWS(KIND, type, sums, size) rows_##KIND,

#endif
