/* Adds exact products into wide sums, a box at a time. A vector sums each product twice, modulo
 * 2^64 and by its high half alone, from which the exact sum follows. */
#include "common/loops.h"
#include "map/boxes.h"
#include "simd/simd.h"

typedef uint64_t vu64 __attribute__((vector_size(SIMD_BYTES)));

typedef struct {
    vu64 wrapped;
    vi64 high;
} partial_sums;

INLINE vi64 load_wide(const int32_t *from) {
    vi_half narrow;
    __builtin_memcpy(&narrow, from, sizeof narrow);
    return __builtin_convertvector(narrow, vi64);
}

INLINE partial_sums sum_vectors(const int32_t *a, const int32_t *b, int64_t count, int64_t step) {
    partial_sums sums = {0};
    for (int64_t at = 0; at < count * step; at += step) {
        const vi64 products = load_wide(a + at) * load_wide(b + at);
        sums.wrapped += (vu64)products;
        sums.high += products >> 32;
    }
    return sums;
}

INLINE wide_sum exact_sum(uint64_t wrapped, int64_t high) {
    return (wide_sum)high * ((int64_t)1 << 32) + (wrapped - ((uint64_t)high << 32));
}

INLINE wide_sum sum_row(const int32_t *a, const int32_t *b, int64_t width) {
    wide_sum sum = 0;
    int64_t done = 0;
    if (width >= 3 * DOUBLE_LANES) {
        const partial_sums lanes = sum_vectors(a, b, width / DOUBLE_LANES, DOUBLE_LANES);
        uint64_t wrapped = 0;
        int64_t high = 0;
        for (int i = 0; i < DOUBLE_LANES; i++) {
            wrapped += lanes.wrapped[i];
            high += lanes.high[i];
        }
        sum = exact_sum(wrapped, high);
        done = width - width % DOUBLE_LANES;
    }
    for (; done < width; done++) {
        sum += (int64_t)a[done] * b[done];
    }
    return sum;
}

INLINE void add_columns(wide_sum *to, const int32_t *a, const int32_t *b, int64_t width,
                        int64_t height) {
    for (int64_t done = 0; done < width && height > 2; done += DOUBLE_LANES) {
        const partial_sums lanes = sum_vectors(a + done, b + done, height, width);
        for (int i = 0; i < min64(width - done, DOUBLE_LANES); i++) {
            to[done + i] += exact_sum(lanes.wrapped[i], lanes.high[i]);
        }
    }
    for (int64_t row = 0; row < height && height <= 2; row++, a += width, b += width) {
        for (int64_t i = 0; i < width; i++) {
            to[i] += (int64_t)a[i] * b[i];
        }
    }
}

void PER_ISA(map_sum_products)(const map_products *job) {
    box_walk walk;
    boxes_start(&walk, &job->adding);
    for (box next; next_box(&walk, &next);) {
        wide_sum *to = (wide_sum *)job->adding.tensor + next.offset;
        const int32_t *a = (const int32_t *)job->adding.tile + next.tile_offset;
        const int32_t *b = job->factors + next.tile_offset;
        if (job->adding.route->dims[0].stride != 0) {
            add_columns(to, a, b, next.width, next.height);
            continue;
        }
        for (int64_t row = 0; row < next.height; row++) {
            to[row] += sum_row(a + row * next.width, b + row * next.width, next.width);
        }
    }
}
