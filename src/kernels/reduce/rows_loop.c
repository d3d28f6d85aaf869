/* Folds each row to one total: global pooling of planar data. A row is folded down to one vector,
 * and as many such vectors as it has lanes are then folded across together, which takes three
 * operations a row. */
#include "common/fold.h"
#include "common/loops.h"
#include "common/prefetch.h"
#include "reduce/block.h"

enum { SHORT_ROWS = 4 };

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

/* The elements of a row that come before its last 1 to shape.lanes. */
INLINE int64_t whole_part(row_shape shape, int64_t width) {
    return (int64_t)((uint64_t)(width - 1) / (unsigned)shape.lanes) * shape.lanes;
}

INLINE vi load_tail(row_shape shape, const char *row, int64_t width) {
    const int lanes = shape.lanes;
    const vi identity = fold_identity(
        is_byte_integer(shape.type) && shape.totals == MAX_ANY ? MAX_S32 : shape.totals);
    const vi numbers = vi_lane_numbers() / (LANES / lanes);
    const int64_t whole = whole_part(shape, width);
    const int tail = (int)(width - whole);
    return SIMD_MASKED_TAILS || whole == 0
               ? vi_select(vi_lt(numbers, vi_splat(tail)), load(shape, row, whole, tail), identity)
               : vi_select(vi_lt(numbers, vi_splat(lanes - tail)), identity,
                           load(shape, row, width - lanes, lanes));
}

INLINE bool sums_row_of_bytes(row_shape shape) {
    return is_byte_integer(shape.type) && shape.totals == SUM_ANY;
}

INLINE vi fold_row(row_shape shape, const char *row, int64_t width, bool prefetches) {
    if (sums_row_of_bytes(shape)) {
        return sum_bytes(shape.type, row, width, prefetches);
    }
    const int lanes = shape.lanes;
    const int size = element_size(shape.type);
    const int64_t whole = whole_part(shape, width);
    vi folded = load_tail(shape, row, width);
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

/* Where finding the way through a row would take longer than folding it. */
INLINE bool are_short(row_shape shape, int64_t width) {
    const bool has_keys = element_size(shape.type) < 4 && shape.totals == MAX_ANY;
    return !sums_row_of_bytes(shape) && width <= (has_keys ? 5 : 24) * shape.lanes;
}

/* SHORT_ROWS rows go side by side. */
INLINE void fold_short_rows(row_shape shape, const reduce_block *job, const char *row,
                            vi folded[]) {
    const int vectors = SHORT_ROWS;
    vi totals[SHORT_ROWS];
    if (job->prefetches) {
        prefetch_ahead(row, (int)min64(vectors * job->row_step, PREFETCH_DISTANCE));
    }
    EACH_VECTOR(totals[i] = load_tail(shape, row + i * job->row_step, job->width))
    for (int64_t done = 0; done < whole_part(shape, job->width); done += shape.lanes) {
        EACH_VECTOR(totals[i] = combine(shape, totals[i],
                                        load(shape, row + i * job->row_step, done, shape.lanes)))
    }
    EACH_VECTOR(folded[i] = totals[i])
}

INLINE vi fold_zipped(row_shape shape, vi a, vi b) {
    vi zipped[2];
    vi_zip(4, a, b, zipped);
    return combine(shape, zipped[0], zipped[1]);
}

/* Folds each pair of neighbouring groups of 32-bit lanes of a, and then of b. */
INLINE vi fold_pairs(row_shape shape, vi a, vi b) {
#define EVEN_GROUP(i, group) ((i) + (i) / (group) * (group))
#define EVEN_PIECE(i) EVEN_GROUP(i, 4)
#define ODD_PIECE(i) (EVEN_GROUP(i, 4) + 4)
#define EVEN_DOUBLE(i) EVEN_GROUP(i, 2)
#define ODD_DOUBLE(i) (EVEN_GROUP(i, 2) + 2)
    return shape.lanes == LANES
               ? combine(shape, __builtin_shufflevector(a, b, EACH_32(EVEN_PIECE)),
                         __builtin_shufflevector(a, b, EACH_32(ODD_PIECE)))
               : combine(shape, __builtin_shufflevector(a, b, EACH_32(EVEN_DOUBLE)),
                         __builtin_shufflevector(a, b, EACH_32(ODD_DOUBLE)));
}

/* Lane i of the result is the total of rows[i]. Lanes of 32 bits first fold within their pieces. */
INLINE vi fold_across(row_shape shape, const vi rows[]) {
    int vectors = shape.lanes == LANES ? PIECES : shape.lanes;
    vi folded[LANES];
    EACH_VECTOR(folded[i] =
                    shape.lanes < LANES
                        ? rows[i]
                        : fold_zipped(shape, fold_zipped(shape, rows[4 * i], rows[4 * i + 2]),
                                      fold_zipped(shape, rows[4 * i + 1], rows[4 * i + 3])))
    UNROLLED
    for (vectors /= 2; vectors > 0; vectors /= 2) {
        EACH_VECTOR(folded[i] = fold_pairs(shape, folded[2 * i], folded[2 * i + 1]))
    }
    return folded[0];
}

INLINE void reduce(rb_type type, fold_kind totals, const reduce_block *given) {
    const row_shape shape = {type, totals, fold_lanes(totals)};
    const reduce_block job = *given;
    for (int64_t first = 0; first < job.rows; first += shape.lanes) {
        const int count = (int)min64(job.rows - first, shape.lanes);
        vi rows[LANES];
        int i = 0;
        for (; shape.lanes >= SHORT_ROWS && are_short(shape, job.width) && i + SHORT_ROWS <= count;
             i += SHORT_ROWS) {
            fold_short_rows(shape, &job, job.src + (first + i) * job.row_step, rows + i);
        }
        for (; i < count; i++) {
            rows[i] =
                fold_row(shape, job.src + (first + i) * job.row_step, job.width, job.prefetches);
        }
        for (; i < shape.lanes; i++) {
            rows[i] = vi_opaque(rows[0]);
        }
        const vi folded = fold_across(shape, rows);
        vi_store((char *)job.totals + first * traits_of(totals).size,
                 is_byte_integer(type) ? (vi)vi_to_f32(folded) : folded, SIMD_BYTES);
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
