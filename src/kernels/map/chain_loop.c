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

INLINE void read_stored(rb_type type, const map_run *run, int input, int64_t done, vf x[]) {
    map_cursor from = linear_cursor(type, run->cursors[input].data + done * element_size(type));
    read_linear(type, &from, SIMD_UNROLL, LANES, run->program->prefetches, x);
}

/* The real values of half a block. */
INLINE void read_input(const map_run *run, int input, int64_t done, vf x[]) {
    const int vectors = SIMD_UNROLL;
    const chain_input *form = &run->program->chain.inputs[input];
    switch (form->reading) {
#define READ(TYPE)                                                                                 \
    case TYPE:                                                                                     \
        read_stored(TYPE, run, input, done, x);                                                    \
        break;
        EACH_TYPE(READ)
    case READ_PATTERN:
        read_pattern(&run->cursors[input], vectors, x);
        return;
    case READ_STAIRS:
        read_stairs(&run->cursors[input], vectors, x);
        return;
    default:
        unreachable();
    }
    if (form->scales) {
        if (form->subtracts) {
            EACH_VECTOR(x[i] -= form->zero_point)
        }
        EACH_VECTOR(x[i] = vf_fma(x[i], vf_splat(form->scale), vf_splat(form->shift)))
    }
}

/* Four vectors. The bytes are first put in the order that the zips undo. */
INLINE void look_up_reals(const map_run *run, int64_t done, vf v[]) {
    const vi order = vi_lane_numbers() % 4 * PIECES + vi_lane_numbers() / 4;
    const vu8 bytes = (vu8)vi_shuffle(vi_load(run->cursors[0].data + done, SIMD_BYTES), order);
    const int vectors = 4;
    vi parts[4];
    vi halves[4];
    EACH_VECTOR(parts[i] = (vi)vu8_look_up(run->program->chain.tables[i], bytes))
    vi_zip(1, parts[0], parts[1], halves);
    vi_zip(1, parts[2], parts[3], halves + 2);
    vi_zip(2, halves[0], halves[2], parts);
    vi_zip(2, halves[1], halves[3], parts + 2);
    EACH_VECTOR(v[i] = (vf)parts[i])
}

