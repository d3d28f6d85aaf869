/* Runs any program on any types, as a machine with one accumulator: a block of vectors that stays
 * in registers while the instructions are interpreted. So a switch is paid once a block, and the
 * code grows with the number of types plus the number of steps, not with their product. */
#include "common/loops.h"
#include "map/block.h"
#include "map/functions.h"
#include "map/lanes.h"
#include "map/terms.h"

enum { VECTORS = 2 * SIMD_UNROLL, CHAIN_LANES = VECTORS * LANES };

typedef vf block[VECTORS];

INLINE const char *take_block(int size, const map_run *run, int input) {
    map_cursor *from = &run->cursors[input];
    const char *data = take_elements(from, size, CHAIN_LANES);
    if (run->program->prefetches && from->kind == CURSOR_LINEAR) {
        prefetch_ahead(data, CHAIN_LANES * size);
    }
    return data;
}

INLINE void load_block(rb_type type, const map_run *run, int input, vf v[]) {
    const char *data = take_block(element_size(type), run, input);
    UNROLLED
    for (int i = 0; i < VECTORS; i += 2) {
        load_float_pair(type, data + i * LANES * element_size(type), v + i);
    }
}

/* Adding the ruler rounds to a whole number, and leaves bits that are ordered as the values are,
 * unless the sum is negative. The pack saturates. */
INLINE vi round_for_bytes(vf value, float scale, int32_t zero_point) {
    const vf ruler = vf_splat(0x1.8p23F);
    return vi_max((vi)vf_fma(value, vf_splat(scale), ruler), vi_splat(0)) -
           ((vi)ruler - zero_point);
}

/* Floats have been clamped already. */
INLINE void store_block(rb_type type, const map_step *step, const map_run *run, int64_t done,
                        const vf v[]) {
    output_format format = run->program->output;
    format.clamps &= rb_type_is_integer(type);
    int vectors = VECTORS;
    vi finished[VECTORS];
    if (is_byte_integer(type)) {
        EACH_VECTOR(finished[i] = round_for_bytes(v[i], step->alpha, format.zero_point))
    } else {
        finish_block(type, &format, VECTORS, v, finished);
    }
    const int group = 4 / element_size(type);
    vectors /= group;
    vi stored[VECTORS];
    EACH_VECTOR(stored[i] = pack_whole(type, finished + group * i))
    if (format.clamps) {
        EACH_VECTOR(stored[i] = clamp_bytes(type, &format, stored[i]))
    }
    put_vectors(run->output + done * element_size(type), stored, vectors, run->streams);
}

INLINE void store_low_bits(int size, const map_run *run, int64_t done, const vf v[]) {
    const int vectors = VECTORS * size / 4;
    vi stored[VECTORS];
    EACH_VECTOR(stored[i] = size == 2 ? vi16_evens((vi)v[2 * i], (vi)v[2 * i + 1])
                                      : vi_pack_u8((vi)v[4 * i], (vi)v[4 * i + 1], (vi)v[4 * i + 2],
                                                   (vi)v[4 * i + 3]))
    put_vectors(run->output + done * size, stored, vectors, run->streams);
}

/* The real values of an input other than the first, in memory. */
INLINE const float *operand_at(const map_run *run, block saved[], int input) {
    return run->program->chain.saved_inputs >> input & 1 ? (const float *)saved[input]
                                                         : (const float *)take_block(4, run, input);
}

INLINE vf bits_of(const float *value) {
    return (vf)repeat_element(4, (const char *)value);
}

INLINE void combine_with(int alg, const map_step *step, const map_run *run, int64_t done,
                         block saved[], vf v[]) {
    const int vectors = VECTORS;
    const float *x = operand_at(run, saved, step->input);
    if (is_comparison(alg)) {
        EACH_VECTOR(v[i] = compare_reals(alg, v[i], vf_load(x + i * LANES, LANES),
                                         bits_of(&step->beta), bits_of(&step->alpha)))
        return;
    }
    const float *held = uses_held(alg) ? operand_at(run, saved, run->program->chain.held_input) : x;
    if (alg == STEP_PRELU_GRADIENT && run->terms) {
        vf source[VECTORS];
        EACH_VECTOR(source[i] = vf_load(held + i * LANES, LANES))
        write_terms(run->terms + done * 4, run->program->has_integer_terms, vectors, v, source);
    }
    EACH_VECTOR(
        v[i] = combine(alg, v[i], vf_load(x + i * LANES, LANES), vf_load(held + i * LANES, LANES)))
}

