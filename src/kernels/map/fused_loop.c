/* Loops with the type, the algorithm and the kind of input all constant; fused.h says which. */
#include "common/loops.h"
#include "map/block.h"
#include "map/fused.h"
#include "map/terms.h"

/* A copy of all that the loop needs, which the compiler can keep in registers across stores. */
typedef struct {
    map_cursor first;
    map_cursor second;
    output_format output;
    float first_scale;
    int32_t first_zero_point;
    map_scaling second_scaling;
    bool streams;
    bool prefetches;
    map_cursor held;
    char *terms;
} fused_state;

INLINE void fuse_integers(int alg, cursor_kind kind, const fused_state *state, int vectors, vf a[],
                          vf b[], vi finished[]) {
    const map_scaling *scaling = &state->second_scaling;
    if (kind == CURSOR_LINEAR) {
        const float bias = scaling->bias - (float)scaling->zero_point * scaling->scale;
        EACH_VECTOR(b[i] = vf_fma(b[i], vf_splat(scaling->scale), vf_splat(bias)))
    }
    if (alg == RB_MUL && state->first_zero_point != 0) {
        EACH_VECTOR(a[i] -= (float)state->first_zero_point)
    }
    EACH_VECTOR(finished[i] = vf_to_s32(
                    alg == RB_ADD ? vf_fma(a[i], vf_splat(state->first_scale), b[i]) : a[i] * b[i]))
    if (state->output.zero_point != 0) {
        EACH_VECTOR(finished[i] += state->output.zero_point)
    }
}

/* Clamping after the pack takes a quarter of the instructions. */
INLINE vi pack_and_clamp(rb_type type, const output_format *format, const vi finished[4]) {
    const vi bytes = pack_bytes(type, finished);
    if (!format->clamps) {
        return bytes;
    }
    const vu8 low = vu8_splat((int)format->low);
    const vu8 high = vu8_splat((int)format->high);
    return type == RB_S8 ? (vi)vi8_min(vi8_max((vi8)bytes, (vi8)low), (vi8)high)
                         : (vi)vu8_min(vu8_max((vu8)bytes, low), high);
}

/* Results of bf16 operands alone, whose NaNs need no care. */
INLINE void write_own_bf16(char *to, const vi finished[], bool streams) {
    const int vectors = SIMD_UNROLL / 2;
    vi stored[SIMD_UNROLL / 2];
    EACH_VECTOR(stored[i] = vi16_odds(round_to_bf16((vf)finished[2 * i]),
                                      round_to_bf16((vf)finished[2 * i + 1])))
    put_vectors(to, stored, vectors, streams);
}

INLINE void read_held(rb_type type, fused_state *state, int vectors, int count, const vf a[],
                      vf held[]) {
    read_linear(type, &state->held, vectors, count, state->prefetches, held);
    if (state->terms) {
        write_terms(state->terms, is_byte_integer(type), vectors, a, held);
        state->terms += vectors * SIMD_BYTES;
    }
}

INLINE void fuse_block(rb_type type, int alg, cursor_kind kind, fused_state *state, char *to,
                       int vectors, int count) {
    vf a[SIMD_UNROLL];
    vf b[SIMD_UNROLL];
    vi finished[SIMD_UNROLL] = {0};
    if (kind == CURSOR_LINEAR) {
        read_linear(type, &state->second, vectors, count, state->prefetches, b);
    } else if (kind == CURSOR_PATTERN) {
        read_pattern(&state->second, vectors, b);
    } else {
        read_stairs(&state->second, vectors, b);
    }
    read_linear(type, &state->first, vectors, count, state->prefetches, a);
    vf held[SIMD_UNROLL] = {0};
    if (uses_held(alg)) {
        read_held(type, state, vectors, count, a, held);
    }
    if (!is_byte_integer(type)) {
        EACH_VECTOR(finished[i] = (vi)combine(alg, a[i], b[i], held[i]))
        if (state->output.clamps) {
            EACH_VECTOR(finished[i] = finish_floats(type, &state->output, (vf)finished[i]))
        }
        if (type == RB_BF16 && vectors > 1) {
            write_own_bf16(to, finished, state->streams);
        } else {
            write_block(type, to, finished, vectors, count, state->streams);
        }
        return;
    }
    if (uses_held(alg)) {
        EACH_VECTOR(finished[i] = vf_to_s32(combine(alg, a[i], b[i], held[i])))
    } else {
        fuse_integers(alg, kind, state, vectors, a, b, finished);
    }
    if (vectors == 1) {
        vi_store(to, pack_and_clamp(type, &state->output, finished), count);
    } else {
        UNROLLED
        for (int i = 0; i < vectors; i += 4) {
            put_vector(to + i * LANES, pack_and_clamp(type, &state->output, finished + i),
                       SIMD_BYTES, state->streams);
        }
    }
}

INLINE void fuse_run(rb_type type, int alg, cursor_kind kind, const map_run *run) {
    const map_program *program = run->program;
    fused_state state = {run->cursors[0],
                         run->cursors[1 + uses_held(alg)],
                         program->output,
                         program->scalings[0].scale,
                         (int32_t)program->scalings[0].zero_point,
                         program->scalings[1],
                         run->streams,
                         program->prefetches,
                         run->cursors[1],
                         run->terms};
    char *to = run->output;
    int64_t left = run->count;
    for (; left >= BLOCK_LANES; left -= BLOCK_LANES, to += BLOCK_LANES * element_size(type)) {
        fuse_block(type, alg, kind, &state, to, SIMD_UNROLL, LANES);
    }
    for (int64_t done = 0; done < left; done += LANES) {
        fuse_block(type, alg, kind, &state, to + done * element_size(type), 1,
                   (int)min64(left - done, LANES));
    }
}

#define DEFINE_LOOP(TYPE, ALG)                                                                     \
    static __attribute__((noinline)) void fuse_##TYPE##_##ALG(const map_run *run) {                \
        if (run->cursors[1 + uses_held(ALG)].kind == CURSOR_LINEAR) {                              \
            fuse_run(TYPE, ALG, CURSOR_LINEAR, run);                                               \
        } else if (run->cursors[1 + uses_held(ALG)].kind == CURSOR_PATTERN) {                      \
            fuse_run(TYPE, ALG, CURSOR_PATTERN, run);                                              \
        } else {                                                                                   \
            fuse_run(TYPE, ALG, CURSOR_STAIRS, run);                                               \
        }                                                                                          \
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
        __builtin_unreachable();
    }
}
