/* The backward pass of pooling; gradient.h explains it. */
#include "common/loops.h"
#include "common/prefetch.h"
#include "common/typed.h"
#include "pool/gradient.h"

typedef struct {
    bool is_max;
    rb_type type;
    rb_type result_type;
    int vectors;
    bool is_general; /* the members above are not all constants */
} gradient_shape;

/* In elements: a place in the output's gradient, and among the windows' numbers. */
typedef struct {
    int64_t gradient;
    int64_t window;
} gradient_place;

typedef struct {
    gradient_layout layout;
    gradient_job job;
    const gradient_move *moves; /* of one stretch */
    const gradient_move *moves_end;
    bool streams;
} gradient_state;

/* One for each window that covers the stretch's first column. Returns where they end. */
INLINE gradient_move *list_moves(const gradient_state *state, const gradient_stretch *stretch,
                                 gradient_move *move) {
    const gradient_layout *layout = &state->layout;
    for (int32_t tap = 0; tap < stretch->taps; tap++) {
        const int64_t window = stretch->window + tap * layout->window_step;
        const double weight = layout->is_max ? 0 : weight_of(&layout->weights, window);
        for (int64_t i = 0; i < state->job.line_count; i++) {
            const gradient_line *line = &state->job.lines[i];
            *move++ = (gradient_move){line->gradient_offset + window * layout->gradient_pixel,
                                      line->number_offset + window * layout->inner,
                                      line->tap + stretch->tap - tap * layout->tap_step,
                                      (float)(line->weight * weight)};
        }
    }
    return move;
}

INLINE vi load_numbers(gradient_shape shape, const gradient_state *state, int64_t offset,
                       int count) {
    return shape.is_general && state->layout.number_size > 1
               ? vi_load(state->job.numbers + offset * 4, count * 4)
               : vi_load_u8(state->job.numbers + offset, count);
}

/* Without masks, clearing the other lanes is cheaper than a blend. */
INLINE vf add_where(vmask chosen, vf sum, vf value) {
    return SIMD_MASKED_TAILS ? vf_select(chosen, sum + value, sum)
                             : sum + vf_select(chosen, value, vf_splat(0));
}

/* The vectors are neighbours in the output's gradient. */
INLINE void sum_moves(gradient_shape shape, const gradient_state *state, gradient_place at,
                      int count, vf sums[]) {
    const int vectors = shape.vectors;
    const int size = element_size(shape.type);
    const char *const gradient = state->job.gradient + at.gradient * size;
    for (const gradient_move *move = state->moves; move < state->moves_end; move++) {
        const char *from = gradient + move->gradient_offset * size;
        vf values[GRADIENT_VECTORS];
        vi won[GRADIENT_VECTORS];
        EACH_VECTOR(values[i] = load_floats(shape.type, from + i * LANES * size, count))
        if (shape.is_max) {
            const int64_t window = at.window + move->number_offset;
            EACH_VECTOR(won[i] = load_numbers(shape, state, window + i * LANES, count))
            EACH_VECTOR(sums[i] = add_where(vi_eq(won[i], vi_splat(move->tap)), sums[i], values[i]))
        } else {
            EACH_VECTOR(sums[i] = vf_fma(values[i], vf_splat(move->weight), sums[i]))
        }
    }
}

