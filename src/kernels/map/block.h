/* Reading and writing a block of a run: some whole vectors, or `count` lanes of one. */
#ifndef KERNELS_MAP_BLOCK_H
#define KERNELS_MAP_BLOCK_H

#include "common/keys.h"
#include "common/prefetch.h"
#include "common/typed.h"
#include "map/run.h"

/* Compilers reorder plain loads, and lines that are asked for out of order come slower from L2. */
INLINE vi load_in_order(const char *from) {
    typedef vi unaligned [[gnu::aligned(1), gnu::may_alias]];
    return *(const volatile unaligned *)from;
}

INLINE void read_linear(rb_type type, map_cursor *from, int vectors, int count, bool prefetches,
                        vf x[]) {
    const int bytes = LANES * element_size(type);
    if (vectors > 1 && SELDOM(prefetches)) {
        prefetch_ahead(from->data, vectors * bytes);
    }
    if (vectors == 1) {
        x[0] = load_floats(type, from->data, count);
    } else if (type == RB_F32) {
        EACH_VECTOR(x[i] = (vf)load_in_order(from->data + i * bytes))
    } else {
        UNROLLED
        for (int i = 0; i < vectors; i += 2) {
            load_float_pair(type, from->data + i * bytes, x + i);
        }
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

/* Moves on, and gives the value, if one stair without a tread lasts beyond that many elements. */
INLINE bool stays_on_stair(map_cursor *from, int count, vf *value) {
    if (from->phase + count >= from->period || from->has_treads) {
        return false;
    }
    from->phase += count;
    *value = vf_splat(*(const float *)from->data);
    return true;
}

/* Many stairs to a block. The vectors pick their lanes from one vector of values. */
INLINE void read_short_stairs(map_cursor *from, int vectors, vi x[]) {
    const vi values = vi_load(from->data, SIMD_BYTES);
    const int32_t *stair = from->stair_of + from->phase;
    EACH_VECTOR(x[i] = vi_shuffle(values, vi_load(stair + i * LANES, SIMD_BYTES)))
    /* No load depends on the phase here, which would hold up the next block. */
    const int64_t climbed = from->stair_of[vectors * LANES];
    from->phase += vectors * LANES - climbed * from->period;
    const int64_t carry = from->phase >= from->period;
    from->phase -= from->period & -carry;
    from->data += (climbed + carry) * 4;
}

INLINE vi repeat_element(int size, const char *from) {
    uint32_t bits = 0;
    __builtin_memcpy(&bits, from, (unsigned)size);
    return splat_in(size, (int32_t)bits);
}

/* The values of the cursor's stair, from its phase on. */
INLINE void read_stair(int size, const map_cursor *from, int vectors, vi x[]) {
    enum { HALF = TREAD_BYTES / 2 };
    if (SELDOM(from->has_treads)) {
        const char *tread = from->data + (from->phase * size & (HALF - 1));
        EACH_VECTOR(x[i] = vi_load(tread + i * SIMD_BYTES % HALF, SIMD_BYTES))
    } else {
        EACH_VECTOR(x[i] = repeat_element(size, from->data))
    }
}

/* At most two stairs to a block. */
INLINE void read_long_stairs(int size, map_cursor *from, int vectors, vi x[]) {
    const int lanes = SIMD_BYTES / size;
    const int64_t left = from->period - from->phase;
    read_stair(size, from, vectors, x);
    if (USUALLY(left > vectors * lanes)) {
        from->phase += vectors * lanes;
        return;
    }
    vi next[BLOCK_VECTORS];
    from->data += from->has_treads ? TREAD_BYTES : size;
    read_stair(size, from, vectors, next);
    from->phase = vectors * lanes - left;
#define NUMBER(i) (i)
    /* The last lane of the first stair. A block has at most 256, so unsigned bytes can count them.
     */
    const vi last = splat_in(size, (int32_t)left - 1);
    UNROLLED
    for (int i = 0; i < vectors; i++) {
        if (size == 4) {
            x[i] = vi_select(vi_lt(last, vi_lane_numbers() + i * lanes), next[i], x[i]);
        } else {
            const vi is_after =
                size == 1 ? (vi)((vu8){EACH_8(NUMBER)} + (uint8_t)(i * lanes) > (vu8)last)
                          : (vi)((vi16){EACH_16(NUMBER)} + (int16_t)(i * lanes) > (vi16)last);
            x[i] ^= (x[i] ^ next[i]) & is_after;
        }
    }
}

INLINE void read_stored_stairs(int size, map_cursor *from, int vectors, vi x[]) {
    if (size < 4 || USUALLY(from->period >= HALF_BLOCK)) {
        read_long_stairs(size, from, vectors, x);
    } else if (vectors <= 2 || from->period * (LANES - 1) >= vectors * LANES) {
        read_short_stairs(from, vectors, x);
    } else {
        UNROLLED
        for (int i = 0; i < vectors; i += 2) {
            read_short_stairs(from, 2, x + i);
        }
    }
}

INLINE void read_stairs(map_cursor *from, int vectors, vf x[]) {
    vi bits[SIMD_UNROLL];
    read_stored_stairs(4, from, vectors, bits);
    EACH_VECTOR(x[i] = (vf)bits[i])
}

INLINE void put_vectors(char *to, const vi stored[], int vectors, bool streams) {
    if (SIMD_STREAMS && SELDOM(streams)) {
        EACH_VECTOR(vi_stream(to + i * SIMD_BYTES, stored[i], SIMD_BYTES))
    } else {
        EACH_VECTOR(vi_store(to + i * SIMD_BYTES, stored[i], SIMD_BYTES))
    }
}

/* Whether all are numbers under 2^30 in size. */
INLINE bool are_moderate(int vectors, const vf v[]) {
    vi largest = vi_splat(0);
    EACH_VECTOR(largest = vi_max(largest, (vi)vf_abs(v[i])))
    return !vmask_any(vi_lt((vi)vf_splat(0x1p30F) - 1, largest));
}

/* finish_floats, with its tests made once. Not for 8-bit integers. */
INLINE void finish_block(rb_type type, const output_format *format, int vectors, const vf v[],
                         vi finished[]) {
    if (type != RB_S32) {
        EACH_VECTOR(finished[i] = (vi)v[i])
        if (SELDOM(format->clamps)) {
            EACH_VECTOR(finished[i] = finish_floats(type, format, v[i]))
        }
        return;
    }
    const int32_t zero_point = format->zero_point;
    if (zero_point == 0) {
        EACH_VECTOR(finished[i] = vf_saturate_s32(v[i]))
    } else if (zero_point > -(1 << 30) && zero_point < 1 << 30 && are_moderate(vectors, v)) {
        EACH_VECTOR(finished[i] = vf_to_s32(v[i]) + zero_point)
    } else {
        EACH_VECTOR(finished[i] = to_shifted_s32(v[i], zero_point))
    }
    if (format->clamps) {
        const vi low = vi_splat((int32_t)format->low);
        const vi high = vi_splat((int32_t)format->high);
        EACH_VECTOR(finished[i] = vi_min(vi_max(finished[i], low), high))
    }
}

#endif
