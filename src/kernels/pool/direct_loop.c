/* Whole windows in one pass. */
#define NATIVE_FOLDS_ONLY true
#define HAS_UNROLLED_WALKS
#include "pool/tile.h"

enum { WIDE_VECTORS = SIMD_UNROLL };
static_assert(SIMD_UNROLL >= GROUP_ROWS, "compute_along also takes a group of pixels");

/* `side` is as in tile_shape. Only unrolled squares take pixels that do not fill a vector. */
INLINE void walk_tiles(tile_shape shape, int side, tile_state *state, const pool_stretch *stretch,
                       const char *from, char *to) {
    shape.side = side;
    shape.may_shuffle = false;
    const int64_t last = stretch->length - shape.lanes;
    for (int64_t pixel = stretch->pixels; pixel > 0; pixel--) {
        if (SIMD_MASKED_TAILS && side && shape.rows > 1 && !shape.slides && last < 0) {
            compute_tile(shape, state, from, to, 0, (int)stretch->length, (int)stretch->length);
        }
        for (int64_t done = 0; last >= 0 && done < stretch->length; done += shape.lanes) {
            const int64_t first = min64(done, last); /* the last vector overlaps the one before */
            compute_tile(shape, state, from + first * shape.src_size, to + first * shape.dst_size,
                         0, shape.lanes, shape.lanes);
        }
        from += state->pass->src_pixel;
        to += state->pass->dst_pixel;
    }
}

/* Whole 2x2 and 3x3 windows, which are most of all pooling, have their taps unrolled. */
INLINE bool walk_squares(tile_shape shape, tile_state *state, const pool_stretch *stretch,
                         const char *from, char *to) {
    const pool_pass *pass = state->pass;
    const bool takes_part = SIMD_MASKED_TAILS && shape.rows > 1 && !shape.slides;
    if (state->planes != 1 || state->lines != state->taps ||
        (stretch->length < shape.lanes && !takes_part)) {
        return false;
    }
    if (state->taps == 3 &&
        (shape.rows == 1 || shape.slides || pass->row_step == 2 * pass->line_step)) {
        shape.shares_edges = shape.rows > 1 && !shape.slides;
        walk_tiles(shape, 3, state, stretch, from, to);
    } else if (state->taps == 2 && !shape.slides) {
        walk_tiles(shape, 2, state, stretch, from, to);
    } else {
        return false;
    }
    return true;
}

/* Larger windows that overlap at a stride. */
INLINE bool walk_overlapping(tile_shape shape, tile_state *state, const pool_stretch *stretch,
                             const char *from, char *to) {
    const int64_t row_lines = state->pass->row_lines;
    if (shape.rows == 1 || shape.slides || state->lines <= row_lines ||
        state->lines > (MOST_OVERLAPS + 1) * row_lines || stretch->length < shape.lanes) {
        return false;
    }
    if (state->lines <= 2 * row_lines) {
        shape.overlaps = 1;
        walk_tiles(shape, 0, state, stretch, from, to);
    } else if (state->lines <= 3 * row_lines) {
        shape.overlaps = 2;
        walk_tiles(shape, 0, state, stretch, from, to);
    } else {
        shape.overlaps = MOST_OVERLAPS;
        walk_tiles(shape, 0, state, stretch, from, to);
    }
    return true;
}

/* `vectors` vectors of one row, `src_step` and `dst_step` bytes apart. */
INLINE void compute_along(tile_shape shape, tile_state *state, const char *from, int64_t src_step,
                          char *to, int64_t dst_step, int vectors) {
    int64_t offsets[WIDE_VECTORS];
    vi folded[WIDE_VECTORS];
    EACH_VECTOR(offsets[i] = i * src_step)
    look_further(&state->ahead, state->pass, vectors, state->planes);
    fold_taps(shape, state, from, state->lines, vectors, offsets, shape.lanes, folded);
    finish_rows(shape.kind, &state->finish, &state->by, 0, vectors, folded);
    const int bytes = shape.lanes * shape.dst_size;
    if (SIMD_STREAMS && state->streams) {
        EACH_VECTOR(vi_stream(to + i * dst_step, folded[i], bytes))
    } else {
        EACH_VECTOR(vi_store(to + i * dst_step, folded[i], bytes))
    }
}

/* A row on its own goes several vectors at a time, so that each tap reads a long run of memory. */
INLINE void walk_wide(tile_shape shape, tile_state *state, const pool_stretch *stretch,
                      const char *from, char *to) {
    const int64_t length = stretch->length;
    for (int64_t pixel = stretch->pixels; pixel > 0; pixel--) {
        int64_t done = 0;
        UNROLLED
        for (int vectors = WIDE_VECTORS; vectors > 0; vectors /= 2) {
            const int64_t lanes = vectors * shape.lanes;
            for (; length - done > lanes - shape.lanes && length >= lanes; done += lanes) {
                done = min64(done, length - lanes); /* overlapping the one before */
                compute_along(shape, state, from + done * shape.src_size,
                              shape.lanes * shape.src_size, to + done * shape.dst_size,
                              shape.lanes * shape.dst_size, vectors);
            }
        }
        from += state->pass->src_pixel;
        to += state->pass->dst_pixel;
    }
}

/* A row on its own, of narrow pixels, takes a vector from each of several. */
INLINE void walk_narrow(tile_shape shape, tile_state *state, const pool_stretch *stretch,
                        const char *from, char *to) {
    const int64_t src_pixel = state->pass->src_pixel;
    const int64_t dst_pixel = state->pass->dst_pixel;
    for (int64_t next = 0; next < stretch->pixels; next += GROUP_ROWS) {
        const int64_t pixel = min64(next, stretch->pixels - GROUP_ROWS); /* the last ones overlap */
        for (int64_t done = 0; done < stretch->length; done += shape.lanes) {
            const int64_t first = min64(done, stretch->length - shape.lanes);
            compute_along(shape, state, from + pixel * src_pixel + first * shape.src_size,
                          src_pixel, to + pixel * dst_pixel + first * shape.dst_size, dst_pixel,
                          GROUP_ROWS);
        }
    }
}

INLINE bool walk_unrolled(tile_shape shape, tile_state *state, const pool_stretch *stretch,
                          const char *from, char *to) {
    if (state->pass->out_lanes != shape.lanes) {
        return false;
    }
    if (shape.rows == 1 && stretch->length * shape.src_size >= GROUP_ROWS * SIMD_BYTES) {
        walk_wide(shape, state, stretch, from, to);
        return true;
    }
    if (walk_squares(shape, state, stretch, from, to) ||
        walk_overlapping(shape, state, stretch, from, to)) {
        return true;
    }
    if (shape.rows > 1 || stretch->length < shape.lanes || stretch->pixels < GROUP_ROWS) {
        return false;
    }
    walk_narrow(shape, state, stretch, from, to);
    return true;
}

#define PASS PASS_DIRECT
EACH_NATIVE_FOLD(DEFINE_ROWS)

void PER_ISA(pool_direct)(const pool_sweep *job) {
    static rows_function *const loops[] = {EACH_NATIVE_FOLD(LIST_ROWS)};
    walk_spans(job, loops[job->fold->kind], false);
}
