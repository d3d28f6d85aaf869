/* Loops with the type and the algorithm constant; fused.h says which. */
#include "common/loops.h"
#include "map/block.h"
#include "map/functions.h"
#include "map/fused.h"
#include "map/lanes.h"
#include "map/terms.h"

/* A copy of all that the loop needs, which the compiler can keep in registers across stores. */
typedef struct {
    map_cursor first;
    map_cursor held;
    map_cursor second;
    map_step step;
    output_format output;
    float first_scale;
    float first_zero_point;
    float second_scale;
    float second_bias;
    bool streams;
    bool prefetches;
    bool stores_terms;
    char *terms;
} fused_state;

INLINE vi pack_fused(rb_type type, const output_format *format, const vi finished[]) {
    return clamp_bytes(type, format, pack_own(type, finished));
}

INLINE void store_block(rb_type type, const output_format *format, bool streams, char *to,
                        int vectors, int count, const vf v[]) {
    vi finished[BLOCK_VECTORS] = {};
    if (is_byte_integer(type)) {
        EACH_VECTOR(finished[i] = vf_to_s32(v[i]))
        if (format->zero_point != 0) {
            EACH_VECTOR(finished[i] += format->zero_point)
        }
    } else {
        finish_block(type, format, vectors, v, finished);
    }
    if (vectors == 1) {
        vi_store(to, pack_fused(type, format, finished), count * element_size(type));
        return;
    }
    const int group = 4 / element_size(type);
    vi stored[BLOCK_VECTORS];
    vectors /= group;
    EACH_VECTOR(stored[i] = pack_fused(type, format, finished + group * i))
    put_vectors(to, stored, vectors, streams);
}

INLINE void give_terms(rb_type type, fused_state *state, int vectors, int count, const vf dy[],
                       const vf x[]) {
    if (is_byte_integer(type) || !state->stores_terms) {
        write_terms(state->terms, is_byte_integer(type), vectors, dy, x);
        state->terms += vectors * SIMD_BYTES;
        return;
    }
    vf terms[SIMD_UNROLL];
    EACH_VECTOR(terms[i] = combine(STEP_TIMES_UNLESS_POSITIVE, dy[i], x[i], x[i]))
    /* A line that is stored partly in each way is very slow. */
    const bool fills_lines = vectors * count * element_size(type) % CACHE_LINE == 0 &&
                             (uintptr_t)state->terms % CACHE_LINE == 0;
    store_block(type, &(output_format){}, state->streams && fills_lines, state->terms, vectors,
                count, terms);
    state->terms += vectors * count * element_size(type);
}

INLINE void combine_second(rb_type type, int alg, const fused_state *state, int vectors,
                           const vf b[], const vf held[], vf v[]) {
    if (is_byte_integer(type) && alg == RB_ADD) {
        EACH_VECTOR(v[i] = vf_fma(v[i], vf_splat(state->first_scale), b[i]))
    } else {
        EACH_VECTOR(v[i] = combine(alg, v[i], b[i], held[i]))
    }
}

/* `kind` is the second input's, and a constant. */
INLINE void take_second(rb_type type, int alg, cursor_kind kind, fused_state *state, int block,
                        int count, const vf held[], vf v[]) {
    const int vectors = (int)min64(block, SIMD_UNROLL);
    UNROLLED
    for (int first = 0; first < block; first += vectors) {
        vf b[SIMD_UNROLL];
        if (kind == CURSOR_PATTERN) {
            read_pattern(&state->second, vectors, b);
        } else if (kind == CURSOR_STAIRS) {
            read_stairs(&state->second, vectors, b);
        } else {
            read_linear(type, &state->second, vectors, count, state->prefetches, b);
        }
        if (kind == CURSOR_LINEAR && is_byte_integer(type) && !uses_held(alg)) {
            EACH_VECTOR(
                b[i] = vf_fma(b[i], vf_splat(state->second_scale), vf_splat(state->second_bias)))
        }
        combine_second(type, alg, state, vectors, b, held + first, v + first);
    }
}

