/* Gathers and scatters by boxes. */
#include "common/loops.h"
#include "map/block.h"
#include "map/boxes.h"

/* One side of a copy. Steps are in bytes. */
typedef struct {
    char *start;
    int64_t column_step;
    int64_t row_step;
} side;

INLINE void copy_piece(char *to, const char *from, int bytes) {
    if (bytes == SIMD_BYTES) {
        vi_store(to, vi_load(from, SIMD_BYTES), SIMD_BYTES);
    } else {
        __builtin_memcpy(to, from, (unsigned)bytes);
    }
}

/* Pieces of a constant size, the last of which may overlap the one before. */
INLINE void copy_rows_by(int piece, side to, side from, int64_t bytes, int64_t height) {
    const int64_t last = bytes - piece;
    for (; height > 0; height--, to.start += to.row_step, from.start += from.row_step) {
        if (last > 0) {
            copy_piece(to.start, from.start, piece);
            for (int64_t done = piece; piece == SIMD_BYTES && done < last; done += piece) {
                copy_piece(to.start + done, from.start + done, piece);
            }
        }
        copy_piece(to.start + last, from.start + last, piece);
    }
}

INLINE void copy_rows(side to, side from, int64_t bytes, int64_t height) {
#define TRY_PIECE(piece)                                                                           \
    if ((piece) <= SIMD_BYTES && bytes >= (piece)) {                                               \
        copy_rows_by(piece, to, from, bytes, height);                                              \
        return;                                                                                    \
    }
    TRY_PIECE(64) TRY_PIECE(32) TRY_PIECE(16) TRY_PIECE(8) TRY_PIECE(4) TRY_PIECE(2) TRY_PIECE(1)
}

/* Overshoots each row, which the next then mends. */
INLINE void repeat_elements(int size, side to, side from, int64_t width, int64_t height) {
    for (; height > 0; height--, to.start += to.row_step, from.start += from.row_step) {
        const vi repeated = repeat_element(size, from.start);
        for (int64_t done = 0; done < width * size; done += SIMD_BYTES) {
            vi_store(to.start + done, repeated, SIMD_BYTES);
        }
    }
}

INLINE side turned(side of) {
    return (side){of.start, of.row_step, of.column_step};
}

INLINE void copy_elements(int size, side to, side from, int64_t width, int64_t height) {
    if (width < 8 && height > width) {
        const int64_t columns = width;
        to = turned(to);
        from = turned(from);
        width = height;
        height = columns;
    }
    for (; height > 0; height--, to.start += to.row_step, from.start += from.row_step) {
        _Pragma("GCC unroll 4") for (int64_t i = 0; i < width; i++) {
            copy_piece(to.start + i * to.column_step, from.start + i * from.column_step, size);
        }
    }
}

INLINE void copy_box(int size, side to, side from, int64_t width, int64_t height) {
    if (to.column_step == size && from.column_step == size) {
        copy_rows(to, from, width * size, height);
    } else if (from.column_step == 0) {
        repeat_elements(size, to, from, width, height);
    } else {
        copy_elements(size, to, from, width, height);
    }
}

/* Shrinks a box to a corner of it that lies inside the tensor. The rest is padding, for which any
 * value will do, or is left to the next corner: the rows below this one. */
INLINE box corner_inside(const map_route *route, box whole) {
    const int64_t room = route->span - 1 - whole.offset;
    const int64_t across = route->dims[0].stride;
    const int64_t down = route->dims[1].stride;
    const int64_t spare = room - (whole.width - 1) * across;
    if (spare >= (whole.height - 1) * down) {
        return whole;
    }
    if (room < 0) {
        whole.width = 0;
    } else if (spare < 0) {
        whole.width = room / across + 1;
        whole.height = min64(whole.height, down == 0 ? INT64_MAX : room % across / down + 1);
    } else {
        whole.height = spare / down + 1;
    }
    return whole;
}

INLINE void move(int size, const map_transfer *job) {
    const map_route *route = job->route;
    const bool gathers = job->kind == TRANSFER_GATHER;
    side tensor = {nullptr, route->dims[0].stride * size, route->dims[1].stride * size};
    side tile = {nullptr, size, route->dims[0].size * size};
    box_walk walk;
    boxes_start(&walk, job);
    for (box rest; next_box(&walk, &rest);) {
        while (rest.height > 0) {
            const box part = corner_inside(route, rest);
            if (part.width == 0) {
                break;
            }
            tensor.start = job->tensor + part.offset * size;
            tile.start = job->tile + part.tile_offset * size;
            copy_box(size, gathers ? tile : tensor, gathers ? tensor : tile, part.width,
                     part.height);
            rest.offset += part.height * route->dims[1].stride;
            rest.tile_offset += part.height * route->dims[0].size;
            rest.height -= part.height;
        }
    }
}

void PER_ISA(map_move)(const map_transfer *job) {
    if (job->route->element_size == 1) {
        move(1, job);
    } else if (job->route->element_size == 2) {
        move(2, job);
    } else {
        move(4, job);
    }
}
