/* Runs any program on any types, as a machine with one accumulator: a block of vectors. Each
 * instruction is a function that ends by calling the next one's, with the block as its arguments.
 * The compiler makes that a jump, and the block stays in registers from the load to the store. */
#include "common/loops.h"
#include "map/block.h"
#include "map/functions.h"
#include "map/lanes.h"
#include "map/terms.h"

/* Both x86-64 and AArch64 pass so many vectors in registers. */
enum { VECTORS = BLOCK_VECTORS, CHAIN_LANES = VECTORS * LANES };

typedef vf block[VECTORS];

/* An input comes in parts of SIMD_UNROLL vectors, for which there are registers. */
#define EACH_PART(statement)                                                                       \
    UNROLLED                                                                                       \
    for (int part = 0; part < VECTORS; part += SIMD_UNROLL) {                                      \
        statement;                                                                                 \
    }

/* `done` counts the elements of the run before the block. Inputs come in the order of their
 * instructions, and `input` is the next one's cursor. */
#define PARAMETERS                                                                                 \
    const chain_instruction *at, const map_run *run, int64_t done, map_cursor *input, vf held[],   \
        vf v0, vf v1, vf v2, vf v3, vf v4, vf v5, vf v6, vf v7
typedef void instruction(PARAMETERS);

static instruction *const instructions[CHAIN_CODE(CHAIN_STORE + 1, 0)];

INLINE void execute(const chain_instruction *at, const map_run *run, int64_t done,
                    map_cursor *input, vf held[], const vf v[]) {
    instructions[at->code](at, run, done, input, held, v[0], v[1], v[2], v[3], v[4], v[5], v[6],
                           v[7]);
}

/* Where a block's elements lie, for any reading but stairs. */
INLINE map_cursor open_block(int reading, const map_run *run, int64_t done, map_cursor *input) {
    if (reading == READ_PATTERN) {
        return linear_cursor(RB_F32, take_elements(input, 4, CHAIN_LANES));
    }
    const int size = element_size((rb_type)reading);
    if (SELDOM(run->program->prefetches)) {
        prefetch_ahead(input->data + done * size, CHAIN_LANES * size);
    }
    return linear_cursor((rb_type)reading, input->data + done * size);
}

INLINE void scale_input(const chain_input *form, int vectors, vf x[]) {
    if (SELDOM(form->scales)) {
        if (SELDOM(form->subtracts)) {
            EACH_VECTOR(x[i] -= form->zero_point)
        }
        EACH_VECTOR(x[i] = vf_fma(x[i], vf_splat(form->scale), vf_splat(form->shift)))
    }
}

/* The readers give the real values of SIMD_UNROLL vectors. */
#define DEFINE_READER(TYPE)                                                                        \
    INLINE void read_##TYPE(const chain_instruction *at, map_cursor *from, vf x[]) {               \
        read_linear(TYPE, from, SIMD_UNROLL, LANES, false, x);                                     \
        scale_input(&at->input, SIMD_UNROLL, x);                                                   \
    }
EACH_TYPE(DEFINE_READER)

INLINE void read_READ_PATTERN(const chain_instruction *, map_cursor *from, vf x[]) {
    read_linear(RB_F32, from, SIMD_UNROLL, LANES, false, x);
}

