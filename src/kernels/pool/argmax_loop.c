/* Max pooling for training: finds each window's first maximum, NaN being the greatest. To allow
 * for NaN doubles the work, so some rows are first searched as if they had none. */
#include "common/loops.h"
#include "common/typed.h"
#include "pool/lookahead.h"

typedef struct {
    rb_type type;
    int rows;
    bool may_shuffle;
    int lanes;
    int src_size;
    int dst_size;
    vf *probes;      /* GROUP_ROWS sums of the values' squares, which are NaN only if a value is */
    int lines_apart; /* 0, unless the windows are whole 3x3 ones */
    bool is_careful; /* of NaN */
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
    lookahead ahead;
} tile_state;

INLINE tile_state begin_rows(tile_shape, const pool_sweep *job, const pool_pass *pass,
                             const pool_span *span) {
    return (tile_state){pass,
                        *job,
                        job->depth->taps,
                        span->taps,
                        .src_step = pass->row_step,
                        .dst_step = pass->dst_row};
}

/* An empty window's number is left unset: the window engine's gradient visits only taps on the
 * input. */
INLINE bool begin_stretch(tile_shape shape, tile_state *state, const pool_sweep *job,
                          const pool_span *span, const pool_stretch *stretch, const char *src,
                          const char *) {
    if (stretch == job->stretches) {
        state->ahead = look_below(state->pass, src, shape.rows, state->lines);
    }
    state->taps = stretch->taps;
    state->first_tap = (int32_t)(job->depth->first_tap * job->plane_taps +
                                 span->first_tap * job->line_taps + stretch->first_tap);
    return state->planes * state->lines * state->taps > 0;
}

/* s32 is compared as integers; every other type fits f32. */
INLINE vi load_values(tile_shape shape, int probe, const char *from, int count) {
    if (shape.type == RB_S32) {
        return vi_load(from, count * 4);
    }
    const vf values = (vf)vi_opaque((vi)load_floats(shape.type, from, count));
    if (!rb_type_is_integer(shape.type)) {
        shape.probes[probe] = vf_fma(values, values, shape.probes[probe]);
    }
    return (vi)values;
}

typedef struct {
    vi value;
    vi number;
} winner;

/* The maximum does not wait for the comparison, which is slow. */
INLINE winner challenge(tile_shape shape, winner best, vi value, vi number) {
    const vf held = (vf)best.value;
    if (shape.type == RB_S32) {
        return (winner){vi_max(best.value, value),
                        vi_select(vi_lt(best.value, value), number, best.number)};
    }
    const vmask wins = shape.is_careful ? vmask_unless(vf_eq(held, held), vf_le((vf)value, held))
                                        : vf_lt(held, (vf)value);
    return (winner){(vi)(shape.is_careful ? vf_max(held, (vf)value) : vf_larger(held, (vf)value)),
                    vi_select(wins, number, best.number)};
}

INLINE void search_line(tile_shape shape, const tile_state *state, const char *from, int32_t first,
                        int64_t skipped, int inputs, winner best[]) {
    for (int64_t tap = skipped; tap < state->taps; tap++) {
        const vi number = vi_splat(first + (int32_t)tap);
        UNROLLED
        for (int i = 0; i < shape.rows; i++) {
            const vi value = load_values(
                shape, i, from + tap * state->pass->tap_step + i * state->src_step, inputs);
            best[i] = challenge(shape, best[i], value, number);
        }
    }
}

/* Numbers count from the line's first tap. */
INLINE winner search_three(tile_shape shape, const tile_state *state, const char *from) {
    winner best = {load_values(shape, 0, from, LANES), vi_splat(0)};
    UNROLLED
    for (int tap = 1; tap < 3; tap++) {
        const vi value = load_values(shape, tap, from + tap * state->pass->tap_step, LANES);
        best = challenge(shape, best, value, vi_splat(tap));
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
                best[i] = challenge(shape, best[i], found.value, found.number + 3 * within);
            }
        }
    }
}

