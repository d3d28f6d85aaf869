/* Max pooling for training: finds each window's first maximum, NaN being the greatest. */
#include "common/loops.h"
#include "common/typed.h"
#include "pool/sweep.h"

typedef struct {
    rb_type type;
    int rows;
    bool may_shuffle;
    int lanes;
    int src_size;
    int dst_size;
    int lines_apart; /* 0, unless the windows are whole 3x3 ones */
} tile_shape;

typedef struct {
    const pool_pass *pass;
    pool_sweep job;
    int64_t planes;
    int64_t lines;
    int64_t taps;
    int32_t first_tap;
    int64_t src_step; /* between a tile's vectors */
    int64_t dst_step;
} tile_state;

INLINE tile_state begin_rows(tile_shape shape, const pool_sweep *job, const pool_pass *pass,
                             const pool_span *span) {
    (void)shape;
    return (tile_state){pass, *job, job->depth->taps, span->taps,
                        0,    0,    pass->row_step,   pass->dst_row};
}

/* An empty window's number is never read: the backward pass visits only taps on the input. */
INLINE bool begin_stretch(tile_shape shape, tile_state *state, const pool_sweep *job,
                          const pool_span *span, const pool_stretch *stretch, const char *src,
                          const char *to) {
    (void)shape, (void)src, (void)to;
    state->taps = stretch->taps;
    state->first_tap = (int32_t)(job->depth->first_tap * job->plane_taps +
                                 span->first_tap * job->line_taps + stretch->first_tap);
    return state->planes * state->lines * state->taps > 0;
}

/* s32 is compared as integers; every other type fits f32. */
INLINE vi load_values(rb_type type, const char *from, int count) {
    return type == RB_S32 ? vi_load(from, count * 4) : (vi)load_floats(type, from, count);
}

INLINE vmask is_greater(rb_type type, vi value, vi best) {
    return type == RB_S32 ? vi_lt(best, value)
                          : vmask_unless(vf_eq((vf)best, (vf)best), vf_le((vf)value, (vf)best));
}

typedef struct {
    vi value;
    vi number;
} winner;

/* The maximum does not wait for the comparison, which is slow. */
INLINE winner challenge(rb_type type, winner best, vi value, vi number) {
    return (winner){type == RB_S32 ? vi_max(best.value, value)
                                   : (vi)vf_max((vf)best.value, (vf)value),
                    vi_select(is_greater(type, value, best.value), number, best.number)};
}

INLINE void search_line(tile_shape shape, const tile_state *state, const char *from, int32_t first,
                        int64_t skipped, int inputs, winner best[]) {
    for (int64_t tap = skipped; tap < state->taps; tap++) {
        const vi number = vi_splat(first + (int32_t)tap);
        UNROLLED
        for (int i = 0; i < shape.rows; i++) {
            const vi value = load_values(
                shape.type, from + tap * state->pass->tap_step + i * state->src_step, inputs);
            best[i] = challenge(shape.type, best[i], value, number);
        }
    }
}

/* Numbers count from the line's first tap. */
INLINE winner search_three(tile_shape shape, const tile_state *state, const char *from) {
    winner best = {load_values(shape.type, from, LANES), vi_splat(0)};
    UNROLLED
    for (int tap = 1; tap < 3; tap++) {
        const vi value = load_values(shape.type, from + tap * state->pass->tap_step, LANES);
        best = challenge(shape.type, best, value, vi_splat(tap));
    }
    return best;
}

/* Whole 3x3 windows, each `shape.lines_apart` below the last, search each of their lines once. */
INLINE void search_squares(tile_shape shape, const tile_state *state, const char *from,
                           winner best[]) {
    const int count = (GROUP_ROWS - 1) * shape.lines_apart + 3;
    UNROLLED
    for (int line = 0; line < count; line++, from += state->pass->line_step) {
        const winner found = search_three(shape, state, from);
        UNROLLED
        for (int i = 0; i < GROUP_ROWS; i++) {
            const int within = line - i * shape.lines_apart;
            if (within == 0) {
                best[i] = found;
            } else if (within == 1 || within == 2) {
                best[i] = challenge(shape.type, best[i], found.value, found.number + 3 * within);
            }
        }
    }
}

INLINE void search_windows(tile_shape shape, const tile_state *state, const char *from, int inputs,
                           winner best[]) {
    const pool_pass *pass = state->pass;
    UNROLLED
    for (int i = 0; i < shape.rows; i++) {
        best[i] = (winner){load_values(shape.type, from + i * state->src_step, inputs),
                           vi_splat(state->first_tap)};
    }
    for (int32_t plane = 0; plane < state->planes; plane++) {
        for (int32_t line = 0; line < state->lines; line++) {
            search_line(shape, state, from + plane * pass->plane_step + line * pass->line_step,
                        state->first_tap + plane * state->job.plane_taps +
                            line * state->job.line_taps,
                        plane + line == 0, inputs, best);
        }
    }
}