/* Four vectors. The bytes are first put in the order that the zips undo. */
INLINE void look_up_reals(const map_run *run, const char *from, vf v[]) {
    const vi order = vi_lane_numbers() % 4 * PIECES + vi_lane_numbers() / 4;
    const vu8 bytes = (vu8)vi_shuffle(vi_load(from, SIMD_BYTES), order);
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

INLINE void look_up_block(const map_run *run, const char *from, vf v[]) {
    const int vectors = SIMD_BYTES == WIDEST_VECTOR ? VECTORS / 4 : 0;
    EACH_VECTOR(look_up_reals(run, from + i * SIMD_BYTES, v + 4 * i))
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
    if (SELDOM(format.clamps)) {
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

/* Of SIMD_UNROLL vectors. */
INLINE void take_input(int alg, const map_step *step, const map_run *run, int64_t done, vf held[],
                       const vf x[], vf v[]) {
    const int vectors = SIMD_UNROLL;
    if (alg == STEP_PRELU_GRADIENT && run->terms) {
        write_terms(run->terms + done * 4, run->program->has_integer_terms, vectors, v, held);
    }
    if (alg == STEP_HOLD) {
        EACH_VECTOR(held[i] = x[i])
    } else if (is_comparison(alg)) {
        EACH_VECTOR(v[i] =
                        compare_reals(alg, v[i], x[i], bits_of(&step->beta), bits_of(&step->alpha)))
    } else {
        EACH_VECTOR(v[i] = combine(alg, v[i], x[i], uses_held(alg) ? held[i] : x[i]))
    }
}

INLINE void take_stairs(int alg, const map_step *step, const map_run *run, int64_t done,
                        map_cursor *input, vf held[], vf v[]) {
    const int vectors = SIMD_UNROLL;
    vf x[SIMD_UNROLL];
    if (VECTORS > SIMD_UNROLL && stays_on_stair(input, CHAIN_LANES, x)) {
        EACH_VECTOR(x[i] = x[0])
        EACH_PART(take_input(alg, step, run, done + part * LANES, held + part, x, v + part))
    } else {
        EACH_PART(read_stairs(input, vectors, x);
                  take_input(alg, step, run, done + part * LANES, held + part, x, v + part))
    }
}

#define DEFINE_INSTRUCTION(name, goes_on, ...)                                                     \
    static void name(PARAMETERS) {                                                                 \
        block v = {v0, v1, v2, v3, v4, v5, v6, v7};                                                \
        __VA_ARGS__;                                                                               \
        if (goes_on) {                                                                             \
            execute(at + 1, run, done, input, held, v);                                            \
        }                                                                                          \
    }
#define DEFINE_READING(ALG, READING)                                                               \
    DEFINE_INSTRUCTION(                                                                            \
        do_##ALG##_##READING, true, map_cursor from = open_block(READING, run, done, input++);     \
        vf x[SIMD_UNROLL];                                                                         \
        EACH_PART(read_##READING(at, &from, x);                                                    \
                  take_input(ALG, &at->step, run, done + part * LANES, held + part, x, v + part)))
#define DEFINE_FUNCTION(ALG)                                                                       \
    DEFINE_INSTRUCTION(do_##ALG, true, apply_function(ALG, &at->step, VECTORS, v))
#define DEFINE_STORE(TYPE)                                                                         \
    DEFINE_INSTRUCTION(store_##TYPE, false, store_block(TYPE, &at->step, run, done, v))

#define EACH_READING(X, ALG) EACH_TYPE_WITH(X, ALG) X(ALG, READ_PATTERN) X(ALG, READ_STAIRS)
#define EACH_READING_STEP(X) X(STEP_LOAD) X(STEP_HOLD) EACH_COMBINING_STEP(X)
#define EACH_FUNCTION(X) EACH_SIMPLE_FUNCTION(X) EACH_TRANSCENDENTAL(X)

#define DEFINE_READINGS(ALG)                                                                       \
    EACH_TYPE_WITH(DEFINE_READING, ALG)                                                            \
    DEFINE_READING(ALG, READ_PATTERN)                                                              \
    DEFINE_INSTRUCTION(do_##ALG##_READ_STAIRS, true,                                               \
                       take_stairs(ALG, &at->step, run, done, input++, held, v))
EACH_READING_STEP(DEFINE_READINGS)
EACH_FUNCTION(DEFINE_FUNCTION)
EACH_TYPE(DEFINE_STORE)
DEFINE_INSTRUCTION(do_look_up, true, look_up_block(run, input++->data + done, v))
DEFINE_INSTRUCTION(pack_8, false, store_low_bits(1, run, done, v))
DEFINE_INSTRUCTION(pack_16, false, store_low_bits(2, run, done, v))

#define LIST_READING(ALG, READING) [CHAIN_CODE(ALG, READING)] = do_##ALG##_##READING,
#define LIST_READINGS(ALG) EACH_READING(LIST_READING, ALG)
#define LIST_FUNCTION(ALG) [CHAIN_CODE(ALG, 0)] = do_##ALG,
#define LIST_STORE(TYPE) [CHAIN_CODE(CHAIN_STORE, TYPE)] = store_##TYPE,
static instruction *const instructions[CHAIN_CODE(CHAIN_STORE + 1, 0)] = {
    [CHAIN_CODE(STEP_LOOK_UP, 0)] = do_look_up,
    [CHAIN_CODE(CHAIN_PACK_8, 0)] = pack_8,
    [CHAIN_CODE(CHAIN_PACK_16, 0)] = pack_16,
    EACH_READING_STEP(LIST_READINGS) EACH_FUNCTION(LIST_FUNCTION) EACH_TYPE(LIST_STORE)};

static void run_blocks(const map_run *run, int64_t count) {
    block held;
    for (int64_t done = 0; done < count; done += CHAIN_LANES) {
        execute(run->program->chain.code, run, done, run->cursors, held, (block){});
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
static void run_tail(const map_run *run, int64_t done) {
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
    run_blocks(&tail, CHAIN_LANES);
    const int size = element_size(run->program->output.type);
    copy_bytes(run->output + done * size, tail.output, count * size);
}

void PER_ISA(map_chain)(const map_run *run) {
    const int64_t whole = run->count - run->count % CHAIN_LANES;
    if (whole > 0) {
        run_blocks(run, whole);
    }
    if (whole < run->count) {
        run_tail(run, whole);
    }
}
