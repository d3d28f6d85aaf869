/* The backward pass of pooling; spread.h explains it. */
#include "common/loops.h"
#include "common/typed.h"
#include "pool/spread.h"

typedef struct {
    bool is_max;
    rb_type type;
    rb_type result_type;
    int vectors;
    bool is_general; /* the members above are not all constants */
} spread_shape;

/* In elements: a place in the output's gradient, among the windows, and in the row. */
typedef struct {
    int64_t gradient;
    int64_t window;
    int64_t result;
} spread_place;

typedef struct {
    spread_layout layout;
    pool_spread job;
    const spread_line *moves_end;
    spread_place step; /* between a tile's vectors */
    bool streams;
} spread_state;

/* One for each window that covers the stretch's first column. */
INLINE void list_moves(spread_state *state, const spread_stretch *stretch) {
    const spread_layout *layout = &state->layout;
    spread_line *move = state->job.moves;
    for (int32_t tap = 0; tap < stretch->taps; tap++) {
        const int64_t window = stretch->window + tap * layout->window_step;
        for (int64_t i = 0; i < state->job.line_count; i++) {
            const spread_line *line = &state->job.lines[i];
            *move++ =
                (spread_line){line->gradient_offset + window * layout->gradient_pixel,
                              line->number_offset + window * layout->inner,
                              line->tap + stretch->tap - tap * layout->tap_step, line->weight};
        }
    }
    state->moves_end = move;
}

INLINE vi load_numbers(const spread_state *state, int64_t offset, int count) {
    return __builtin_expect(state->layout.number_size == 1, 1)
               ? vi_load_u8(state->job.numbers + offset, count)
               : vi_load(state->job.numbers + offset * 4, count * 4);
}

INLINE void sum_moves(spread_shape shape, const spread_state *state, spread_place at, int count,
                      vf sums[]) {
    const int vectors = shape.vectors;
    const int size = element_size(shape.type);
    for (const spread_line *move = state->job.moves; move < state->moves_end; move++) {
        const char *from = state->job.gradient + (move->gradient_offset + at.gradient) * size;
        const int64_t window = move->number_offset + at.window;
        vf values[SPREAD_VECTORS];
        EACH_VECTOR(values[i] =
                        load_floats(shape.type, from + i * state->step.gradient * size, count))
        if (shape.is_max) {
            vi won[SPREAD_VECTORS];
            EACH_VECTOR(won[i] = load_numbers(state, window + i * state->step.window, count))
            EACH_VECTOR(sums[i] = vf_select(vi_eq(won[i], vi_splat(move->tap)), sums[i] + values[i],
                                            sums[i]))
        } else if (state->layout.weights) {
            const float *weights = state->layout.weights + window;
            EACH_VECTOR(sums[i] =
                            vf_fma(values[i],
                                   vf_load(weights + i * state->step.window, LANES) * move->weight,
                                   sums[i]))
        } else {
            EACH_VECTOR(sums[i] = vf_fma(values[i], vf_splat(move->weight), sums[i]))
        }
    }
}

static __attribute__((noinline)) vi sum_integers(const spread_state *state, spread_place at,
                                                 int count) {
    const rb_type type = state->layout.type;
    int64_t sums[LANES] = {0};
    for (const spread_line *move = state->job.moves; move < state->moves_end; move++) {
        const vi values = load_integers(
            type, state->job.gradient + (move->gradient_offset + at.gradient) * element_size(type),
            count);
        const vi kept =
            values & (load_numbers(state, move->number_offset + at.window, count) == move->tap);
        for (int lane = 0; lane < LANES; lane++) {
            sums[lane] += kept[lane];
        }
    }
    vi finished;
    for (int lane = 0; lane < LANES; lane++) {
        finished[lane] = (int32_t)min64(max64(sums[lane], INT32_MIN), INT32_MAX);
    }
    return finished;
}

INLINE spread_place moved(spread_place at, spread_place step, int64_t times) {
    return (spread_place){at.gradient + times * step.gradient, at.window + times * step.window,
                          at.result + times * step.result};
}

