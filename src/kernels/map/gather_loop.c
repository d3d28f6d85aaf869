/* The routes that move whole slices. Gathers round the range out to those, and read whole vectors
 * or pieces, of which they may need only a part. */
#include "common/loops.h"
#include "common/prefetch.h"
#include "map/boxes.h"

/* What is read, with a copy of its end from which a load may overshoot. */
typedef struct {
    const char *start;
    int64_t edge; /* where the copy begins */
    const char *copy;
} source;

/* Without `checks`, the offset is before the edge. */
INLINE const char *address_in(source from, bool checks, int64_t offset) {
    return !checks || USUALLY(offset < from.edge)
               ? from.start + offset
               : from.copy + min64(offset - from.edge, SIMD_BYTES);
}

INLINE source source_of(const char *start, int64_t bytes, vi copy[2]) {
    const int64_t edge = max64(bytes - SIMD_BYTES, 0);
    copy[0] = copy[1] = vi_load(start + edge, (int)(bytes - edge));
    return (source){start, edge, (const char *)copy};
}

INLINE vi shuffle_by(int grain, vi value, vi from) {
    if (grain == 1) {
        return (vi)vu8_shuffle((vu8)value, (vu8)from);
    }
    return grain == 2 ? (vi)vi16_shuffle_pair((vi16)value, (vi16)value, (vi16)from)
                      : vi_shuffle(value, from);
}

/* A route's cells, in bytes. */
typedef struct {
    const route_window *first;
    const route_window *end;
    int64_t tensor_step;
    int64_t tile_step;
    int64_t ahead; /* to prefetch, or 0 */
} cell_layout;

INLINE cell_layout cells_of(const map_route *route) {
    const int64_t bytes = route->cell * route->element_size;
    const int64_t step = bytes * route->dims[route->depth].stride;
    return (cell_layout){
        route->windows, route->windows + route->window_count, step, bytes * route->slice,
        route->prefetches ? round_up(PREFETCH_DISTANCE, max64(SHUFFLED_CELLS * step, 1)) : 0};
}

INLINE void shuffle_cells(int grain, bool checks, cell_layout cells, source from, int64_t offset,
                          char *to) {
    const int vectors = SHUFFLED_CELLS;
    const route_window *window = cells.first;
    do {
        vi made[SHUFFLED_CELLS] = {};
        do {
            const vi lanes = vi_load(window->from, SIMD_BYTES);
            const vi keep = vi_load(window->keep, SIMD_BYTES);
            const int64_t at = offset + window->tensor_offset;
            vi read[SHUFFLED_CELLS];
            EACH_VECTOR(
                read[i] = vi_load(address_in(from, checks, at + i * cells.tensor_step), SIMD_BYTES))
            if (checks && cells.ahead) {
                EACH_VECTOR(prefetch_line((uintptr_t)from.start +
                                          (uintptr_t)(at + i * cells.tensor_step + cells.ahead)))
            }
            EACH_VECTOR(made[i] |= shuffle_by(grain, read[i], lanes) & keep)
        } while (!window++->is_last);
        char *const place = to + window[-1].cell_offset;
        EACH_VECTOR(vi_store(place + i * cells.tile_step, made[i], SIMD_BYTES))
    } while (window < cells.end);
}

/* Most cells need neither a look at the edge nor a prefetch, and have a loop without them. */
INLINE void shuffle_slices(int grain, const map_route *route, cell_layout cells, source from,
                           int64_t offset, char *to, int64_t bytes) {
    const int64_t plain =
        cells.ahead ? 0 : from.edge - route->reach - (SHUFFLED_CELLS - 1) * cells.tensor_step;
    for (const char *end = to + bytes; to < end; to += SHUFFLED_CELLS * cells.tile_step) {
        if (offset < plain) {
            shuffle_cells(grain, false, cells, from, offset, to);
        } else {
            shuffle_cells(grain, true, cells, from, offset, to);
        }
        offset += SHUFFLED_CELLS * cells.tensor_step;
    }
}

INLINE void read_pieces(int size, bool checks, source from, int64_t offset, const uint32_t rows[],
                        vi columns[]) {
    const int vectors = PIECE_BYTES / size;
    UNROLLED
    for (int i = 0; i < vectors; i++) {
        const char *pieces[PIECES];
        UNROLLED
        for (int piece = 0; piece < PIECES; piece++) {
            pieces[piece] = address_in(from, checks, offset + rows[piece * vectors + i]);
        }
        columns[i] = vi_load_pieces(pieces);
    }
}

