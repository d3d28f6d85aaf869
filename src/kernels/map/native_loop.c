/* Loops on stored values; native.h says which. */
#include "common/loops.h"
#include "map/block.h"
#include "map/lanes.h"
#include "map/native.h"

/* A copy of all that the loop needs, which the compiler can keep in registers across stores. */
typedef struct {
    vi codes[2];
    key_range numbers;
    const uint8_t *table;
    map_cursor cursors[3];
    bool clamps;
    bool streams;
    bool prefetches;
} native_state;

INLINE bool is_keyed(rb_type type) {
    return type == RB_F16 || type == RB_F8_E5M2;
}

INLINE int inputs_of(int alg) {
    if (uses_held(alg)) {
        return 3;
    }
    return alg == STEP_LOAD || alg == RB_ABS || alg == STEP_LOOK_UP ? 1 : 2;
}

INLINE vi compare(rb_type type, int alg, const native_state *state, vi v, vi x) {
    if (type == RB_F32) {
        const vmask holds = alg == RB_LT   ? vf_lt((vf)v, (vf)x)
                            : alg == RB_LE ? vf_le((vf)v, (vf)x)
                                           : vf_eq((vf)v, (vf)x);
        return vi_select(holds, state->codes[1], state->codes[0]);
    }
    if (is_keyed(type)) {
        return keys_compare(type, alg, state->numbers, lanes_key(type, v), lanes_key(type, x),
                            state->codes);
    }
    const vi truth = alg == RB_LT   ? IN_LANES(type, v, <, x)
                     : alg == RB_LE ? IN_LANES(type, v, <=, x)
                                    : IN_LANES(type, v, ==, x);
    return lanes_select(truth, state->codes[1], state->codes[0]);
}

/* A key, if the type has them. */
INLINE vi extreme(rb_type type, int alg, const native_state *state, vi v, vi x) {
    if (is_keyed(type)) {
        return keys_extreme(type, alg == RB_MAX, state->numbers, lanes_key(type, v),
                            lanes_key(type, x));
    }
    return alg == RB_MIN ? lanes_min(type, v, x) : lanes_max(type, v, x);
}

INLINE vi clamped(rb_type type, const native_state *state, bool is_key, vi v) {
    const vi *bounds = state->codes;
    if (is_key) {
        return keys_clamp(type, state->numbers, v, bounds[0], bounds[1]);
    }
    if (is_keyed(type)) {
        return lanes_key(
            type, keys_clamp(type, state->numbers, lanes_key(type, v), bounds[0], bounds[1]));
    }
    return type == RB_F32 ? (vi)vf_clamp((vf)v, (vf)bounds[0], (vf)bounds[1])
                          : lanes_clamp(type, v, bounds[0], bounds[1]);
}

/* test < limit ? v * x : v */
INLINE vi multiply_if_below(rb_type type, vi test, vi limit, vi v, vi x) {
    const vi product = lanes_multiply(type, v, x);
    return type == RB_S32 ? vi_select(vi_lt(test, limit), product, v)
                          : lanes_select(IN_LANES(type, test, <, limit), product, v);
}

INLINE vi compute(rb_type type, int alg, const native_state *state, vi v, vi x, vi held) {
    const vi zero = vi_splat(0);
    switch (alg) {
    case STEP_LOAD:
        return v;
    case RB_ABS:
        return lanes_abs(type, v);
    case RB_SELECT:
        return lanes_select(IN_LANES(type, held, ==, zero), x, v);
    case RB_MIN:
    case RB_MAX:
        return extreme(type, alg, state, v, x);
    case RB_ADD:
        return lanes_add(type, v, x);
    case RB_SUB:
        return lanes_subtract(type, v, x);
    case RB_MUL:
        return lanes_multiply(type, v, x);
    case RB_DIV:
        return lanes_divide_s32(v, x);
    case STEP_PRELU:
        return type == RB_U8 ? v : multiply_if_below(type, v, zero, v, x);
    case STEP_PRELU_GRADIENT:
        return multiply_if_below(type, held, splat_in(element_size(type), 1), v, x);
    case STEP_TIMES_UNLESS_POSITIVE:
        return lanes_multiply(type, v, lanes_min(type, x, zero));
    case STEP_AND:
        return v & x;
    case STEP_LOOK_UP:
        return (vi)vu8_look_up(state->table, (vu8)v);
    default:
        return compare(type, alg, state, v, x);
    }
}