INLINE void spread_tile(spread_shape shape, const spread_state *state, spread_place at, int count) {
    const bool is_exact = shape.is_general && state->layout.sums_integers;
    vf sums[SPREAD_VECTORS] = {0};
    if (!is_exact) {
        sum_moves(shape, state, at, count, sums);
    }
    UNROLLED
    for (int i = 0; i < shape.vectors; i++) {
        const spread_place own = moved(at, state->step, i);
        char *to = state->job.row + own.result * element_size(shape.result_type);
        const vi finished = is_exact ? sum_integers(state, own, count)
                            : rb_type_is_integer(shape.result_type)
                                ? finish_floats(shape.result_type, &state->layout.output, sums[i])
                                : (vi)sums[i];
        if (element_size(shape.result_type) == 4 && IS_CONSTANT(count, LANES)) {
            put_vector(to, finished, SIMD_BYTES, state->streams);
        } else {
            store_finished(shape.result_type, to, finished, count);
        }
    }
}

/* A tile is neighbouring vectors of one pixel, or if pixels are narrow the same vector of
 * neighbouring ones. The last tile along either overlaps the one before. */
INLINE void spread_stretch_of(spread_shape shape, spread_state *state,
                              const spread_stretch *stretch) {
    const spread_layout *layout = &state->layout;
    const spread_place start = {0, 0, stretch->offset};
    const spread_place pixel = {layout->gradient_pixel, layout->inner, layout->result_pixel};
    const spread_place lane = {1, 1, 1};
    const int64_t length = stretch->length;
    const bool is_wide =
        length >= SPREAD_VECTORS * LANES &&
        (stretch->pixels < SPREAD_VECTORS || length % (SPREAD_VECTORS * LANES) == 0);
    if (shape.vectors == 1 || length < LANES || (!is_wide && stretch->pixels < SPREAD_VECTORS)) {
        shape.vectors = 1;
        for (int64_t i = 0; i < stretch->pixels; i++) {
            for (int64_t done = 0; done < length; done += LANES) {
                spread_tile(shape, state, moved(moved(start, pixel, i), lane, done),
                            (int)min64(length - done, LANES));
            }
        }
        return;
    }
    const int pixels = is_wide ? 1 : SPREAD_VECTORS;
    const int lanes = is_wide ? SPREAD_VECTORS * LANES : LANES;
    state->step = is_wide ? (spread_place){LANES, LANES, LANES} : pixel;
    for (int64_t i = 0; i < stretch->pixels; i += pixels) {
        const spread_place first = moved(start, pixel, min64(i, stretch->pixels - pixels));
        for (int64_t done = 0; done < length; done += lanes) {
            spread_tile(shape, state, moved(first, lane, min64(done, length - lanes)), LANES);
        }
    }
}

INLINE void spread_row(spread_shape shape, const pool_spread *given) {
    /* Copies, which no store can be taken to change. */
    spread_state state = {.layout = *given->layout, .job = *given};
    const uintptr_t offsets = (uintptr_t)given->row | (uintptr_t)state.layout.result_pixel * 4;
    for (int64_t s = 0; s < state.layout.stretch_count; s++) {
        const spread_stretch stretch = state.layout.stretches[s];
        state.streams =
            state.layout.streams && (offsets | (uintptr_t)stretch.offset * 4) % SIMD_BYTES == 0;
        list_moves(&state, &stretch);
        spread_stretch_of(shape, &state, &stretch);
    }
}

#define DEFINE_LOOP(NAME, IS_MAX, TYPE)                                                            \
    static void NAME##_##TYPE(const pool_spread *job) {                                            \
        spread_row((spread_shape){IS_MAX, TYPE, TYPE, SPREAD_VECTORS, false}, job);                       \
    }
#define DEFINE_LOOPS(TYPE) DEFINE_LOOP(max, true, TYPE) DEFINE_LOOP(average, false, TYPE)
EACH_TYPE(DEFINE_LOOPS)

/* The box engine is faster on the rest, unless the windows are too large for it. */
void PER_ISA(pool_gradient)(const pool_spread *job) {
#define LIST_LOOPS(TYPE) [TYPE] = {average_##TYPE, max_##TYPE},
    static void (*const loops[][2])(const pool_spread *) = {EACH_TYPE(LIST_LOOPS)};
    const spread_layout *layout = job->layout;
    if (layout->type == layout->output.type && !layout->sums_integers) {
        loops[layout->type][layout->is_max](job);
    } else {
        spread_row((spread_shape){layout->is_max, layout->type, layout->output.type, 1, true}, job);
    }
}
