/* Adds a tile of terms into sums, a box at a time: down its columns if the sums are dense along its
 * rows, and else along those rows. */
#include "common/loops.h"
#include "map/boxes.h"
#include "simd/simd.h"

enum { WIDE = 4 }; /* vectors at once, which hides an addition's latency */

INLINE vi plus(transfer_kind kind, vi a, vi b) {
    return kind == TRANSFER_ADD_F32 ? (vi)((vf)a + (vf)b) : (vi)((vu)a + (vu)b);
}

INLINE vi terms_at(const int32_t *from) {
    return vi_load(from, SIMD_BYTES);
}

INLINE void add_into(transfer_kind kind, int32_t *to, vi sum, int count) {
    vi_store(to, plus(kind, terms_at(to), sum), count * 4);
}

INLINE void sum_columns(transfer_kind kind, int vectors, const int32_t *from, int64_t width,
                        int64_t height, vi sums[]) {
    EACH_VECTOR(sums[i] = terms_at(from + i * LANES))
    for (from += width; height > 1; height--, from += width) {
        EACH_VECTOR(sums[i] = plus(kind, sums[i], terms_at(from + i * LANES)))
    }
}

INLINE void add_columns(transfer_kind kind, int32_t *to, const int32_t *from, int64_t width,
                        int64_t height) {
    const int vectors = WIDE;
    vi sums[WIDE];
    int64_t done = 0;
    for (; done + WIDE * LANES <= width; done += WIDE * LANES) {
        sum_columns(kind, WIDE, from + done, width, height, sums);
        EACH_VECTOR(add_into(kind, to + done + i * LANES, sums[i], LANES))
    }
    for (; done < width; done += LANES) {
        sum_columns(kind, 1, from + done, width, height, sums);
        add_into(kind, to + done, sums[0], (int)min64(width - done, LANES));
    }
}

/* Takes several narrow rows as one, as long as there are enough of them. */
INLINE void add_many_columns(transfer_kind kind, int32_t *to, const int32_t *from, int64_t width,
                             int64_t height) {
    if (width <= WIDE * LANES && width * height >= 2 * WIDE * LANES) {
        const int64_t joined = WIDE * LANES / width;
        const int64_t rest = height % joined;
        vi sums[WIDE + 1];
        sum_columns(kind, WIDE, from + rest * width, joined * width, height / joined, sums);
        sums[WIDE] = vi_splat(0);
        add_columns(kind, to, (const int32_t *)sums, width, joined);
        height = rest;
    }
    if (height > 0) {
        add_columns(kind, to, from, width, height);
    }
}

/* Lane i of the result is the sum of row i. `vectors` is a power of two. */
INLINE vi sum_rows(transfer_kind kind, int vectors, const int32_t *from, int64_t width) {
    const int64_t whole = (width - 1) / LANES * LANES;
    const vmask is_inside = vi_lt(vi_lane_numbers(), vi_splat((int32_t)(width - whole)));
    vi sums[LANES];
    EACH_VECTOR(sums[i] = vi_select(is_inside, terms_at(from + i * width + whole), vi_splat(0)))
    int64_t done = 0;
    for (vi more[WIDE]; vectors == 1 && whole - done >= WIDE * LANES;) {
        sum_columns(kind, WIDE, from, WIDE * LANES, whole / (WIDE * LANES), more);
        sums[0] = plus(kind, plus(kind, more[0], more[1]),
                       plus(kind, sums[0], plus(kind, more[2], more[3])));
        done = whole - whole % (WIDE * LANES);
    }
    for (; done < whole; done += LANES) {
        EACH_VECTOR(sums[i] = plus(kind, sums[i], terms_at(from + i * width + done)))
    }
    UNROLLED
    for (int lanes = LANES; lanes > 1; lanes /= 2) {
        const int partner = vectors > 1;
        vectors -= vectors / 2;
        EACH_VECTOR(sums[i] = plus(kind, vi_evens(sums[2 * i], sums[2 * i + partner]),
                                   vi_odds(sums[2 * i], sums[2 * i + partner])))
    }
    return sums[0];
}

INLINE void add_rows(transfer_kind kind, int32_t *to, const int32_t *from, int64_t width,
                     int64_t height) {
    int64_t row = 0;
    for (; row + LANES <= height; row += LANES) {
        add_into(kind, to + row, sum_rows(kind, LANES, from + row * width, width), LANES);
    }
    for (; row < height; row++) {
        const vi sum = plus(kind, sum_rows(kind, 1, from + row * width, width), (vi){to[row]});
        to[row] = sum[0];
    }
}

INLINE void add_boxes(transfer_kind kind, const map_transfer *job) {
    box_walk walk;
    boxes_start(&walk, job);
    for (box next; next_box(&walk, &next);) {
        int32_t *to = (int32_t *)job->tensor + next.offset;
        const int32_t *from = (const int32_t *)job->tile + next.tile_offset;
        if (job->route->dims[0].stride == 0) {
            add_rows(kind, to, from, next.width, next.height);
        } else {
            add_many_columns(kind, to, from, next.width, next.height);
        }
    }
}

void PER_ISA(map_sum)(const map_transfer *job) {
    if (job->kind == TRANSFER_ADD_F32) {
        add_boxes(TRANSFER_ADD_F32, job);
    } else {
        add_boxes(TRANSFER_ADD_S32, job);
    }
}