/* Reads elements of `stored` bytes into lanes of `size`; only a condition's are narrower. */
INLINE void read_lanes(int stored, int size, map_cursor *from, bool prefetches, int vectors,
                       int count, vi x[]) {
    if (stored == size && SELDOM(from->kind == CURSOR_STAIRS)) {
        read_stored_stairs(size, from, vectors, x);
        return;
    }
    const char *data = take_elements(from, stored, vectors * count);
    if (vectors > 1 && SELDOM(prefetches)) {
        prefetch_ahead(data, vectors * count * stored);
    }
    EACH_VECTOR(x[i] = stored == size ? vi_load(data + i * SIMD_BYTES, count * size)
                       : size == 2    ? (vi)vi16_load_s8(data + i * count, count)
                                      : vi_load_s8(data + i * count, count))
}

INLINE void native_block(rb_type type, int alg, native_state *state, char *to, int vectors,
                         int count) {
    const int size = element_size(type);
    vi in[3][BLOCK_VECTORS] = {};
    UNROLLED
    for (int input = 0; input < inputs_of(alg); input++) {
        read_lanes(input == 2 && alg == RB_SELECT ? 1 : size, size, &state->cursors[input],
                   state->prefetches, vectors, count, in[input]);
    }
    vi v[BLOCK_VECTORS];
    EACH_VECTOR(v[i] = compute(type, alg, state, in[0][i], in[1][i], in[2][i]))
    const bool are_keys = is_keyed(type) && (alg == RB_MIN || alg == RB_MAX);
    if (!is_comparison(alg) && alg != STEP_AND && alg != STEP_LOOK_UP && SELDOM(state->clamps)) {
        EACH_VECTOR(v[i] = clamped(type, state, are_keys, v[i]))
    }
    if (are_keys) {
        EACH_VECTOR(v[i] = lanes_key(type, v[i]))
    }
    if (vectors == 1) {
        vi_store(to, v[0], count * size);
    } else {
        put_vectors(to, v, vectors, state->streams);
    }
}

INLINE void native_run(rb_type type, int alg, const map_run *run) {
    const map_native *native = run->native;
    native_state state = {.numbers = {splat_in(element_size(type), -native->largest - 1),
                                      splat_in(element_size(type), native->largest + 1)},
                          .clamps = native->clamps,
                          .streams = run->streams,
                          .prefetches = run->program->prefetches};
    UNROLLED
    for (int i = 0; i < inputs_of(alg); i++) {
        state.cursors[i] = run->cursors[native->inputs[i]];
    }
    UNROLLED
    for (int i = 0; i < 2; i++) {
        const vi code = splat_in(element_size(type), native->codes[i]);
        state.codes[i] = is_comparison(alg) || type == RB_F32 ? code : lanes_key(type, code);
    }
    alignas(SIMD_BYTES) uint8_t table[256];
    if (alg == STEP_LOOK_UP) {
        state.table = __builtin_memcpy(table, run->table, sizeof table);
    }
    const int lanes = SIMD_BYTES / element_size(type);
    const int vectors =
        (int)min64(alg == STEP_LOAD ? BLOCK_VECTORS : SIMD_UNROLL,
                   element_size(type) == 4 ? BLOCK_VECTORS : MAP_BLOCK / SIMD_BYTES);
    char *to = run->output;
    int64_t left = run->count;
    for (; left >= vectors * lanes; left -= vectors * lanes, to += vectors * SIMD_BYTES) {
        native_block(type, alg, &state, to, vectors, lanes);
    }
    for (; !SIMD_MASKED_TAILS && left >= lanes; left -= lanes, to += SIMD_BYTES) {
        native_block(type, alg, &state, to, 1, lanes);
    }
    for (; left > 0; left -= lanes, to += SIMD_BYTES) {
        native_block(type, alg, &state, to, 1, (int)min64(left, lanes));
    }
}

#define DEFINE_LOOP(TYPE, ALG)                                                                     \
    [[gnu::noinline]] static void native_##TYPE##_##ALG(const map_run *run) {                      \
        native_run(TYPE, ALG, run);                                                                \
    }
EACH_NATIVE(DEFINE_LOOP)

void PER_ISA(map_native)(const map_run *run) {
    switch (LOOP_KEY(run->native->type, run->native->alg)) {
#define CALL_LOOP(TYPE, ALG)                                                                       \
    case LOOP_KEY(TYPE, ALG):                                                                      \
        native_##TYPE##_##ALG(run);                                                                \
        break;
        EACH_NATIVE(CALL_LOOP)
    default:
        unreachable();
    }
}
