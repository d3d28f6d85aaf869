/* Runs any program on any types, as a machine with one accumulator: a block of vectors that stays
 * in registers while the instructions are interpreted. So a switch is paid once a block, and the
 * code grows with the number of types plus the number of steps, not with their product. */
#include "common/loops.h"
#include "map/block.h"
#include "map/functions.h"
#include "map/terms.h"

enum { VECTORS = 2 * SIMD_UNROLL, CHAIN_LANES = VECTORS * LANES };

typedef vf block[VECTORS];

INLINE void load_block(rb_type type, map_cursor *from, vf v[]) {
    const char *data = take_elements(from, element_size(type), CHAIN_LANES);
    UNROLLED
    for (int i = 0; i < VECTORS; i += 2) {
        load_float_pair(type, data + i * LANES * element_size(type), v + i);
    }
}

/* Floats have been clamped already. */
INLINE void store_block(rb_type type, const map_run *run, int64_t done, const vf v[]) {
    output_format format = run->program->output;
    format.clamps &= rb_type_is_integer(type);
    vi finished[VECTORS];
    finish_block(type, &format, VECTORS, v, finished);
    const int group = 4 / element_size(type);
    const int vectors = VECTORS / group;
    vi stored[VECTORS];
    EACH_VECTOR(stored[i] = pack_whole(type, finished + group * i))
    put_vectors(run->output + done * element_size(type), stored, vectors, run->streams);
}

/* The real values of an input other than the first, in memory. */
INLINE const float *operand_at(const map_run *run, block saved[], int input) {
    return run->program->chain.saved_inputs >> input & 1
               ? (const float *)saved[input]
               : (const float *)take_elements(&run->cursors[input], 4, CHAIN_LANES);
}

INLINE void combine_with(int alg, int input, const map_run *run, int64_t done, block saved[],
                         vf v[]) {
    const int vectors = VECTORS;
    const float *x = operand_at(run, saved, input);
    const float *held = uses_held(alg) ? operand_at(run, saved, run->program->chain.held_input) : x;
    if (alg == STEP_PRELU_GRADIENT && run->terms) {
        vf source[VECTORS];
        EACH_VECTOR(source[i] = vf_load(held + i * LANES, LANES))
        write_terms(run->terms + done * 4, run->program->has_integer_terms, vectors, v, source);
    }
    EACH_VECTOR(
        v[i] = combine(alg, v[i], vf_load(x + i * LANES, LANES), vf_load(held + i * LANES, LANES)))
}

/* Returns false after the block's last instruction, its store. */
INLINE bool execute(const map_step *step, const map_run *run, int64_t done, block saved[], vf v[]) {
    const int vectors = VECTORS;
    switch (step->alg) {
#define LOAD_AND_STORE(TYPE)                                                                       \
    case CHAIN_LOAD + (TYPE):                                                                      \
        load_block(TYPE, &run->cursors[step->input], v);                                           \
        return true;                                                                               \
    case CHAIN_STORE + (TYPE):                                                                     \
        store_block(TYPE, run, done, v);                                                           \
        return false;
#define COMBINE(ALG)                                                                               \
    case ALG:                                                                                      \
        combine_with(ALG, step->input, run, done, saved, v);                                       \
        return true;
#define APPLY(ALG)                                                                                 \
    case ALG:                                                                                      \
        apply_function(ALG, step, vectors, v);                                                     \
        return true;
        EACH_TYPE(LOAD_AND_STORE)
        EACH_COMBINING_STEP(COMBINE)
        EACH_FUNCTION(APPLY)
    case CHAIN_STAIRS:
        read_stairs(&run->cursors[step->input], SIMD_UNROLL, v);
        read_stairs(&run->cursors[step->input], SIMD_UNROLL, v + SIMD_UNROLL);
        return true;
    case CHAIN_SAVE:
        EACH_VECTOR(saved[step->input][i] = v[i])
        return true;
    default:
        __builtin_unreachable();
    }
}

INLINE void prefetch_inputs(const map_run *run) {
    for (int i = 0; i < run->program->input_count; i++) {
        const map_cursor *from = &run->cursors[i];
        const int size = element_size(from->type);
        for (int part = 0; from->kind == CURSOR_LINEAR && part < size; part++) {
            prefetch_ahead(from->data + from->phase * size + part * CHAIN_LANES, CHAIN_LANES);
        }
    }
}

/* Rounds the count up to whole blocks. */
static __attribute__((noinline)) void run_blocks(const map_run *run, block saved[]) {
    vf v[VECTORS] = {0};
    for (int64_t done = 0; done < run->count; done += CHAIN_LANES) {
        if (run->program->prefetches) {
            prefetch_inputs(run);
        }
        for (const map_step *step = run->program->chain.code; execute(step, run, done, saved, v);) {
            step++;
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
static void run_tail(map_run tail, block saved[]) {
    for (int input = 0; input < tail.program->input_count; input++) {
        map_cursor *from = &tail.cursors[input];
        if (from->kind == CURSOR_LINEAR) {
            const int vectors = VECTORS;
            const int size = element_size(from->type);
            const char *data = from->data + from->phase * size;
            const int bytes = (int)tail.count * size;
            EACH_VECTOR(saved[input][i] = vf_splat(0))
            for (int done = 0; done < bytes; done += SIMD_BYTES) {
                const int part = (int)min64(bytes - done, SIMD_BYTES);
                saved[input][done / SIMD_BYTES] = (vf)vi_load(data + done, part);
            }
            *from = linear_cursor(from->type, (const char *)saved[input]);
        }
    }
    char *const output = tail.output;
    tail.output = (char *)saved[0];
    run_blocks(&tail, saved);
    copy_bytes(output, tail.output, (int)tail.count * element_size(tail.program->output.type));
}

void PER_ISA(map_chain)(const map_run *run) {
    block saved[MAP_MAX_INPUTS];
    map_run part = *run;
    const int64_t whole = part.count -= run->count % CHAIN_LANES;
    if (whole > 0) {
        run_blocks(&part, saved);
    }
    if (whole < run->count) {
        part.count = run->count - whole;
        part.output += whole * element_size(run->program->output.type);
        part.terms = run->terms ? run->terms + whole * 4 : NULL;
        part.streams = false;
        run_tail(part, saved);
    }
}
