/* The strip loop; strip.h explains it. */
#define NATIVE_FOLDS_ONLY true
#include "common/loops.h"
#include "common/prefetch.h"
#include "pool/finish.h"
#include "pool/strip.h"

typedef struct {
    fold_kind kind;
    int side;
    int stride;
    int vectors;
} strip_shape;

typedef struct {
    finisher finish;
    divider by;
    vi sources[WIDEST_STRIP_WINDOW];
    vi keeps[WIDEST_STRIP_WINDOW];
    vf weights;
    strip_layout layout;
    pool_block block;
    int outputs;
    bool has_room;
} strip_state;

INLINE vi load_vector(strip_shape shape, const strip_state *state, const char *from) {
    const int lanes = fold_lanes(shape.kind);
    return shape.vectors > 1 || (!SIMD_MASKED_TAILS && state->layout.inputs == lanes)
               ? fold_load(shape.kind, state->layout.fold, from, lanes)
               : fold_load(shape.kind, state->layout.fold, from, state->layout.inputs);
}

INLINE void load_row(strip_shape shape, const strip_state *state, const char *src, int64_t row,
                     vi loaded[2]) {
    const int vectors = shape.vectors;
    if (SELDOM((uint64_t)row >= (uint64_t)state->layout.input_rows)) {
        EACH_VECTOR(loaded[i] = fold_identity(shape.kind))
        return;
    }
    const char *from = src + row * state->layout.src_row;
    EACH_VECTOR(loaded[i] = load_vector(shape, state, from + i * state->layout.second_offset))
    /* With nothing to prefetch this is the line just loaded, which costs less than a test. */
    EACH_VECTOR(
        prefetch_line((uintptr_t)from + (uintptr_t)(state->block.src_ahead + i * CACHE_LINE)))
}

INLINE vi fold_window(strip_shape shape, const strip_state *state, vi rows[][2]) {
    const int vectors = shape.vectors;
    vi columns[2];
    EACH_VECTOR(columns[i] = rows[0][i])
    UNROLLED
    for (int row = 1; row < shape.side; row++) {
        EACH_VECTOR(columns[i] = fold_combine(shape.kind, columns[i], rows[row][i]))
    }
    vi folded = {};
    UNROLLED
    for (int tap = 0; tap < shape.side; tap++) {
        vi picked = vectors > 1
                        ? shuffle_words(shape.kind, columns[0], columns[1], state->sources[tap])
                        : shuffle_lanes(shape.kind, columns[0], state->sources[tap], false);
        /* Every window has a first tap on the input. */
        picked &= traits_of(shape.kind).sums && tap > 0 ? state->keeps[tap] : vi_splat(-1);
        folded = tap > 0 ? fold_combine(shape.kind, folded, picked) : picked;
    }
    return folded;
}

INLINE void store_row(strip_shape shape, strip_state *state, char *to, int64_t row, vi folded) {
    const int size = element_size(traits_of(shape.kind).type);
    if (takes_weights(shape.kind)) {
        state->by.factor = (vi)(state->weights * state->layout.row_weights[row]);
    }
    finish_rows(shape.kind, &state->finish, &state->by, 0, 1, &folded);
    prefetch_line((uintptr_t)to + (uintptr_t)state->block.dst_ahead);
    if (!SIMD_MASKED_TAILS && state->has_room) {
        vi_store(to, folded, fold_lanes(shape.kind) * size);
    } else {
        vi_store(to, folded, state->outputs * size);
    }
}

INLINE void roll_down(strip_shape shape, strip_state *state, const char *src, char *dst) {
    const int vectors = shape.vectors;
    const int kept = shape.side - shape.stride;
    int64_t input = state->block.row_begin * shape.stride - state->layout.pad_top;
    vi rows[WIDEST_STRIP_WINDOW][2];
    UNROLLED
    for (int row = 0; row < kept; row++) {
        load_row(shape, state, src, input++, rows[row]);
    }
    for (int64_t output = state->block.row_begin; output < state->block.row_end; output++) {
        UNROLLED
        for (int row = kept; row < shape.side; row++) {
            load_row(shape, state, src, input++, rows[row]);
        }
        store_row(shape, state, dst + output * state->layout.dst_row, output,
                  fold_window(shape, state, rows));
        UNROLLED
        for (int row = 0; row < kept; row++) {
            EACH_VECTOR(rows[row][i] = rows[row + shape.stride][i])
        }
    }
}

INLINE void fold_strips(strip_shape shape, const pool_block *job) {
    const fold_spec *fold = job->layout->fold;
    const int taps = shape.side * shape.side;
    /* Copies, which no store can be taken to change. */
    strip_state state = {.layout = *job->layout,
                         .block = *job,
                         .finish = finisher_of(shape.kind, fold),
                         .by = divider_of(shape.kind, fold, taps, taps)};
    for (int64_t s = 0; s < state.layout.strip_count; s++) {
        const pool_strip *strip = &state.layout.strips[s];
        UNROLLED
        for (int tap = 0; tap < shape.side; tap++) {
            state.sources[tap] = vi_load(strip->taps[tap].sources, SIMD_BYTES);
            state.keeps[tap] = vi_load(strip->taps[tap].keeps, SIMD_BYTES);
        }
        state.weights = vf_load(strip->weights, LANES);
        state.outputs = strip->outputs;
        state.has_room = strip->has_room;
        for (int64_t plane = 0; plane < state.block.planes; plane++) {
            roll_down(shape, &state, job->src + plane * state.layout.src_plane + strip->src_offset,
                      job->dst + plane * state.layout.dst_plane + strip->dst_offset);
        }
    }
}

INLINE void fold_block(fold_kind kind, const pool_block *job) {
#define FOLD_WINDOW(SIDE, STRIDE)                                                                  \
    if (job->layout->side == (SIDE) && job->layout->stride == (STRIDE)) {                          \
        if (job->layout->second_offset) {                                                          \
            fold_strips((strip_shape){kind, SIDE, STRIDE, 2}, job);                                \
        } else {                                                                                   \
            fold_strips((strip_shape){kind, SIDE, STRIDE, 1}, job);                                \
        }                                                                                          \
    }
    EACH_STRIP_WINDOW(FOLD_WINDOW)
}

#define DEFINE_LOOP(KIND, type, sums, size)                                                        \
    static void strips_##KIND(const pool_block *job) {                                             \
        fold_block(KIND, job);                                                                     \
    }
EACH_NATIVE_FOLD(DEFINE_LOOP)

void PER_ISA(pool_strips)(const pool_block *job) {
#define LIST_LOOP(KIND, type, sums, size) strips_##KIND,
    static void (*const loops[])(const pool_block *) = {EACH_NATIVE_FOLD(LIST_LOOP)};
    loops[job->layout->fold->kind](job);
}