[[gnu::noinline]] static vi sum_integers(gradient_shape shape, const gradient_state *state,
                                         gradient_place at, int count) {
    const rb_type type = state->layout.type;
    int64_t sums[LANES] = {};
    for (const gradient_move *move = state->moves; move < state->moves_end; move++) {
        const vi values = load_integers(
            type, state->job.gradient + (move->gradient_offset + at.gradient) * element_size(type),
            count);
        const vi kept = values & (load_numbers(shape, state, move->number_offset + at.window,
                                               count) == move->tap);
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

/* Sums of bytes are never NaN, and packing them saturates. */
INLINE vi finish_sum(gradient_shape shape, const gradient_state *state, vf sum) {
    if (!shape.is_general && is_byte_integer(shape.type)) {
        return vf_to_s32(vf_clamp(sum, vf_splat(INT16_MIN), vf_splat(INT16_MAX)));
    }
    return rb_type_is_integer(shape.result_type)
               ? finish_floats(shape.result_type, &state->layout.output, sum)
               : (vi)sum;
}

/* `results` are where the vectors go in the row. */
INLINE void make_tile(gradient_shape shape, const gradient_state *state, gradient_place at,
                      const int64_t results[], int count) {
    const bool is_exact = shape.is_general && state->layout.sums_integers;
    vf sums[GRADIENT_VECTORS] = {};
    if (!is_exact) {
        sum_moves(shape, state, at, count, sums);
    }
    const int vectors = shape.vectors;
    const rb_type type = shape.result_type;
    char *to[GRADIENT_VECTORS];
    vi finished[GRADIENT_VECTORS];
    EACH_VECTOR(to[i] = state->job.row + results[i] * element_size(type))
    if (SELDOM(state->layout.prefetch_bytes)) {
        EACH_VECTOR(prefetch_line((uintptr_t)to[i] + (uintptr_t)state->layout.prefetch_bytes))
    }
    EACH_VECTOR(finished[i] = is_exact ? sum_integers(shape, state, at, count)
                                       : finish_sum(shape, state, sums[i]))
    if (element_size(type) == 4 && IS_CONSTANT(count, LANES)) {
        if (SIMD_STREAMS && SELDOM(state->streams)) {
            EACH_VECTOR(vi_stream(to[i], finished[i], SIMD_BYTES))
        } else {
            EACH_VECTOR(vi_store(to[i], finished[i], SIMD_BYTES))
        }
    } else if (vectors == 4) {
        store_apart(type, to, finished);
    } else {
        store_finished(type, to[0], finished[0], count);
    }
}

/* Dense pixels of a few whole vectors share their tiles. Returns how many pixels it made. */
INLINE int64_t make_narrow_pixels(gradient_shape shape, const gradient_state *state,
                                  const gradient_stretch *stretch) {
    const int vectors = shape.vectors;
    const int pixels = stretch->length == LANES ? GRADIENT_VECTORS : GRADIENT_VECTORS / 2;
    const int64_t step = state->layout.result_pixel;
    const int64_t second = stretch->length == LANES ? step : LANES;
    const int64_t third = pixels / 2 * step;
    if (vectors == 1 || pixels * stretch->length != GRADIENT_VECTORS * LANES ||
        state->layout.gradient_pixel != stretch->length || stretch->pixels < pixels) {
        return 0;
    }
    for (int64_t done = 0; done < stretch->pixels; done += pixels) {
        const int64_t first = min64(done, stretch->pixels - pixels);
        const int64_t result = stretch->offset + first * step;
        const int64_t results[] = {result, result + second, result + third,
                                   result + third + second};
        make_tile(shape, state, (gradient_place){first * stretch->length, first * stretch->length},
                  results, LANES);
    }
    return stretch->pixels;
}

/* Makes elements from `done` on in tiles, the last of which may overlap the one before, while that
 * wastes less than a vector. Returns where it got to. */
INLINE int64_t make_tiles(gradient_shape shape, const gradient_state *state, gradient_place pixel,
                          int64_t result, int64_t done, int64_t length) {
    const int lanes = shape.vectors * LANES;
    for (; length >= lanes && length - done > lanes - LANES; done += lanes) {
        done = min64(done, length - lanes);
        const int64_t first = result + done;
        const int64_t results[] = {first, first + LANES, first + 2 * LANES, first + 3 * LANES};
        make_tile(shape, state, (gradient_place){pixel.gradient + done, pixel.window + done},
                  results, LANES);
    }
    return done;
}

INLINE void make_stretch(gradient_shape shape, const gradient_state *state,
                         const gradient_stretch *stretch) {
    const gradient_layout *layout = &state->layout;
    gradient_shape single = shape;
    single.vectors = 1;
    for (int64_t i = make_narrow_pixels(shape, state, stretch); i < stretch->pixels; i++) {
        const gradient_place pixel = {i * layout->gradient_pixel, i * layout->inner};
        const int64_t result = stretch->offset + i * layout->result_pixel;
        const int64_t done =
            shape.vectors > 1 ? make_tiles(shape, state, pixel, result, 0, stretch->length) : 0;
        if (stretch->length >= LANES) {
            make_tiles(single, state, pixel, result, done, stretch->length);
        } else {
            make_tile(single, state, pixel, &result, (int)stretch->length);
        }
    }
}

/* The stretches from `first` up to `end`, whose moves are listed, of every row. */
INLINE void make_listed(gradient_shape shape, gradient_state *state, const gradient_job *job,
                        const gradient_stretch *first, const gradient_stretch *end) {
    const gradient_layout *layout = &state->layout;
    for (int64_t row = 0; row < job->rows; row++) {
        state->job.gradient = job->gradient + row * layout->gradient_row;
        state->job.numbers = layout->is_max ? job->numbers + row * layout->number_row : nullptr;
        state->job.row = job->row + row * layout->result_row;
        state->moves_end = job->moves;
        const uintptr_t offsets = (uintptr_t)state->job.row | (uintptr_t)layout->result_pixel * 4;
        for (const gradient_stretch *next = first; next < end; next++) {
            const gradient_stretch stretch = *next;
            state->streams =
                layout->streams && (offsets | (uintptr_t)stretch.offset * 4) % SIMD_BYTES == 0;
            state->moves = state->moves_end;
            state->moves_end += stretch.taps * state->job.line_count;
            make_stretch(shape, state, &stretch);
        }
    }
}

INLINE void make_rows(gradient_shape shape, const gradient_job *job) {
    /* Copies, which no store can be taken to change. */
    gradient_state state = {.layout = *job->layout, .job = *job};
    const gradient_stretch *const last = state.layout.stretches + state.layout.stretch_count;
    for (const gradient_stretch *first = state.layout.stretches, *end = first; first < last;
         first = end) {
        for (gradient_move *move = job->moves; end < last && move - job->moves < LISTED_MOVES;) {
            move = list_moves(&state, end++, move);
        }
        make_listed(shape, &state, job, first, end);
    }
}

#define DEFINE_LOOP(NAME, IS_MAX, TYPE)                                                            \
    static void NAME##_##TYPE(const gradient_job *job) {                                           \
        make_rows((gradient_shape){IS_MAX, TYPE, TYPE, GRADIENT_VECTORS, false}, job);             \
    }
#define DEFINE_LOOPS(TYPE) DEFINE_LOOP(max, true, TYPE) DEFINE_LOOP(average, false, TYPE)
EACH_TYPE(DEFINE_LOOPS)

/* The box engine is faster on the rest, unless the windows are too large for it. */
void PER_ISA(pool_gradient)(const gradient_job *job) {
#define LIST_LOOPS(TYPE) [TYPE] = {average_##TYPE, max_##TYPE},
    static void (*const loops[][2])(const gradient_job *) = {EACH_TYPE(LIST_LOOPS)};
    const gradient_layout *layout = job->layout;
    if (layout->type == layout->output.type && !layout->sums_integers && layout->number_size <= 1) {
        loops[layout->type][layout->is_max](job);
    } else {
        make_rows((gradient_shape){layout->is_max, layout->type, layout->output.type, 1, true},
                  job);
    }
}
