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

/* Folds `count` whole vectors of a narrow type in its own lanes, and only then widens. */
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

/* Signed bytes are summed as unsigned ones, each 128 too large. */
INLINE vi sum_vector(rb_type type, vi bytes) {
    return vu8_sum_eights((vu8)bytes ^ (uint8_t)(type == RB_S8 ? 0x80 : 0));
}

INLINE vi sum_bytes(rb_type type, const char *row, int64_t width, bool prefetches) {
    const vi8 numbers = (vi8)(vi_lane_numbers() * 0x04040404 + 0x03020100);
    const int tail = (int)((uint64_t)(width - 1) % SIMD_BYTES) + 1;
    const int64_t whole = width - tail;
    const vi last = SIMD_MASKED_TAILS || whole == 0
                        ? vi_load(row + whole, tail) & (vi)(numbers < (int8_t)tail)
                        : vi_load(row + width - SIMD_BYTES, SIMD_BYTES) &
                              (vi)(numbers >= (int8_t)(SIMD_BYTES - tail));
    const int32_t excess = type == RB_S8 ? (int32_t)(whole / LANES + 4) * 128 : 0;
    vi total = sum_vector(type, last) - excess;
    int64_t done = 0;
    for (; done + 4 * SIMD_BYTES <= whole; done += 4 * SIMD_BYTES) {
        if (prefetches) {
            prefetch_ahead(row + done, 4 * SIMD_BYTES);
        }
        const int vectors = 4;
        vi sums[4];
        EACH_VECTOR(sums[i] = sum_vector(type, vi_load(row + done + i * SIMD_BYTES, SIMD_BYTES)))
        total += vi_opaque(sums[0] + sums[1] + sums[2] + sums[3]);
    }
    if (prefetches) {
        prefetch_ahead(row + done, 4 * SIMD_BYTES);
    }
    for (; done < whole; done += SIMD_BYTES) {
        total += sum_vector(type, vi_load(row + done, SIMD_BYTES));
    }
    return total;
}

INLINE vi fold_row(row_shape shape, const char *row, int64_t width, bool prefetches) {
    if (is_byte_integer(shape.type) && shape.totals == SUM_ANY) {
        return sum_bytes(shape.type, row, width, prefetches);
    }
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
    if (size < 4 && shape.totals == MAX_ANY && narrow > 0) {
        const vi maxima = fold_narrow_keys(shape.type, row, narrow, prefetches);
        folded = combine(shape, folded, load(shape, (const char *)&maxima, 0, lanes));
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
    vi rows[LANES] = {};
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
