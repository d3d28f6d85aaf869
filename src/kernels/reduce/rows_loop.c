/* Folds each row to one total: global pooling of planar data. A row is folded down to one vector,
 * and LANES such vectors are then folded across together, which takes three operations a row. */
#include "common/fold.h"
#include "common/loops.h"
#include "common/prefetch.h"
#include "reduce/block.h"

/* Bytes are folded as integers, and all else as f32. */
INLINE vi combine(rb_type type, bool sums, vi a, vi b) {
    if (is_byte_integer(type)) {
        return sums ? a + b : vi_max(a, b);
    }
    return fold_combine(general_fold(sums, false), a, b);
}

INLINE vi load(rb_type type, const char *row, int64_t element, int count) {
    const char *from = row + element * element_size(type);
    return is_byte_integer(type) ? load_integers(type, from, count)
                                 : (vi)load_floats(type, from, count);
}

INLINE vi fold_row(rb_type type, bool sums, const char *row, int64_t width, bool prefetches) {
    const vi identity =
        fold_identity(is_byte_integer(type) && !sums ? MAX_S32 : general_fold(sums, false));
    const int tail = (int)((uint64_t)(width - 1) % LANES) + 1;
    const int64_t whole = width - tail;
    vi folded = SIMD_MASKED_TAILS || whole == 0
                    ? vi_select(vi_lt(vi_lane_numbers(), vi_splat(tail)),
                                load(type, row, whole, tail), identity)
                    : vi_select(vi_lt(vi_lane_numbers(), vi_splat(LANES - tail)), identity,
                                load(type, row, width - LANES, LANES));
    int64_t done = 0;
    for (; done + 4 * LANES <= whole; done += 4 * LANES) {
        if (prefetches) {
            prefetch_ahead(row + done * element_size(type), 4 * LANES * element_size(type));
        }
        const vi first =
            combine(type, sums, load(type, row, done, LANES), load(type, row, done + LANES, LANES));
        const vi second = combine(type, sums, load(type, row, done + 2 * LANES, LANES),
                                  load(type, row, done + 3 * LANES, LANES));
        folded = combine(type, sums, folded, combine(type, sums, first, second));
    }
    if (prefetches) {
        prefetch_ahead(row + done * element_size(type), 4 * LANES * element_size(type));
    }
    UNROLLED
    for (int i = 0; i < 3; i++) {
        if (done + i * LANES < whole) {
            folded = combine(type, sums, folded, load(type, row, done + i * LANES, LANES));
        }
    }
    return folded;
}

INLINE void reduce(rb_type type, bool sums, const reduce_block *given) {
    const reduce_block job = *given;
    vi rows[LANES] = {0};
    for (int64_t first = 0; first < job.rows; first += LANES) {
        const int count = (int)min64(job.rows - first, LANES);
        for (int i = 0; i < count; i++) {
            rows[i] = fold_row(type, sums, job.src + (first + i) * job.row_step, job.width,
                               job.prefetches);
        }
        vi folded[LANES / 2];
        UNROLLED
        for (int pairs = LANES / 2; pairs > 0; pairs /= 2) {
            const vi *from = pairs == LANES / 2 ? rows : folded;
            UNROLLED
            for (int i = 0; i < pairs; i++) {
                folded[i] = combine(type, sums, vi_evens(from[2 * i], from[2 * i + 1]),
                                    vi_odds(from[2 * i], from[2 * i + 1]));
            }
        }
        vf_store((float *)job.totals + first,
                 is_byte_integer(type) ? vi_to_f32(folded[0]) : (vf)folded[0], LANES);
    }
}

void PER_ISA(reduce_rows)(const reduce_block *job) {
    const bool sums = traits_of(job->fold->kind).sums;
    switch (job->fold->type) {
#define REDUCE(TYPE)                                                                               \
    case TYPE:                                                                                     \
        if (sums) {                                                                                \
            reduce(TYPE, true, job);                                                               \
        } else {                                                                                   \
            reduce(TYPE, false, job);                                                              \
        }                                                                                          \
        break;
        EACH_TYPE(REDUCE)
    default:
        __builtin_unreachable();
    }
}