INLINE void store_winner(tile_shape shape, const tile_state *state, char *to, int outputs, vi best,
                         vi number) {
    if (shape.may_shuffle && state->pass->shuffles) {
        const vi from = vi_load(state->pass->shuffle, SIMD_BYTES);
        best = vi_shuffle(best, from);
        number = vi_shuffle(number, from);
    }
    int64_t position = to - state->job.dst;
    if (shape.dst_size == 1) {
        store_finished(RB_U8, to, number, outputs);
    } else {
        store_finished(RB_S32, to, number, outputs);
        position /= 4;
    }
    if (state->job.maxima) {
        store_finished(shape.type, state->job.maxima + position * shape.src_size, best, outputs);
    }
}

INLINE void compute_tile(tile_shape shape, tile_state *state, const char *from, char *to,
                         int64_t position, int inputs, int outputs) {
    (void)position;
    winner best[GROUP_ROWS];
    if (shape.lines_apart) {
        search_squares(shape, state, from, best);
    } else {
        search_windows(shape, state, from, inputs, best);
    }
    UNROLLED
    for (int i = 0; i < shape.rows; i++) {
        store_winner(shape, state, to + i * state->dst_step, outputs, best[i].value,
                     best[i].number);
    }
}

/* In tiles of `width` lanes, of which the last overlaps the one before. */
INLINE void walk_whole(tile_shape shape, tile_state *state, const pool_stretch *stretch,
                       const char *from, char *to, int width) {
    shape.may_shuffle = false;
    for (int64_t pixel = stretch->pixels; pixel > 0; pixel--) {
        for (int64_t done = 0; done < stretch->length; done += width) {
            const int64_t first = min64(done, stretch->length - width);
            compute_tile(shape, state, from + first * shape.src_size, to + first * shape.dst_size,
                         0, LANES, LANES);
        }
        from += state->pass->src_pixel;
        to += state->pass->dst_pixel;
    }
}

/* A lone row of wide pixels takes neighbouring vectors in place of a group's rows. */
INLINE bool walk_unrolled(tile_shape shape, tile_state *state, const pool_stretch *stretch,
                          const char *from, char *to) {
    const pool_pass *pass = state->pass;
    const int width = shape.rows == 1 ? GROUP_ROWS * LANES : LANES;
    if (pass->out_lanes != LANES || stretch->length < width) {
        return false;
    }
    if (shape.rows == 1) {
        shape.rows = GROUP_ROWS;
        state->src_step = LANES * shape.src_size;
        state->dst_step = LANES * shape.dst_size;
        walk_whole(shape, state, stretch, from, to, width);
        return true;
    }
    /* Only the types that networks train in get the unrolled search. */
    if (rb_type_is_integer(shape.type) || shape.src_size == 1 || state->job.plane_taps != 9 ||
        state->planes != 1 || state->lines != 3 || state->taps != 3 || state->first_tap != 0) {
        return false;
    }
    if (pass->row_step == pass->line_step) {
        shape.lines_apart = 1;
        walk_whole(shape, state, stretch, from, to, width);
    } else if (pass->row_step == 2 * pass->line_step) {
        shape.lines_apart = 2;
        walk_whole(shape, state, stretch, from, to, width);
    }
    return shape.lines_apart > 0;
}

#include "pool/walk.h"

#define DEFINE_ROWS(TYPE)                                                                          \
    static void rows_##TYPE(const pool_sweep *job, const pool_span *span, const char *src,         \
                            char *dst, int64_t groups, bool is_grouped) {                          \
        tile_shape shape = {TYPE, 1, true, LANES, element_size(TYPE), job->index_size, 0};         \
        if (is_grouped) {                                                                          \
            shape.rows = GROUP_ROWS;                                                               \
            walk_rows(shape, job, span, src, dst, groups);                                         \
        } else {                                                                                   \
            walk_rows(shape, job, span, src, dst, groups);                                         \
        }                                                                                          \
    }
EACH_TYPE(DEFINE_ROWS)

void PER_ISA(pool_argmax)(const pool_sweep *job) {
#define LIST_ROWS(TYPE) [TYPE] = rows_##TYPE,
    static rows_function *const loops[] = {EACH_TYPE(LIST_ROWS)};
    walk_spans(job, loops[job->fold->type], false);
}
