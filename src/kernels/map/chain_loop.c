/* Runs any program on any types. A block of vectors stays in registers while the steps are
 * interpreted, so a switch is paid once a block, and the code grows with the number of types plus
 * the number of steps, not with their product. */
#include "common/loops.h"
#include "map/block.h"
#include "map/functions.h"

#define REAL vf
#include "map/combine.h"

INLINE void read_input(const map_run *run, int input, int vectors, int count, vf x[]) {
    map_cursor *from = &run->cursors[input];
    if (from->kind == CURSOR_PATTERN) {
        read_pattern(from, vectors, x);
        return;
    }
    if (from->kind == CURSOR_STAIRS) {
        read_stairs(from, vectors, x);
        return;
    }
    switch (from->type) {
#define READ(TYPE)                                                                                 \
    case TYPE:                                                                                     \
        read_linear(TYPE, from, vectors, count, run->program->prefetches, x);                      \
        break;
        EACH_TYPE(READ)
    default:
        __builtin_unreachable();
    }
    const map_scaling *scaling = &run->program->scalings[input];
    if (is_scaled(scaling)) {
        EACH_VECTOR(x[i] = apply_scaling(scaling, x[i]))
    }
}

static __attribute__((noinline)) void apply_costly(const map_step *step, int vectors, vf v[]) {
    switch (step->alg) {
#define APPLY_ROLLED(ALG)                                                                          \
    case ALG:                                                                                      \
        for (int i = 0; i < vectors; i++) {                                                        \
            v[i] = apply_function(ALG, step, v[i]);                                                \
        }                                                                                          \
        break;
        EACH_COSTLY_FUNCTION(APPLY_ROLLED)
    default:
        __builtin_unreachable();
    }
}

INLINE void copy_block(int vectors, vf to[], const vf from[]){EACH_VECTOR(to[i] = from[i])}

INLINE void apply_step(const map_step *step, int vectors, vf v[]) {
    switch (step->alg) {
#define APPLY(ALG)                                                                                 \
    case ALG:                                                                                      \
        UNROLLED                                                                                   \
        for (int i = 0; i < vectors; i++) {                                                        \
            v[i] = apply_function(ALG, step, v[i]);                                                \
        }                                                                                          \
        break;
        EACH_CHEAP_FUNCTION(APPLY)
    default: {
        vf in_memory[SIMD_UNROLL]; /* taking v's address would keep it out of registers */
        copy_block(vectors, in_memory, v);
        apply_costly(step, vectors, in_memory);
        copy_block(vectors, v, in_memory);
    }
    }
}

INLINE void write_output(rb_type type, const map_run *run, int64_t done, int vectors, int count,
                         const vf v[]) {
    vi finished[SIMD_UNROLL];
    EACH_VECTOR(finished[i] = finish_floats(type, &run->program->output, v[i]))
    write_block(type, run->output + done * element_size(type), finished, vectors, count,
                run->streams);
}

INLINE void write_terms(const map_run *run, int64_t done, int vectors, const vf v[],
                        const vf held[]) {
    vi terms[SIMD_UNROLL];
    EACH_VECTOR(terms[i] = (vi)combine(STEP_TIMES_UNLESS_POSITIVE, v[i], held[i], NULL))
    if (run->program->has_integer_terms) {
        EACH_VECTOR(terms[i] = vf_to_s32((vf)terms[i]))
    }
    put_vectors(run->terms + done * 4, terms, vectors, false);
}

INLINE void run_block(const map_run *run, int64_t done, int vectors, int count, vf held[]) {
    const map_program *program = run->program;
    vf v[SIMD_UNROLL] = {0};
    for (const map_step *step = program->steps; step < program->steps + program->step_count;
         step++) {
        if (step->input == NO_INPUT) {
            apply_step(step, vectors, v);
        } else {
            vf x[SIMD_UNROLL];
            read_input(run, step->input, vectors, count, x);
            if (step->alg == STEP_PRELU_GRADIENT && run->terms) {
                write_terms(run, done, vectors, v, held);
            }
            combine_block(step->alg, vectors, v, x, held);
        }
    }
    switch (program->output.type) {
#define WRITE(TYPE)                                                                                \
    case TYPE:                                                                                     \
        write_output(TYPE, run, done, vectors, count, v);                                          \
        break;
        EACH_TYPE(WRITE)
    default:
        __builtin_unreachable();
    }
}

static __attribute__((noinline)) void run_tail(const map_run *run, int64_t done, vf held[]) {
    for (; done < run->count; done += LANES) {
        run_block(run, done, 1, (int)min64(run->count - done, LANES), held);
    }
}

void PER_ISA(map_chain)(const map_run *run) {
    vf held[SIMD_UNROLL];
    int64_t done = 0;
    for (; done + BLOCK_LANES <= run->count; done += BLOCK_LANES) {
        run_block(run, done, SIMD_UNROLL, LANES, held);
    }
    run_tail(run, done, held);
}

void PER_ISA(map_convert)(const map_conversion *job) {
    for (int64_t i = 0; i < job->count; i += LANES) {
        const vf stored = load_floats(job->type, job->from + i * element_size(job->type), LANES);
        vf_store(job->to + i, apply_scaling(job->scaling, stored), LANES);
    }
}
