/* Folds each row to one total: global pooling of planar data. A row is folded down to one vector,
 * and as many such vectors as it has lanes are then folded across together, which takes three
 * operations a row. */
#include "common/fold.h"
#include "common/loops.h"
#include "common/prefetch.h"
#include "reduce/block.h"

/* `type` is the source's. Bytes are folded as 32-bit integers, and all else as the totals are. */
typedef struct {
    rb_type type;
    fold_kind totals;
    int lanes;
} row_shape;

INLINE vi combine(row_shape shape, vi a, vi b) {
    if (is_byte_integer(shape.type)) {
        return shape.totals == SUM_ANY ? a + b : vi_max(a, b);
    }
    return fold_combine(shape.totals, a, b);
}

INLINE vi load(row_shape shape, const char *row, int64_t element, int count) {
    const char *from = row + element * element_size(shape.type);
    return is_byte_integer(shape.type)
               ? load_integers(shape.type, from, count)
               : fold_load(shape.totals, &(fold_spec){.type = shape.type}, from, count);
}

/* The next two fold `count` whole vectors of a narrow type in its own lanes, and only then widen.
 */
INLINE vi fold_narrow_keys(rb_type type, const char *row, int64_t count, bool prefetches) {
    const int size = element_size(type);
    vi keys[2] = {swap_keys(type, vi_load(row, SIMD_BYTES))};
    keys[1] = keys[0];
    for (int64_t done = count % 2; done < count; done += 2) {
        if (prefetches) {
            prefetch_ahead(row + done * SIMD_BYTES, 2 * SIMD_BYTES);
        }
        const int vectors = 2;
        EACH_VECTOR(keys[i] = vi_opaque(max_of_keys(
                        size, keys[i],
                        swap_keys(type, vi_load(row + (done + i) * SIMD_BYTES, SIMD_BYTES)))))
    }
    vi best = max_of_keys(size, keys[0], keys[1]);
    best = max_of_keys(size, best, (vi)((vu)best >> 16));
    best = vi_narrow(size == 1 ? max_of_keys(size, best, (vi)((vu)best >> 8)) : best);
    return swap_keys(type, size == 1 ? vi16_narrow((vi16)best) : best);
}

INLINE vi sum_bytes(rb_type type, const char *row, int64_t count, bool prefetches) {
    enum { FITTING = 128 }; /* vectors whose pairs of bytes a 16-bit lane can sum */
    vi total = vi_splat(type == RB_S8 ? (int32_t)count * 4 * INT8_MIN : 0);
    for (int64_t first = 0; first < count; first += FITTING) {
        vu16 sums = {0};
        for (int64_t done = first; done < min64(first + FITTING, count); done++) {
            if (prefetches) {
                prefetch_ahead(row + done * SIMD_BYTES, SIMD_BYTES);
            }
            const vu16 bytes = (vu16)vi_load(row + done * SIMD_BYTES, SIMD_BYTES) ^
                               (uint16_t)(type == RB_S8 ? 0x8080 : 0);
            sums += (vu16)vi_opaque((vi)((bytes & UINT8_MAX) + (bytes >> 8)));
        }
        total += (vi)(((vu)sums & UINT16_MAX) + ((vu)sums >> 16));
    }
    return total;
}

