/* Integer operations and shuffles, on random lanes mixed with the limits of each width. */
#include "conformance.h"
#include "simd/simd.h"

enum { ROUNDS = 500 };

static uint32_t next_random() {
    static uint64_t state;
    state = state * UINT64_C(6364136223846793005) + 1;
    return (uint32_t)(state >> 32);
}

static vi random_vector() {
    static const int32_t limits[] = {0, INT8_MAX, UINT8_MAX, INT16_MAX, UINT16_MAX, INT32_MAX};
    vi result = {};
    for (int lane = 0; lane < LANES; lane++) {
        const uint32_t limit = (uint32_t)limits[next_random() % COUNT_OF(limits)];
        const uint32_t near = limit + next_random() % 3 - 1;
        const uint32_t choice = next_random() % 3;
        result[lane] = (int32_t)(choice == 0 ? next_random() : choice == 1 ? near : ~near);
    }
    return result;
}

/* `expected` is an expression in the lane's number, i. */
#define CHECK_LANES(actual, count, expected)                                                       \
    for (int i = 0; i < (count); i++) {                                                            \
        require((actual)[i] == (expected), "lane %d of %s is not %s", i, #actual, #expected);      \
    }

#define CHECK_EXTREMES(type, count)                                                                \
    {                                                                                              \
        const type x = (type)a, y = (type)b;                                                       \
        CHECK_LANES(type##_max(x, y), count, x[i] < y[i] ? y[i] : x[i])                            \
        CHECK_LANES(type##_min(x, y), count, x[i] < y[i] ? x[i] : y[i])                            \
    }

static int sum_of_eight(vu8 bytes, int first) {
    int sum = 0;
    for (int i = first; i < first + 8; i++) {
        sum += bytes[i];
    }
    return sum;
}

static void check_arithmetic(vi a, vi b) {
    CHECK_EXTREMES(vi, LANES)
    CHECK_EXTREMES(vi16, LANES * 2)
    CHECK_EXTREMES(vi8, SIMD_BYTES)
    CHECK_EXTREMES(vu8, SIMD_BYTES)
    const vu16 x = (vu16)a, y = (vu16)b;
    CHECK_LANES(vu16_mul_high(x, y), LANES * 2, (uint32_t)x[i] * y[i] >> 16)
    CHECK_LANES(vu8_sum_eights((vu8)a), LANES, i % 2 ? 0 : sum_of_eight((vu8)a, 4 * i))
    CHECK_LANES(vi_select(vi_lt(a, b), a, ~b), LANES, a[i] < b[i] ? a[i] : ~b[i])
    CHECK_LANES(vi_select(vu_lt((vu)a, (vu)b), a, ~b), LANES,
                ((vu)a)[i] < ((vu)b)[i] ? a[i] : ~b[i])
    CHECK_LANES(vi_select(vi_eq(a, b), a, ~b), LANES, a[i] == b[i] ? a[i] : ~b[i])
    CHECK_LANES((vu)vf_load_bf16(&a, LANES), LANES, (uint32_t)x[i] << 16)
#if SIMD_MASKED_TAILS
    const vi8 chosen = (vi8)b < 0;
    vu8 stored = (vu8)~a;
    vi_store_chosen(&stored, a, (vi)chosen);
    CHECK_LANES(stored, SIMD_BYTES, ((vu8)(chosen[i] ? a : ~a))[i])
#endif
    CHECK_LANES(vi_to_f32(a), LANES, (float)a[i])
    CHECK_LANES(vi_to_f64(a), DOUBLE_LANES, (double)a[i])
}

static void check_shuffles(vi a, vi b) {
    const vi lanes = (vi)((vu)b >> 8) & (LANES - 1);
    const vi of_both = (vi)((vu)a >> 4) & (2 * LANES - 1);
    const vu8 bytes = (vu8)b & (SIMD_BYTES - 1);
    const vu8 bytes_of_both = (vu8)a & (2 * SIMD_BYTES - 1);
    const vi16 words = (vi16)b & (4 * LANES - 1);
    const int half = LANES / 2;
    CHECK_LANES(vi_opaque(a), LANES, a[i])
    CHECK_LANES(vi_lane_numbers(), LANES, i)
    CHECK_LANES(vi_shuffle(a, lanes), LANES, a[lanes[i]])
    CHECK_LANES(vi_shuffle_wrapping(a, b), LANES, a[(uint32_t)b[i] % LANES])
    CHECK_LANES(vu8_shuffle((vu8)a, bytes), SIMD_BYTES, ((vu8)a)[bytes[i]])
#if SIMD_TWO_PIECES
    const vu8 within = (bytes & 15) | (vu8)(bytes > 27) << 7;
    CHECK_LANES(vu8_shuffle_pieces((vu8)a, within), SIMD_BYTES,
                bytes[i] > 27 ? 0 : ((vu8)a)[i / PIECE_BYTES * PIECE_BYTES + within[i]])
#endif
    CHECK_LANES(vi_shuffle_pair(a, b, of_both), LANES,
                (of_both[i] < LANES ? a : b)[of_both[i] % LANES])
    CHECK_LANES(vi16_shuffle_pair((vi16)a, (vi16)b, words), 2 * LANES,
                ((vi16)(words[i] < 2 * LANES ? a : b))[words[i] % (2 * LANES)])
    CHECK_LANES(vu8_shuffle_pair((vu8)a, (vu8)b, bytes_of_both), SIMD_BYTES,
                ((vu8)(bytes_of_both[i] < SIMD_BYTES ? a : b))[bytes_of_both[i] % SIMD_BYTES])
    CHECK_LANES(vi_multiply_evens(a, b), half, (int64_t)a[2 * i] * b[2 * i])
    CHECK_LANES(vi_evens(a, b), LANES, i < half ? a[2 * i] : b[2 * (i - half)])
    CHECK_LANES(vi_odds(a, b), LANES, i < half ? a[2 * i + 1] : b[2 * (i - half) + 1])
}

#define CHECK_ZIP(type, size)                                                                      \
    {                                                                                              \
        vi zipped[2];                                                                              \
        const int lanes = PIECE_BYTES / (size);                                                    \
        vi_zip(size, a, b, zipped);                                                                \
        for (int half = 0; half < 2; half++) {                                                     \
            CHECK_LANES((type)zipped[half], lanes * PIECES,                                        \
                        ((type)(i % 2 ? b : a))[i - i % lanes + (half * lanes + i % lanes) / 2])   \
        }                                                                                          \
    }

static void check_rearranging(vi a, vi b) {
    CHECK_LANES((vi8)vi8_odds(a, b), SIMD_BYTES,
                ((vi8)(2 * i < SIMD_BYTES ? a : b))[2 * i % SIMD_BYTES + 1])
    CHECK_LANES((vi16)vi16_evens(a, b), 2 * LANES, ((vi16)(i < LANES ? a : b))[i % LANES * 2])
    CHECK_LANES((vi16)vi16_odds(a, b), 2 * LANES, ((vi16)(i < LANES ? a : b))[i % LANES * 2 + 1])
    CHECK_LANES(vi_join_halves(a, b), LANES, (i < LANES / 2 ? a : b)[i % (LANES / 2)])
    CHECK_ZIP(vi8, 1)
    CHECK_ZIP(vi16, 2)
    CHECK_ZIP(vi, 4)
}

static void check_tables(vu8 from) {
    uint8_t table[256];
    for (int i = 0; i < 256; i++) {
        table[i] = (uint8_t)next_random();
    }
    CHECK_LANES(vu8_look_up(table, from), SIMD_BYTES, table[from[i]])
    const char *pieces[PIECES];
    for (int i = 0; i < PIECES; i++) {
        pieces[i] = (const char *)table + from[i] / 2;
    }
    CHECK_LANES((vu8)vi_load_pieces(pieces), SIMD_BYTES,
                (uint8_t)pieces[i / PIECE_BYTES][i % PIECE_BYTES])
#if SIMD_TWO_PIECES
    for (int size = 4; size <= PIECE_BYTES; size *= 2) {
        CHECK_LANES((vu8)vi_load_two(pieces[0], pieces[1], size), 2 * size,
                    (uint8_t)pieces[i / size][i % size])
    }
#endif
}

static int32_t saturated(int32_t value, int32_t low, int32_t high) {
    return value < low ? low : value > high ? high : value;
}

static void check_narrowing(const vi v[4]) {
    CHECK_LANES((vu16)vi_narrow(v[0]), LANES, (uint16_t)v[0][i])
    CHECK_LANES((vu8)vi16_narrow((vi16)v[0]), LANES * 2, (uint8_t)((vi16)v[0])[i])
#if SIMD_TWO_PIECES
#define WORD(i) ((vi16)v[(i) / (2 * LANES)])[(i) % (2 * LANES)]
    CHECK_LANES((vi8)vi16_pack(true, (vi16)v[0], (vi16)v[1]), SIMD_BYTES,
                saturated(WORD(i), INT8_MIN, INT8_MAX))
    CHECK_LANES((vu8)vi16_pack(false, (vi16)v[0], (vi16)v[1]), SIMD_BYTES,
                saturated(WORD(i), 0, UINT8_MAX))
#endif
    CHECK_LANES((vi8)vi_pack_s8(v[0], v[1], v[2], v[3]), SIMD_BYTES,
                saturated(v[i / LANES][i % LANES], INT8_MIN, INT8_MAX))
    CHECK_LANES((vu8)vi_pack_u8(v[0], v[1], v[2], v[3]), SIMD_BYTES,
                saturated(v[i / LANES][i % LANES], 0, UINT8_MAX))
}

void check_integers() {
    for (int round = 0; round < ROUNDS; round++) {
        vi vectors[4];
        for (int i = 0; i < 4; i++) {
            vectors[i] = random_vector();
        }
        check_arithmetic(vectors[0], vectors[1]);
        check_shuffles(vectors[0], vectors[1]);
        check_rearranging(vectors[0], vectors[1]);
        check_tables((vu8)vectors[2]);
        check_narrowing(vectors);
    }
}
