/* Adds exact products into sums, a box at a time. */
#include "common/loops.h"
#include "map/boxes.h"
#include "simd/simd.h"

typedef uint64_t vu64 [[gnu::vector_size(SIMD_BYTES)]];

typedef struct {
    vu64 wrapped;
    vi64 high;
} partial_sums;

/* Half a vector, in the even lanes. */
INLINE vi load_spaced(const int32_t *from) {
#define DOUBLED(i) ((i) / 2)
    const vi narrow = vi_load(from, SIMD_BYTES / 2);
    return __builtin_shufflevector(narrow, narrow, EACH_32(DOUBLED));
}

INLINE vi64 first_lanes(int64_t count) {
    return (vi64)(vi_lane_numbers() < 2 * (int32_t)min64(count, DOUBLE_LANES));
}

INLINE void add_products(partial_sums *to, const int32_t *a, const int32_t *b, vi64 wanted) {
    const vi64 products = vi_multiply_evens(load_spaced(a), load_spaced(b)) & wanted;
    to->wrapped += (vu64)products;
    to->high += products >> 32;
}

INLINE void add_row(uint64_t *wrapped, int64_t *high, const int32_t *a, const int32_t *b,
                    int64_t width) {
    partial_sums sums = {};
    int64_t done = 0;
    for (; done + DOUBLE_LANES < width; done += DOUBLE_LANES) {
        add_products(&sums, a + done, b + done, first_lanes(DOUBLE_LANES));
    }
    add_products(&sums, a + done, b + done, first_lanes(width - done));
    UNROLLED
    for (int apart = 2; apart < LANES; apart *= 2) {
        sums.wrapped += (vu64)vi_shuffle((vi)sums.wrapped, vi_lane_numbers() ^ apart);
        sums.high += (vi64)vi_shuffle((vi)sums.high, vi_lane_numbers() ^ apart);
    }
    *wrapped += sums.wrapped[0];
    *high += sums.high[0];
}

INLINE void add_columns(uint64_t *wrapped, int64_t *high, const int32_t *a, const int32_t *b,
                        int64_t width, int64_t height) {
    for (int64_t done = 0; done < width; done += DOUBLE_LANES) {
        partial_sums sums = {(vu64)vi_load(wrapped + done, SIMD_BYTES),
                             (vi64)vi_load(high + done, SIMD_BYTES)};
        const vi64 wanted = first_lanes(width - done);
        for (int64_t at = done; at < height * width; at += width) {
            add_products(&sums, a + at, b + at, wanted);
        }
        vi_store(wrapped + done, (vi)sums.wrapped, SIMD_BYTES);
        vi_store(high + done, (vi)sums.high, SIMD_BYTES);
    }
}

void PER_ISA(map_sum_products)(const map_products *job) {
    box_walk walk;
    boxes_start(&walk, &job->adding);
    for (box next; next_box(&walk, &next);) {
        uint64_t *wrapped = (uint64_t *)job->adding.tensor + next.offset;
        int64_t *high = job->highs + next.offset;
        const int32_t *a = (const int32_t *)job->adding.tile + next.tile_offset;
        const int32_t *b = job->factors + next.tile_offset;
        if (job->adding.route->dims[0].stride != 0) {
            add_columns(wrapped, high, a, b, next.width, next.height);
            continue;
        }
        for (int64_t row = 0; row < next.height; row++) {
            add_row(wrapped + row, high + row, a + row * next.width, b + row * next.width,
                    next.width);
        }
    }
}