INLINE void load_block(const map_run *run, int64_t done, vf v[]) {
    if (SIMD_BYTES == WIDEST_VECTOR && run->program->chain.looks_up) {
        const int vectors = VECTORS / 4;
        EACH_VECTOR(look_up_reals(run, done + i * SIMD_BYTES, v + 4 * i))
    } else {
        read_input(run, 0, done, v);
        read_input(run, 0, done + BLOCK_LANES, v + SIMD_UNROLL);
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

/* Without arithmetic, since they need not be a number. */
INLINE vf bits_of(const float *value) {
    return (vf)repeat_element(4, (const char *)value);
}

INLINE void combine_as(int alg, const map_step *step, const map_run *run, int64_t done,
                       const vf held[], const vf x[], vf v[]) {
    const int vectors = SIMD_UNROLL;
    if (alg == STEP_PRELU_GRADIENT && run->terms) {
        write_terms(run->terms + done * 4, run->program->has_integer_terms, vectors, v, held);
    }
    EACH_VECTOR(v[i] = is_comparison(alg) ? compare_reals(alg, v[i], x[i], bits_of(&step->beta),
                                                          bits_of(&step->alpha))
                                          : combine(alg, v[i], x[i], held[i]))
}

/* By halves, for which the input's values fit in the other registers. */
INLINE void combine_half(const map_step *step, const map_run *run, int64_t done, vf held[],
                         vf v[]) {
    const int vectors = SIMD_UNROLL;
    vf x[SIMD_UNROLL];
    read_input(run, step->input, done, x);
    switch (step->alg) {
#define COMBINE(ALG)                                                                               \
    case ALG:                                                                                      \
        combine_as(ALG, step, run, done, held, x, v);                                              \
        break;
        EACH_COMBINING_STEP(COMBINE)
    case STEP_HOLD:
        EACH_VECTOR(held[i] = x[i])
        break;
    default:
        unreachable();
    }
}

/* Straight from memory, which saves the switches of two halves. */
INLINE void combine_pattern(int alg, const map_step *step, const map_run *run, int64_t done,
                            const vf held[], vf v[]) {
    const int vectors = SIMD_UNROLL;
    const char *from = take_elements(&run->cursors[step->input], 4, CHAIN_LANES);
    UNROLLED
    for (int first = 0; first < VECTORS; first += vectors) {
        vf x[SIMD_UNROLL];
        EACH_VECTOR(x[i] = vf_load(from + (first + i) * SIMD_BYTES, LANES))
        combine_as(alg, step, run, done + first * LANES, held + first, x, v + first);
    }
}

/* Transcendental functions need most registers for themselves, so half of the block waits in
 * memory. */
INLINE void apply_by_halves(int alg, const map_step *step, volatile vf waiting[], vf v[]) {
    const int vectors = SIMD_UNROLL;
    EACH_VECTOR(waiting[i] = v[vectors + i])
    apply_function(alg, step, vectors, v);
    EACH_VECTOR(waiting[vectors + i] = v[i])
    EACH_VECTOR(v[vectors + i] = waiting[i])
    apply_function(alg, step, vectors, v + vectors);
    EACH_VECTOR(v[i] = waiting[vectors + i])
}

/* Returns false after the block's last instruction, its store. */
INLINE bool execute(const chain_instruction *instruction, const map_run *run, int64_t done,
                    block held, vf v[]) {
    const map_step *step = &instruction->step;
    switch (instruction->code) {
#define STORE(TYPE)                                                                                \
    case CHAIN_STORE + (TYPE):                                                                     \
        store_block(TYPE, step, run, done, v);                                                     \
        return false;
#define APPLY(ALG)                                                                                 \
    case ALG:                                                                                      \
        apply_function(ALG, step, VECTORS, v);                                                     \
        return true;
#define COMBINE_PATTERN(ALG)                                                                       \
    case ALG:                                                                                      \
        combine_pattern(ALG, step, run, done, held, v);                                            \
        return true;
#define APPLY_BY_HALVES(ALG)                                                                       \
    case ALG:                                                                                      \
        apply_by_halves(ALG, step, held, v);                                                       \
        return true;
        EACH_TYPE(STORE)
        EACH_SIMPLE_FUNCTION(APPLY)
        EACH_COMBINING_STEP(COMBINE_PATTERN)
        EACH_TRANSCENDENTAL(APPLY_BY_HALVES)
    case CHAIN_COMBINE:
        combine_half(step, run, done, held, v);
        combine_half(step, run, done + BLOCK_LANES, held + SIMD_UNROLL, v + SIMD_UNROLL);
        return true;
    case CHAIN_PACK_8:
        store_low_bits(1, run, done, v);
        return false;
    case CHAIN_PACK_16:
        store_low_bits(2, run, done, v);
        return false;
    default:
        unreachable();
    }
}

/* `held` is an argument so that it stays in memory. Only the step after a hold needs it, so it is
 * also where functions leave what waits. */
[[gnu::noinline]] static void run_blocks(const map_run *run, int64_t count, block held) {
    for (int64_t done = 0; done < count; done += CHAIN_LANES) {
        vf v[VECTORS];
        load_block(run, done, v);
        for (const chain_instruction *next = run->program->chain.code;
             execute(next, run, done, held, v);) {
            next++;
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
static void run_tail(const map_run *run, int64_t done, block held) {
    block copies[MAP_MAX_INPUTS];
    const int count = (int)(run->count - done);
    for (int input = 0; input < run->program->input_count; input++) {
        map_cursor *from = &run->cursors[input];
        if (from->kind == CURSOR_LINEAR) {
            const int size = element_size(from->type);
            const char *data = from->data + done * size;
            for (int at = 0; at < CHAIN_LANES * size; at += SIMD_BYTES) {
                const int part = (int)min64(count * size - at, SIMD_BYTES);
                copies[input][at / SIMD_BYTES] =
                    part > 0 ? (vf)vi_load(data + at, part) : vf_splat(0);
            }
            *from = linear_cursor(from->type, (const char *)copies[input]);
        }
    }
    const map_run tail = {run->program, .cursors = run->cursors, .output = (char *)copies[0],
                          .terms = run->terms ? run->terms + done * 4 : nullptr};
    run_blocks(&tail, CHAIN_LANES, held);
    const int size = element_size(run->program->output.type);
    copy_bytes(run->output + done * size, tail.output, count * size);
}

void PER_ISA(map_chain)(const map_run *run) {
    block held;
    const int64_t whole = run->count - run->count % CHAIN_LANES;
    if (whole > 0) {
        run_blocks(run, whole, held);
    }
    if (whole < run->count) {
        run_tail(run, whole, held);
    }
}