/* Reads a piece from each of a vector's worth of rows, and returns the columns. No row is beyond
 * `reach`. */
INLINE void read_columns(int size, source from, int64_t offset, const uint32_t rows[],
                         int64_t reach, vi columns[]) {
    const int vectors = PIECE_BYTES / size;
    if (offset + reach < from.edge) {
        read_pieces(size, false, from, offset, rows, columns);
    } else {
        read_pieces(size, true, from, offset, rows, columns);
    }
    UNROLLED
    for (int round = 1; round < vectors; round *= 2) {
        vi zipped[PIECE_BYTES];
        UNROLLED
        for (int i = 0; i < vectors / 2; i++) {
            vi_zip(size, columns[i], columns[i + vectors / 2], zipped + 2 * i);
        }
        EACH_VECTOR(columns[i] = zipped[i])
    }
}

INLINE void transpose_slices(int size, const map_route *route, source from, int64_t offset,
                             int64_t slices, char *to) {
    const int vectors = PIECE_BYTES / size;
    const int64_t slice = route->slice;
    const int64_t last = max64(slice - SIMD_BYTES / size, 0);
    for (int64_t next = 0; next < slice; next += SIMD_BYTES / size) {
        const int64_t row = min64(next, last);
        const uint32_t *rows = route->slice_offsets + row;
        const int64_t reach = route->reaches[next * size / SIMD_BYTES];
        for (int64_t done = 0; done < slices; done += vectors) {
            if (route->prefetches && done * size % CACHE_LINE == 0) {
                for (int i = 0; i < SIMD_BYTES / size; i++) {
                    prefetch_line_far((uintptr_t)from.start +
                                      (uintptr_t)(offset + (slices + done) * size + rows[i]));
                }
            }
            vi columns[PIECE_BYTES];
            read_columns(size, from, offset + done * size, rows, reach, columns);
            char *place = to + (done * slice + row) * size;
            const int64_t left = slices - done;
            EACH_VECTOR(
                if (i < left) { vi_store(place + i * slice * size, columns[i], SIMD_BYTES); })
        }
    }
}

/* The other way: the rows are the slices of the tile. */
INLINE void transpose_to_tensor(int size, const map_route *route, source from, int64_t offset,
                                int64_t slices, char *to) {
    const int vectors = PIECE_BYTES / size;
    const int64_t slice = route->slice;
    uint32_t rows[SIMD_BYTES];
    for (int i = 0; i < SIMD_BYTES / size; i++) {
        rows[i] = (uint32_t)(i * slice * size);
    }
    for (int64_t column = 0; column < slice; column += vectors) {
        const uint32_t *places = route->slice_offsets + column;
        for (int64_t done = 0; done < slices * size; done += SIMD_BYTES) {
            vi columns[PIECE_BYTES];
            read_columns(size, from, offset + done * slice + column * size, rows,
                         rows[SIMD_BYTES / size - 1], columns);
            const int bytes = (int)min64(slices * size - done, SIMD_BYTES);
            for (int i = 0; i < min64(slice - column, vectors); i++) {
                vi_store(to + places[i] + done, columns[i], bytes);
            }
        }
    }
}

#if SIMD_MASKED_TAILS
/* Of the lanes that a window takes from the tile, those from `low` up to `high`, in bytes. */
INLINE vi lanes_between(int grain, vi lanes, int64_t low, int64_t high) {
    const int8_t first = (int8_t)(min64(max64(low, 0), SIMD_BYTES) / grain);
    const int8_t end = (int8_t)(min64(max64(high, 0), SIMD_BYTES) / grain);
#define BETWEEN(T) (vi)(((T)lanes >= first) & ((T)lanes < end))
    return grain == 1 ? BETWEEN(vi8) : grain == 2 ? BETWEEN(vi16) : BETWEEN(vi);
}

