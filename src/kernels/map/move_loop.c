/* Moves elements between a tensor of any layout and a dense tile, a row of the view at a time. */
#include "common/loops.h"
#include "map/run.h"
#include "simd/simd.h"

INLINE void copy_bytes(char *to, const char *from, int64_t bytes, bool may_overshoot) {
    for (; bytes >= SIMD_BYTES; bytes -= SIMD_BYTES, to += SIMD_BYTES, from += SIMD_BYTES) {
        vi_store(to, vi_load(from, SIMD_BYTES), SIMD_BYTES);
    }
    if (bytes > 0 && may_overshoot) {
        vi_store(to, vi_load(from, (int)bytes), SIMD_BYTES);
    } else if (bytes > 0) {
        vi_store(to, vi_load(from, SIMD_BYTES), (int)bytes);
    }
}

INLINE void repeat_element(char *to, const char *from, int size, int64_t count) {
    uint32_t bits = 0;
    __builtin_memcpy(&bits, from, (unsigned)size);
    const vi repeated = size == 1   ? (vi)vu8_splat((int)bits)
                        : size == 2 ? (vi)vi16_splat((int)bits)
                                    : vi_splat((int32_t)bits);
    for (int64_t done = 0; done < count * size; done += SIMD_BYTES) {
        vi_store(to + done, repeated, SIMD_BYTES);
    }
}

INLINE float sum_lanes(vf value) {
    UNROLLED
    for (int lanes = LANES; lanes > 1; lanes /= 2) {
        value = (vf)vi_evens((vi)value, (vi)value) + (vf)vi_odds((vi)value, (vi)value);
    }
    return value[0];
}

INLINE void add_row(float *to, int64_t stride, const float *from, int64_t count) {
    vf sum = vf_splat(0);
    int64_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        if (stride == 0) {
            sum += vf_load(from + i, LANES);
        } else {
            vf_store(to + i, vf_load(to + i, LANES) + vf_load(from + i, LANES), LANES);
        }
    }
    const int left = (int)(count - i);
    if (stride == 0) {
        const vmask is_inside = vi_lt(vi_lane_numbers(), vi_splat(left));
        *to += sum_lanes(sum + vf_select(is_inside, vf_load(from + i, LANES), vf_splat(0)));
    } else if (left > 0) {
        vf_store(to + i, vf_load(to + i, left) + vf_load(from + i, LANES), left);
    }
}

/* Elements one at a time. Those outside a limited view are padding, which any value will do for. */
INLINE void move_elements(transfer_kind kind, int size, char *tensor, int64_t row_offset,
                          view_dim row, int64_t first, int64_t count, int64_t limit, char *tile) {
    _Pragma("GCC unroll 4") for (int64_t i = 0; i < count; i++) {
        const int64_t offset = row_offset + dim_offset(&row, first + i);
        char *element = tensor + (limit && offset >= limit ? 0 : offset) * size;
        if (kind == TRANSFER_GATHER) {
            __builtin_memcpy(tile + i * size, element, (unsigned)size);
        } else {
            __builtin_memcpy(element, tile + i * size, (unsigned)size);
        }
    }
}

INLINE void move_row(transfer_kind kind, int size, char *tensor, int64_t row_offset, view_dim row,
                     int64_t first, int64_t count, int64_t limit, char *tile) {
    const int64_t start = row_offset + first * row.stride;
    if (kind == TRANSFER_ADD) {
        add_row((float *)tensor + start, row.stride, (const float *)tile, count);
    } else if (row.table || (limit && start + (count - 1) * row.stride >= limit)) {
        move_elements(kind, size, tensor, row_offset, row, first, count, limit, tile);
    } else if (row.stride > 1) {
        row.table = NULL;
        move_elements(kind, size, tensor, row_offset, row, first, count, 0, tile);
    } else if (kind == TRANSFER_SCATTER) {
        copy_bytes(tensor + start * size, tile, count * size, false);
    } else if (row.stride == 1) {
        copy_bytes(tile, tensor + start * size, count * size, true);
    } else {
        repeat_element(tile, tensor + start * size, size, count);
    }
}

INLINE void move(transfer_kind kind, int size, const map_transfer *job) {
    const view *where = job->where;
    const view_dim row = where->dims[0];
    const view_dim rows = where->count > 1 ? where->dims[1] : (view_dim){1, 0, NULL};
    const int64_t limit = where->limit;
    char *const tensor = job->tensor;
    char *tile = job->tile;
    int64_t first = job->begin % row.size;
    int64_t index = job->begin / row.size % rows.size;
    for (int64_t done = 0, total = job->count; done < total; index = 0) {
        const int64_t plane = view_offset(where, job->begin + done - first - index * row.size);
        for (; index < rows.size && done < total; index++, first = 0) {
            const int64_t count = min64(row.size - first, total - done);
            move_row(kind, size, tensor, plane + dim_offset(&rows, index), row, first, count, limit,
                     tile + done * size);
            done += count;
        }
    }
}

INLINE void move_any_size(transfer_kind kind, const map_transfer *job) {
    if (job->element_size == 1) {
        move(kind, 1, job);
    } else if (job->element_size == 2) {
        move(kind, 2, job);
    } else {
        move(kind, 4, job);
    }
}

void PER_ISA(map_move)(const map_transfer *job) {
    if (job->kind == TRANSFER_GATHER) {
        move_any_size(TRANSFER_GATHER, job);
    } else if (job->kind == TRANSFER_SCATTER) {
        move_any_size(TRANSFER_SCATTER, job);
    } else {
        move(TRANSFER_ADD, 4, job);
    }
}