INLINE void combine_block(rb_type type, int alg, fused_state *state, int vectors, int count,
                          vf v[]) {
    vf held[BLOCK_VECTORS] = {};
    if (uses_held(alg)) {
        read_linear(type, &state->held, vectors, count, state->prefetches, held);
        if (state->terms) {
            give_terms(type, state, vectors, count, v, held);
        }
    } else if (is_byte_integer(type) && alg != RB_ADD) {
        if (state->first_zero_point != 0) {
            EACH_VECTOR(v[i] -= state->first_zero_point)
        }
        if (alg == STEP_PRELU) {
            EACH_VECTOR(v[i] *= state->first_scale)
        }
    }
    vf b[BLOCK_VECTORS];
    if (state->second.kind == CURSOR_PATTERN) {
        take_second(type, alg, CURSOR_PATTERN, state, vectors, count, held, v);
    } else if (state->second.kind == CURSOR_LINEAR) {
        take_second(type, alg, CURSOR_LINEAR, state, vectors, count, held, v);
    } else if (vectors > SIMD_UNROLL && stays_on_stair(&state->second, vectors * LANES, b)) {
        EACH_VECTOR(b[i] = b[0])
        combine_second(type, alg, state, vectors, b, held, v);
    } else {
        take_second(type, alg, CURSOR_STAIRS, state, vectors, count, held, v);
    }
}

INLINE void compute_block(rb_type type, int alg, fused_state *state, int vectors, int count,
                          vf v[]) {
    read_linear(type, &state->first, vectors, count, state->prefetches, v);
    if (is_function(alg)) {
        apply_function(alg, &state->step, vectors, v);
    } else {
        combine_block(type, alg, state, vectors, count, v);
    }
}

INLINE void fuse_run(rb_type type, int alg, const map_run *run) {
    const map_program *program = run->program;
    const map_scaling *second = &program->scalings[1];
    fused_state state = {run->cursors[0],
                         run->cursors[uses_held(alg)],
                         run->cursors[!is_function(alg) + uses_held(alg)],
                         program->steps[1],
                         program->output,
                         program->scalings[0].scale,
                         (float)program->scalings[0].zero_point,
                         second->scale,
                         second->bias - (float)second->zero_point * second->scale,
                         run->streams,
                         program->prefetches,
                         program->stores_terms,
                         run->terms};
    if (!is_byte_integer(type)) {
        state.output.zero_point = 0;
    }
    char *to = run->output;
    int64_t left = run->count;
    /* The others have work enough to hide a block's tests, and need the registers. */
    const bool is_light = !uses_held(alg) && !is_transcendental(alg) && !is_f8(type);
    const int vectors = is_light ? BLOCK_VECTORS : SIMD_UNROLL;
    vf v[BLOCK_VECTORS];
    for (; left >= vectors * LANES;
         left -= vectors * LANES, to += vectors * LANES * element_size(type)) {
        compute_block(type, alg, &state, vectors, LANES, v);
        store_block(type, &state.output, state.streams, to, vectors, LANES, v);
    }
    for (; !SIMD_MASKED_TAILS && left >= LANES; left -= LANES, to += LANES * element_size(type)) {
        compute_block(type, alg, &state, 1, LANES, v);
        store_block(type, &state.output, state.streams, to, 1, LANES, v);
    }
    for (int64_t done = 0; done < left; done += LANES) {
        const int count = (int)min64(left - done, LANES);
        compute_block(type, alg, &state, 1, count, v);
        store_block(type, &state.output, state.streams, to + done * element_size(type), 1, count,
                    v);
    }
}

#define DEFINE_LOOP(TYPE, ALG)                                                                     \
    [[gnu::noinline]] static void fuse_##TYPE##_##ALG(const map_run *run) {                        \
        fuse_run(TYPE, ALG, run);                                                                  \
    }
EACH_FUSED(DEFINE_LOOP)

void PER_ISA(map_fused)(const map_run *run) {
    const map_program *program = run->program;
    switch (LOOP_KEY(program->output.type, program->steps[program->step_count - 1].alg)) {
#define CALL_LOOP(TYPE, ALG)                                                                       \
    case LOOP_KEY(TYPE, ALG):                                                                      \
        fuse_##TYPE##_##ALG(run);                                                                  \
        break;
        EACH_FUSED(CALL_LOOP)
    default:
        unreachable();
    }
}