/* Whether this block lies on the same stair as all of the one before. */
INLINE bool stays_level(const map_cursor *stairs, int64_t done) {
    return done > 0 && stairs->phase >= CHAIN_LANES && stairs->phase + CHAIN_LANES < stairs->period;
}

/* Returns the next instruction, or NULL after the block's last, its store. */
INLINE const map_step *execute(const map_step *step, const map_run *run, int64_t done,
                               block saved[], vf v[]) {
    const int vectors = VECTORS;
    switch (step->alg) {
#define LOAD_AND_STORE(TYPE)                                                                       \
    case CHAIN_LOAD + (TYPE):                                                                      \
        load_block(TYPE, run, step->input, v);                                                     \
        break;                                                                                     \
    case CHAIN_STORE + (TYPE):                                                                     \
        store_block(TYPE, step, run, done, v);                                                     \
        return NULL;
#define COMBINE(ALG)                                                                               \
    case ALG:                                                                                      \
        combine_with(ALG, step, run, done, saved, v);                                              \
        break;
#define APPLY(ALG)                                                                                 \
    case ALG:                                                                                      \
        apply_function(ALG, step, vectors, v);                                                     \
        break;
        EACH_TYPE(LOAD_AND_STORE)
        EACH_COMBINING_STEP(COMBINE)
        EACH_FUNCTION(APPLY)
    case CHAIN_STAIRS:
        if (step->input > 0 && stays_level(&run->cursors[step->input], done)) {
            run->cursors[step->input].phase += CHAIN_LANES;
            return step + 2;
        }
        read_stairs(&run->cursors[step->input], SIMD_UNROLL, v);
        read_stairs(&run->cursors[step->input], SIMD_UNROLL, v + SIMD_UNROLL);
        break;
    case CHAIN_SAVE:
        EACH_VECTOR(saved[step->input][i] = v[i])
        break;
    case CHAIN_PACK_8:
        store_low_bits(1, run, done, v);
        return NULL;
    case CHAIN_PACK_16:
        store_low_bits(2, run, done, v);
        return NULL;
    default:
        __builtin_unreachable();
    }
    return step + 1;
}

static __attribute__((noinline)) void run_blocks(const map_run *run, int64_t count, block saved[]) {
    for (int64_t done = 0; done < count; done += CHAIN_LANES) {
        vf v[VECTORS] = {0};
        for (const map_step *step = run->program->chain.code; step;) {
            step = execute(step, run, done, saved, v);
        }
    }
}

INLINE void copy_bytes(char *to, const char *from, int bytes) {
    int done = 0;
    for (; done + SIMD_BYTES <= bytes; done += SIMD_BYTES) {
        vi_store(to + done, vi_load(from + done, SIMD_BYTES), SIMD_BYTES);
    }
    vi_store(to + done, vi_load(from + done, bytes - done), bytes - done);
}

/* What is less than a block runs as a whole one, on copies that zeros fill up. */
static void run_tail(const map_run *run, int64_t done, block saved[]) {
    const int count = (int)(run->count - done);
    for (int input = 0; input < run->program->input_count; input++) {
        map_cursor *from = &run->cursors[input];
        if (from->kind == CURSOR_LINEAR) {
            const int size = element_size(from->type);
            const char *data = from->data + from->phase * size;
            for (int at = 0; at < CHAIN_LANES * size; at += SIMD_BYTES) {
                const int part = (int)min64(count * size - at, SIMD_BYTES);
                saved[input][at / SIMD_BYTES] =
                    part > 0 ? (vf)vi_load(data + at, part) : vf_splat(0);
            }
            *from = linear_cursor(from->type, (const char *)saved[input]);
        }
    }
    const map_run tail = {run->program, .cursors = run->cursors, .output = (char *)saved[0],
                          .terms = run->terms ? run->terms + done * 4 : NULL};
    run_blocks(&tail, CHAIN_LANES, saved);
    const int size = element_size(run->program->output.type);
    copy_bytes(run->output + done * size, tail.output, count * size);
}

void PER_ISA(map_chain)(const map_run *run) {
    block saved[MAP_MAX_INPUTS];
    const int64_t whole = run->count - run->count % CHAIN_LANES;
    if (whole > 0) {
        run_blocks(run, whole, saved);
    }
    if (whole < run->count) {
        run_tail(run, whole, saved);
    }
}
