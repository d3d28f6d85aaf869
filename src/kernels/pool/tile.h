/* The forward loop, for every fold. It serves three passes:
 *
 *   direct   whole windows, from the source to the output
 *   columns  each window's depth and height, from the source to accumulators in scratch
 *   across   each window's width, from those accumulators to the output */
#ifndef KERNELS_POOL_TILE_H
#define KERNELS_POOL_TILE_H

#include "common/loops.h"
#include "pool/taps.h"

INLINE tile_state begin_rows(tile_shape shape, const pool_sweep *job, const pool_pass *pass,
                             const pool_span *span) {
    tile_state state = {.pass = pass,
                        .fold = *job->fold,
                        .planes = job->depth->taps,
                        .lines = span->taps,
                        .held_lines = job->held_lines,
                        .weights = job->weights};
    if (shape.pass != PASS_COLUMNS) {
        state.finish = finisher_of(shape.kind, job->fold);
    }
    return state;
}

[[gnu::noinline, maybe_unused]] static void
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
        state->ahead = look_below(pass, src, shape.rows, state->lines);
    }
    if (taps == 0) {
        if (shape.pass != PASS_COLUMNS) {
            fill_empty(job, stretch, to, shape.rows);
        }
        return false;
    }
    state->taps = stretch->taps;
    if (shape.pass != PASS_COLUMNS) {
        state->by = divider_of(shape.kind, &state->fold, taps,
                               job->depth->divisor * span->divisor * stretch->divisor);
        const int64_t offsets = (int64_t)(uintptr_t)to | pass->dst_row |
                                (stretch->pixels > 1 ? pass->dst_pixel : 0) |
                                stretch->length * shape.dst_size;
        const int unit = shape.rows > 1 ? CACHE_LINE : shape.lanes * shape.dst_size;
        state->streams = pass->streams && offsets % unit == 0;
    }
    return true;
}

/* If a group's rows each had part of a line on its way to memory, those could evict each other. So
 * the parts are held back until the line is whole. */
INLINE void stream_results(tile_shape shape, const tile_state *state, char *to, const vi folded[]) {
    const int rows = shape.rows;
    const int bytes = shape.lanes * shape.dst_size;
    if (rows == 1 || bytes == CACHE_LINE) {
        EACH_ROW(vi_stream(to + row * state->pass->dst_row, folded[row], bytes))
        return;
    }
    const int earlier = CACHE_LINE - bytes;
    const int place = (int)((uintptr_t)to % CACHE_LINE);
    if (place < earlier) {
        EACH_ROW(vi_store(state->held_lines[row] + place, folded[row], bytes))
        return;
    }
    UNROLLED
    for (int row = 0; row < rows; row++, to += state->pass->dst_row) {
        UNROLLED
        for (int done = 0; done < earlier; done += bytes) {
            vi_stream(to - earlier + done, vi_load(state->held_lines[row] + done, bytes), bytes);
        }
        vi_stream(to, folded[row], bytes);
    }
}

INLINE void store_results(tile_shape shape, const tile_state *state, char *to, int64_t position,
                          int outputs, vi folded[]) {
    const pool_pass *pass = state->pass;
    const int rows = shape.rows;
    if (shape.may_shuffle && SELDOM(pass->shuffles)) {
        const vi from = vi_load(pass->shuffle, SIMD_BYTES);
        EACH_ROW(folded[row] = shuffle_lanes(shape.kind, folded[row], from, pass->moves_words))
    }
    if (shape.pass == PASS_ACROSS && takes_weights(shape.kind) && state->weights) {
        EACH_ROW(folded[row] = (vi)((vf)folded[row] * vf_load(state->weights + position, LANES)))
    }
    if (shape.pass != PASS_COLUMNS) {
        finish_rows(shape.kind, &state->finish, &state->by, 0, shape.rows, folded);
    }
    const int bytes = outputs * shape.dst_size;
    if (SIMD_STREAMS && IS_CONSTANT(outputs, shape.lanes) && SELDOM(state->streams)) {
        stream_results(shape, state, to, folded);
    } else {
        EACH_ROW(vi_store(to + row * pass->dst_row, folded[row], bytes))
    }
}

INLINE void compute_tile(tile_shape shape, tile_state *state, const char *from, char *to,
                         int64_t position, int inputs, int outputs) {
    vi folded[GROUP_ROWS];
    if (shape.pass != PASS_ACROSS) {
        look_further(&state->ahead, state->pass, shape.rows, state->planes);
    }
    fold_window(shape, state, from, inputs, folded);
    store_results(shape, state, to, position, outputs, folded);
}

/* Only the direct pass has faster ways, which its loop file defines. */
#ifdef HAS_UNROLLED_WALKS
INLINE bool walk_unrolled(tile_shape shape, tile_state *state, const pool_stretch *stretch,
                          const char *from, char *to);
#else
#define walk_unrolled(shape, state, stretch, from, to) false
#endif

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

INLINE void walk_columns(const pool_sweep *job, rows_function *run_rows) {
    for (int64_t done = 0; done < job->identity_bytes; done += SIMD_BYTES) {
        vi_store(job->dst + done, fold_identity(job->fold->kind), SIMD_BYTES);
    }
    walk_spans(job, run_rows, false);
}

/* For a loop file, which defines PASS: a rows_function for a fold, and its place in a table. */
#define DEFINE_ROWS(KIND, type, sums, size)                                                        \
    static void rows_##KIND(const pool_sweep *job, const pool_span *span, const char *src,         \
                            char *dst, int64_t groups, bool is_grouped) {                          \
        fold_rows(KIND, PASS, job, span, src, dst, groups, is_grouped);                            \
    }
#define LIST_ROWS(KIND, type, sums, size) rows_##KIND,

#endif