INLINE vi fold_row(row_shape shape, const char *row, int64_t width, bool prefetches) {
    const int lanes = shape.lanes;
    const int size = element_size(shape.type);
    const vi identity = fold_identity(
        is_byte_integer(shape.type) && shape.totals == MAX_ANY ? MAX_S32 : shape.totals);
    const vi numbers = vi_lane_numbers() / (LANES / lanes);
    const int tail = (int)((uint64_t)(width - 1) % (unsigned)lanes) + 1;
    const int64_t whole = width - tail;
    vi folded =
        SIMD_MASKED_TAILS || whole == 0
            ? vi_select(vi_lt(numbers, vi_splat(tail)), load(shape, row, whole, tail), identity)
            : vi_select(vi_lt(numbers, vi_splat(lanes - tail)), identity,
                        load(shape, row, width - lanes, lanes));
    int64_t done = 0;
    const int64_t narrow = (int64_t)((uint64_t)whole * (unsigned)size / SIMD_BYTES);
    if (size < 4 && (shape.totals == MAX_ANY || is_byte_integer(shape.type)) && narrow > 0) {
        const vi maxima = shape.totals == MAX_ANY
                              ? fold_narrow_keys(shape.type, row, narrow, prefetches)
                              : identity;
        folded = combine(shape, folded,
                         shape.totals == MAX_ANY ? load(shape, (const char *)&maxima, 0, lanes)
                                                 : sum_bytes(shape.type, row, narrow, prefetches));
        done = narrow * SIMD_BYTES / size;
    }
    for (; done + 4 * lanes <= whole; done += 4 * lanes) {
        if (prefetches) {
            prefetch_ahead(row + done * size, 4 * lanes * size);
        }
        const vi first =
            combine(shape, load(shape, row, done, lanes), load(shape, row, done + lanes, lanes));
        const vi second = combine(shape, load(shape, row, done + 2 * lanes, lanes),
                                  load(shape, row, done + 3 * lanes, lanes));
        folded = combine(shape, folded, combine(shape, first, second));
    }
    if (prefetches) {
        prefetch_ahead(row + done * size, 4 * lanes * size);
    }
    UNROLLED
    for (int i = 0; i < 3; i++) {
        if (done + i * lanes < whole) {
            folded = combine(shape, folded, load(shape, row, done + i * lanes, lanes));
        }
    }
    return folded;
}

/* Folds each pair of neighbouring lanes of a, and then of b. */
INLINE vi fold_pairs(row_shape shape, vi a, vi b) {
    if (shape.lanes == LANES) {
        return combine(shape, vi_evens(a, b), vi_odds(a, b));
    }
    const vi evens = vi_lane_numbers() + (vi_lane_numbers() & ~1);
    return combine(shape, vi_shuffle_pair(a, b, evens), vi_shuffle_pair(a, b, evens + 2));
}

INLINE void reduce(rb_type type, fold_kind totals, const reduce_block *given) {
    const row_shape shape = {type, totals, fold_lanes(totals)};
    const reduce_block job = *given;
    vi rows[LANES] = {0};
    for (int64_t first = 0; first < job.rows; first += shape.lanes) {
        const int count = (int)min64(job.rows - first, shape.lanes);
        for (int i = 0; i < count; i++) {
            rows[i] =
                fold_row(shape, job.src + (first + i) * job.row_step, job.width, job.prefetches);
        }
        vi folded[LANES / 2];
        UNROLLED
        for (int pairs = shape.lanes / 2; pairs > 0; pairs /= 2) {
            const vi *from = pairs == shape.lanes / 2 ? rows : folded;
            UNROLLED
            for (int i = 0; i < pairs; i++) {
                folded[i] = fold_pairs(shape, from[2 * i], from[2 * i + 1]);
            }
        }
        vi_store((char *)job.totals + first * traits_of(totals).size,
                 is_byte_integer(type) ? (vi)vi_to_f32(folded[0]) : folded[0], SIMD_BYTES);
    }
}

#define DEFINE_LOOP(TYPE)                                                                          \
    static void reduce_##TYPE(const reduce_block *job) {                                           \
        if ((TYPE) == RB_S32 && job->fold->kind == SUM_EXACT) {                                    \
            reduce(TYPE, SUM_EXACT, job);                                                          \
        } else if (traits_of(job->fold->kind).sums) {                                              \
            reduce(TYPE, SUM_ANY, job);                                                            \
        } else {                                                                                   \
            reduce(TYPE, (TYPE) == RB_S32 ? MAX_S32 : MAX_ANY, job);                               \
        }                                                                                          \
    }
EACH_TYPE(DEFINE_LOOP)

void PER_ISA(reduce_rows)(const reduce_block *job) {
#define LIST_LOOP(TYPE) [TYPE] = reduce_##TYPE,
    static void (*const loops[])(const reduce_block *) = {EACH_TYPE(LIST_LOOP)};
    loops[job->fold->type](job);
}
