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
} tile_shape;

typedef struct {
    const pool_pass *pass;
    pool_sweep job;
    int64_t planes;
    int64_t lines;
    int64_t taps;
    int32_t first_tap;
} tile_state;

INLINE tile_state begin_rows(tile_shape shape, const pool_sweep *job, const pool_pass *pass,
                             const pool_span *span) {
    (void)shape;
    return (tile_state){pass, *job, job->depth->taps, span->taps, 0, 0};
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

INLINE void search_line(tile_shape shape, const tile_state *state, const char *from, int32_t first,
                        int64_t skipped, int inputs, vi best[], vi number[]) {
    for (int64_t tap = skipped; tap < state->taps; tap++) {
        UNROLLED
        for (int i = 0; i < shape.rows; i++) {
            const vi value = load_values(
                shape.type, from + tap * state->pass->tap_step + i * state->pass->row_step, inputs);
            const vmask wins = is_greater(shape.type, value, best[i]);
            best[i] = vi_select(wins, value, best[i]);
            number[i] = vi_select(wins, vi_splat(first + (int32_t)tap), number[i]);
        }
    }
}

INLINE void store_winner(tile_shape shape, const tile_state *state, char *to, int outputs, vi best,
                         vi number) {
    if (state->pass->shuffles) {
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
    const pool_pass *pass = state->pass;
    vi best[GROUP_ROWS];
    vi number[GROUP_ROWS];
    UNROLLED
    for (int i = 0; i < shape.rows; i++) {
        best[i] = load_values(shape.type, from + i * pass->row_step, inputs);
        number[i] = vi_splat(state->first_tap);
    }
    for (int32_t plane = 0; plane < state->planes; plane++) {
        for (int32_t line = 0; line < state->lines; line++) {
            search_line(shape, state, from + plane * pass->plane_step + line * pass->line_step,
                        state->first_tap + plane * state->job.plane_taps +
                            line * state->job.line_taps,
                        plane + line == 0, inputs, best, number);
        }
    }
    UNROLLED
    for (int i = 0; i < shape.rows; i++) {
        store_winner(shape, state, to + i * pass->dst_row, outputs, best[i], number[i]);
    }
}

INLINE bool walk_unrolled(tile_shape shape, const tile_state *state, const pool_stretch *stretch,
                          const char *from, const char *to) {
    (void)shape, (void)state, (void)stretch, (void)from, (void)to;
    return false;
}

#include "pool/walk.h"

#define DEFINE_ROWS(TYPE)                                                                          \
    static void rows_##TYPE(const pool_sweep *job, const pool_span *span, const char *src,         \
                            char *dst, int64_t groups, bool is_grouped) {                          \
        tile_shape shape = {TYPE, 1, true, LANES, element_size(TYPE), job->index_size};            \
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
