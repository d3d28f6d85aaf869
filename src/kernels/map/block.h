/* Reading and writing a block of a run: SIMD_UNROLL whole vectors, or `count` lanes of one. */
#ifndef KERNELS_MAP_BLOCK_H
#define KERNELS_MAP_BLOCK_H

#include "common/prefetch.h"
#include "common/typed.h"
#include "map/run.h"

enum { BLOCK_LANES = SIMD_UNROLL * LANES };

INLINE void read_linear(rb_type type, map_cursor *from, int vectors, int count, bool prefetches,
                        vf x[]) {
    const int bytes = LANES * element_size(type);
    if (vectors > 1 && prefetches) {
        prefetch_ahead(from->data, vectors * bytes);
    }
    if (vectors == 1) {
        x[0] = load_floats(type, from->data, count);
    }
    UNROLLED
    for (int i = 0; i + 1 < vectors; i += 2) {
        load_float_pair(type, from->data + i * bytes, x + i);
    }
    from->data += vectors * count * element_size(type);
}

/* Moves a linear cursor or a pattern on, and returns where it was. */
INLINE const char *take_elements(map_cursor *from, int size, int count) {
    const char *data = from->data + from->phase * size;
    from->phase += count;
    from->phase -= from->phase >= from->period ? from->period : 0;
    return data;
}

INLINE void read_pattern(map_cursor *from, int vectors, vf x[]) {
    const char *values = take_elements(from, 4, vectors * LANES);
    EACH_VECTOR(x[i] = vf_load(values + i * SIMD_BYTES, LANES))
}

/* Many stairs to a block. Its vectors pick their lanes from one vector of values if that has them
 * all, and else each from the values that start at its first. */
INLINE void read_short_stairs(map_cursor *from, int vectors, vf x[]) {
    const float *values = (const float *)from->data;
    const int32_t *stair = from->stair_of + from->phase;
    if (from->period * (LANES - 1) >= vectors * LANES) {
        const vi all = vi_load(values, SIMD_BYTES);
        EACH_VECTOR(x[i] = (vf)vi_shuffle(all, vi_load(stair + i * LANES, SIMD_BYTES)))
    } else {
        EACH_VECTOR(x[i] =
                        (vf)vi_shuffle(vi_load(values + stair[i * LANES], SIMD_BYTES),
                                       vi_load(stair + i * LANES, SIMD_BYTES) - stair[i * LANES]))
    }
    const int32_t climbed = stair[vectors * LANES];
    from->data = (const char *)(values + climbed);
    from->phase += vectors * LANES - climbed * from->period;
}

INLINE void read_stairs(map_cursor *from, int vectors, vf x[]) {
    if (from->period < LONG_STAIR) {
        read_short_stairs(from, vectors, x);
        return;
    }
    int32_t values[2];
    __builtin_memcpy(values, from->data, sizeof values);
    const int64_t left = from->period - from->phase;
    from->phase += vectors * LANES;
    EACH_VECTOR(x[i] = (vf)vi_splat(values[0]))
    if (left <= vectors * LANES) {
        UNROLLED
        for (int i = 0; i < vectors; i++) {
            const vmask is_before = vi_lt(vi_lane_numbers() + i * LANES, vi_splat((int32_t)left));
            x[i] = vf_select(is_before, x[i], (vf)vi_splat(values[1]));
        }
        from->data += sizeof(float);
        from->phase -= from->period;
    }
}

INLINE void put_vectors(char *to, const vi stored[], int vectors, bool streams) {
    if (SIMD_STREAMS && streams) {
        EACH_VECTOR(vi_stream(to + i * SIMD_BYTES, stored[i], SIMD_BYTES))
    } else {
        EACH_VECTOR(vi_store(to + i * SIMD_BYTES, stored[i], SIMD_BYTES))
    }
}

INLINE void write_block(rb_type type, char *to, const vi finished[], int vectors, int count,
                        bool streams) {
    if (vectors == 1) {
        store_finished(type, to, finished[0], count);
        return;
    }
    const int group = 4 / element_size(type);
    vi stored[2 * SIMD_UNROLL];
    vectors /= group;
    EACH_VECTOR(stored[i] = pack_whole(type, finished + group * i))
    put_vectors(to, stored, vectors, streams);
}

#endif