/* Stores the bytes [low, high) of slices that start at `from`. */
INLINE void scatter_slices(int grain, cell_layout cells, char *to, const char *from, int64_t low,
                           int64_t high) {
    const int64_t step = cells.tile_step;
    for (; high > 0; low -= step, high -= step, from += step, to += cells.tensor_step) {
        for (const route_window *window = cells.first; window < cells.end; window++) {
            const vi lanes = vi_load(window->from, SIMD_BYTES);
            vi keep = vi_load(window->keep, SIMD_BYTES);
            if (SELDOM(low > 0 || high < step)) {
                keep &= lanes_between(grain, lanes, low - window->cell_offset,
                                      high - window->cell_offset);
            }
            vi_store_chosen(
                to + window->tensor_offset,
                shuffle_by(grain, vi_load(from + window->cell_offset, SIMD_BYTES), lanes), keep);
        }
    }
}
#else
#define scatter_slices(...)
#endif

INLINE void move_slices(route_kind kind, int grain, const map_transfer *job) {
    const map_route *route = job->route;
    const int size = route->element_size;
    const bool gathers =
        kind == ROUTE_SHUFFLES || (kind == ROUTE_TRANSPOSE && job->kind == TRANSFER_GATHER);
    vi end[2];
    const source from = source_of(gathers ? job->tensor : job->tile,
                                  (gathers ? route->span : job->count) * size, end);
    const cell_layout cells = kind == ROUTE_TRANSPOSE ? (cell_layout){} : cells_of(route);
    const int64_t early = job->begin % route->slice;
    char *tile = job->tile - early * size;
    odometer at;
    odometer_start(&at, route, route->depth, job->begin / route->slice);
    for (int64_t left = divide_up(early + job->count, route->slice); left > 0;) {
        const int64_t slices = min64(odometer_stretch(&at), left);
        const int64_t offset = odometer_offset(&at) * size;
        const int64_t bytes = slices * route->slice * size;
        if (kind == ROUTE_SHUFFLES) {
            shuffle_slices(grain, route, cells, from, offset, tile, bytes);
        } else if (gathers) {
            transpose_slices(grain, route, from, offset, slices, tile);
        } else if (kind == ROUTE_TRANSPOSE) {
            transpose_to_tensor(grain, route, from, tile - job->tile, slices, job->tensor + offset);
        } else {
            scatter_slices(grain, cells, job->tensor + offset, tile, job->tile - tile,
                           min64(bytes, job->tile + job->count * size - tile));
        }
        odometer_advance(&at, slices);
        tile += bytes;
        left -= slices;
    }
}

#define EACH_GRAIN(X, KIND) X(KIND, 1) X(KIND, 2) X(KIND, 4)
#define EACH_MOVE(X)                                                                               \
    EACH_GRAIN(X, ROUTE_SHUFFLES) EACH_GRAIN(X, ROUTE_TRANSPOSE) EACH_GRAIN(X, ROUTE_MASKED_STORES)

#define DEFINE_MOVE(KIND, GRAIN)                                                                   \
    [[gnu::noinline]] static void move_##KIND##_##GRAIN(const map_transfer *job) {                 \
        if ((KIND) == ROUTE_TRANSPOSE || SIMD_SHUFFLES) {                                          \
            move_slices(KIND, GRAIN, job);                                                         \
        }                                                                                          \
    }
EACH_MOVE(DEFINE_MOVE)

static void move_by_route(const map_transfer *job) {
    const map_route *route = job->route;
    /* Rounding a short range out would be most of the work. */
    const bool is_short = job->count < 2 * route->slice * route->cell;
    switch (is_short ? ROUTE_BOXES : route->kind * 8 + (unsigned)route->grain) {
#define CALL_MOVE(KIND, GRAIN)                                                                     \
    case (KIND) * 8 + (GRAIN):                                                                     \
        move_##KIND##_##GRAIN(job);                                                                \
        break;
        EACH_MOVE(CALL_MOVE)
    default:
        PER_ISA(map_move)(job);
    }
}

void PER_ISA(map_transfer)(const map_transfer *job) {
    const map_route *route = job->route;
    if (route->kind != ROUTE_TRANSPOSE || job->kind == TRANSFER_GATHER) {
        move_by_route(job);
        return;
    }
    /* A transpose stores whole slices, so the parts of one at either end go by boxes. */
    map_transfer part = *job;
    for (const int64_t end = job->begin + job->count; part.begin < end; part.begin += part.count) {
        const int64_t rest = route->slice - part.begin % route->slice;
        const int64_t left = end - part.begin;
        part.count = rest < route->slice || left < rest ? min64(rest, left) : left - left % rest;
        part.tile = job->tile + (part.begin - job->begin) * route->element_size;
        move_by_route(&part);
    }
}