INLINE void search_windows(tile_shape shape, const tile_state *state, const char *from, int inputs,
                           winner best[]) {
    const pool_pass *pass = state->pass;
    UNROLLED
    for (int i = 0; i < shape.rows; i++) {
        best[i] = (winner){load_values(shape, i, from + i * state->src_step, inputs),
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

INLINE void store_numbers(tile_shape shape, const tile_state *state, char *to, int outputs,
                          const vi numbers[GROUP_ROWS]) {
    const int vectors = shape.rows;
    if (shape.dst_size > 1) {
        EACH_VECTOR(vi_store(to + i * state->dst_step, numbers[i], outputs * 4))
        return;
    }
    const vi packed = pack_bytes(RB_U8, numbers);
    if (vectors == GROUP_ROWS && outputs == LANES && state->dst_step == LANES) {
        vi_store(to, packed, SIMD_BYTES);
    } else {
        EACH_VECTOR(vi_store(to + i * state->dst_step, quarter_of(packed, i), outputs))
    }
}

INLINE void store_winners(tile_shape shape, const tile_state *state, char *to, int outputs,
                          winner best[]) {
    const int vectors = shape.rows;
    if (shape.may_shuffle && state->pass->shuffles) {
        const vi from = vi_load(state->pass->shuffle, SIMD_BYTES);
        EACH_VECTOR(
            best[i] = ((winner){vi_shuffle(best[i].value, from), vi_shuffle(best[i].number, from)}))
    }
    vi numbers[GROUP_ROWS] = {};
    EACH_VECTOR(numbers[i] = best[i].number)
    store_numbers(shape, state, to, outputs, numbers);
    if (state->job.maxima) {
        const int shift = shape.dst_size / 2; /* from bytes to numbers, of 1 or 4 bytes each */
        char *maxima = state->job.maxima + ((to - state->job.dst) >> shift) * shape.src_size;
        const int64_t step = (state->dst_step >> shift) * shape.src_size;
        if (is_byte_integer(shape.type) ||
            (shape.type != RB_S32 && state->job.fold->output.clamps)) {
            EACH_VECTOR(best[i].value =
                            finish_floats(shape.type, &state->job.fold->output, (vf)best[i].value))
        }
        EACH_VECTOR(store_finished(shape.type, maxima + i * step, best[i].value, outputs))
    }
}

INLINE void compute_tile(tile_shape shape, tile_state *state, const char *from, char *to, int64_t,
                         int inputs, int outputs) {
    winner best[GROUP_ROWS];
    look_further(&state->ahead, state->pass, shape.rows, state->planes);
    if (shape.lines_apart) {
        search_squares(shape, state, from, best);
    } else {
        search_windows(shape, state, from, inputs, best);
    }
    store_winners(shape, state, to, outputs, best);
}

/* In tiles of so many pixels and lanes. The last of each overlaps the one before. */
INLINE void walk_whole(tile_shape shape, tile_state *state, const pool_stretch *stretch,
                       const char *from, char *to, int pixels, int lanes) {
    shape.may_shuffle = false;
    for (int64_t next = 0; next < stretch->pixels; next += pixels) {
        const int64_t pixel = min64(next, stretch->pixels - pixels);
        for (int64_t done = 0; done < stretch->length; done += lanes) {
            const int64_t first = min64(done, stretch->length - lanes);
            compute_tile(
                shape, state, from + pixel * state->pass->src_pixel + first * shape.src_size,
                to + pixel * state->pass->dst_pixel + first * shape.dst_size, 0, LANES, LANES);
        }
    }
}

/* A lone row takes neighbouring vectors or pixels in place of a group's rows. */
INLINE bool walk_lone_row(tile_shape shape, tile_state *state, const pool_stretch *stretch,
                          const char *from, char *to) {
    const int64_t vectors = divide_up(stretch->length, LANES);
    const bool takes_pixels =
        stretch->length < GROUP_ROWS * LANES || round_up(stretch->pixels, GROUP_ROWS) * vectors <
                                                    stretch->pixels * round_up(vectors, GROUP_ROWS);
    if (takes_pixels && stretch->pixels < GROUP_ROWS) {
        return false;
    }
    shape.rows = GROUP_ROWS;
    state->src_step = takes_pixels ? state->pass->src_pixel : LANES * shape.src_size;
    state->dst_step = takes_pixels ? state->pass->dst_pixel : LANES * shape.dst_size;
    walk_whole(shape, state, stretch, from, to, takes_pixels ? GROUP_ROWS : 1,
               takes_pixels ? LANES : GROUP_ROWS * LANES);
    return true;
}

INLINE bool walk_unrolled(tile_shape shape, tile_state *state, const pool_stretch *stretch,
                          const char *from, char *to) {
    const pool_pass *pass = state->pass;
    if (shape.is_careful || pass->out_lanes != LANES || stretch->length < LANES) {
        return false;
    }
    if (shape.rows == 1) {
        return walk_lone_row(shape, state, stretch, from, to);
    }
    /* Only the types that networks train in get the unrolled search. */
    if (rb_type_is_integer(shape.type) || shape.src_size == 1 || state->job.plane_taps != 9 ||
        state->planes != 1 || state->lines != 3 || state->taps != 3 || state->first_tap != 0) {
        return false;
    }
    if (pass->row_step == pass->line_step) {
        shape.lines_apart = 1;
        walk_whole(shape, state, stretch, from, to, 1, LANES);
    } else if (pass->row_step == 2 * pass->line_step) {
        shape.lines_apart = 2;
        walk_whole(shape, state, stretch, from, to, 1, LANES);
    }
    return shape.lines_apart > 0;
}

#include "pool/walk.h"

INLINE tile_shape shape_of(rb_type type, const pool_sweep *job, vf probes[GROUP_ROWS]) {
    return (tile_shape){
        type, 1, true, LANES, element_size(type), job->index_size, .probes = probes};
}

static void search_carefully(const pool_sweep *job, const pool_span *span, const char *src,
                             char *dst, int64_t rows) {
    vf probes[GROUP_ROWS] = {};
    tile_shape shape = shape_of(job->fold->type, job, probes);
    shape.is_careful = true;
    walk_rows(shape, job, span, src, dst, rows);
}

INLINE void search_rows(rb_type type, const pool_sweep *job, const pool_span *span, const char *src,
                        char *dst, int64_t groups, bool is_grouped) {
    vf probes[GROUP_ROWS] = {};
    tile_shape shape = shape_of(type, job, probes);
    if (is_grouped) { /* in each branch the rows are a constant */
        shape.rows = GROUP_ROWS;
        walk_rows(shape, job, span, src, dst, groups);
    } else {
        walk_rows(shape, job, span, src, dst, groups);
    }
    const vf sum = (probes[0] + probes[1]) + (probes[2] + probes[3]);
    if (vmask_any(vi_lt(vi_splat(greatest_code(RB_F32)), (vi)vf_abs(sum)))) {
        search_carefully(job, span, src, dst, groups * shape.rows);
    }
}

#define DEFINE_ROWS(TYPE)                                                                          \
    static void rows_##TYPE(const pool_sweep *job, const pool_span *span, const char *src,         \
                            char *dst, int64_t groups, bool is_grouped) {                          \
        search_rows(TYPE, job, span, src, dst, groups, is_grouped);                                \
    }
EACH_TYPE(DEFINE_ROWS)

void PER_ISA(pool_argmax)(const pool_sweep *job) {
#define LIST_ROWS(TYPE) [TYPE] = rows_##TYPE,
    static rows_function *const loops[] = {EACH_TYPE(LIST_ROWS)};
    walk_spans(job, loops[job->fold->type], false);
}
