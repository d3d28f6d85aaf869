/* Picks the route by which a view is moved: whichever a rough count of cycles makes cheapest. */
#include "map/map.h"

#include <math.h>
#include <string.h>

enum {
    STRETCH_CYCLES = 16,        /* to get from one box or stretch to the next */
    LARGEST_CELL = 1024,        /* bytes */
    MOST_WINDOWS = 64,          /* more would crowd the tile out of the cache */
    LARGEST_TRANSPOSE = 1 << 23 /* bytes of tile */
};

static int64_t even_run(const view_dim *dim) {
    int64_t run = dim->table ? 1 : dim->size;
    while (run < dim->size && dim->table[run] == run * dim->stride) {
        run++;
    }
    return run;
}

map_route route_by_boxes(const view *where, int element_size, int64_t span) {
    map_route route = {.element_size = element_size,
                       .span = span,
                       .count = where->count,
                       .tile = MAP_TILE_BYTES / element_size,
                       .slice = 1,
                       .overshoot = WIDEST_VECTOR};
    for (int d = 0; d <= where->count; d++) {
        route.dims[d] = d < where->count ? where->dims[d] : (view_dim){1, 0, nullptr};
        route.runs[d] = even_run(&route.dims[d]);
    }
    const double width = (double)route.runs[0];
    const double row = route.dims[0].stride > 1 ? .8 * width : 1.5 + width * element_size / 40;
    route.cycles = (row + (double)STRETCH_CYCLES / (double)route.runs[1]) / width;
    return route;
}

/* Whether the bytes of a cell move in groups of `grain`. */
static bool moves_in_groups(const int64_t offsets[], int bytes, int grain) {
    bool is_grouped = bytes % grain == 0;
    for (int i = 0; i < bytes; i++) {
        is_grouped &= offsets[i] == offsets[i - i % grain] + i % grain;
    }
    return is_grouped;
}

/* Covers the lowest offset that is still wanted, and whatever else it can. -1 marks those done. */
static route_window next_window(int64_t offsets[], int bytes, int grain, int vector_bytes) {
    route_window window = {.tensor_offset = INT64_MAX, .is_last = true};
    for (int i = 0; i < bytes; i += grain) {
        window.tensor_offset = min64(window.tensor_offset, offsets[i] < 0 ? INT64_MAX : offsets[i]);
    }
    for (int i = 0; i < bytes; i += grain) {
        const int64_t within = offsets[i] - window.tensor_offset;
        if (offsets[i] >= 0 && within < vector_bytes && within % grain == 0) {
            window.from[i] = (uint8_t)(within / grain);
            memset(window.keep + i, 0xff, (size_t)grain);
            offsets[i] = -1;
        }
        window.is_last &= offsets[i] < 0;
    }
    return window;
}

static bool cover_tensor(map_route *route, int64_t offsets[], int bytes, int vector_bytes,
                         route_window windows[]) {
    for (int start = (bytes - 1) / vector_bytes * vector_bytes; start >= 0;) {
        if (route->window_count == MOST_WINDOWS) {
            return false;
        }
        route_window *window = &windows[route->window_count++];
        *window = next_window(offsets + start, (int)min64(bytes - start, vector_bytes),
                              route->grain, vector_bytes);
        window->cell_offset = start;
        route->reach = max64(route->reach, window->tensor_offset);
        start -= window->is_last ? vector_bytes : 0;
    }
    return true;
}

/* Each window takes as many of the cell's next bytes as fall within one vector of the tensor. */
static bool cover_cell(map_route *route, const int64_t offsets[], int bytes, int vector_bytes,
                       route_window windows[]) {
    for (int i = 0; i < bytes;) {
        if (route->window_count == MOST_WINDOWS) {
            return false;
        }
        route_window *window = &windows[route->window_count++];
        *window = (route_window){.tensor_offset = offsets[i], .cell_offset = i};
        for (; i < bytes; i += route->grain) {
            const int64_t within = offsets[i] - window->tensor_offset;
            if (within < 0 || within >= vector_bytes || within % route->grain != 0) {
                break;
            }
            window->from[within] = (uint8_t)((i - window->cell_offset) / route->grain);
            memset(window->keep + within, 0xff, (size_t)route->grain);
        }
    }
    return true;
}

/* Fills in the route's grain and windows. False if there would be too many. */
static bool find_windows(map_route *route, const view *where, int vector_bytes,
                         route_window windows[]) {
    const int size = route->element_size;
    const int bytes = (int)(route->cell * route->slice) * size;
    int64_t offsets[LARGEST_CELL] = {};
    for (int i = 0; i < bytes; i++) {
        offsets[i] = i % size ? offsets[i - 1] + 1 : view_offset(where, i / size) * size;
    }
    for (route->grain = 4; !moves_in_groups(offsets, bytes, route->grain);) {
        route->grain /= 2;
    }
    route->window_count = 0;
    return route->kind == ROUTE_SHUFFLES
               ? cover_tensor(route, offsets, bytes, vector_bytes, windows)
               : cover_cell(route, offsets, bytes, vector_bytes, windows);
}

/* `route` has its kind, depth and slice. Its cell is as many slices as fit in `vectors`, or one. */
static void try_shuffles(kernel *k, const view *where, map_route route, int vectors,
                         map_route *best) {
    const int vector_bytes = k->loops->vector_bytes;
    const int64_t slice_bytes = route.slice * route.element_size;
    const int64_t run = route.runs[route.depth];
    route.cell = min64(max64(vectors * vector_bytes / slice_bytes, 1), run);
    route_window windows[MOST_WINDOWS];
    if (slice_bytes > LARGEST_CELL || !find_windows(&route, where, vector_bytes, windows)) {
        return;
    }
    const int64_t stores = divide_up(route.cell * slice_bytes, vector_bytes);
    const int64_t group = route.window_count * (route.grain == 1 ? 6 : 4) + stores * 5;
    const int64_t stretch = route.kind == ROUTE_SHUFFLES
                                ? divide_up(run, SHUFFLED_CELLS * route.cell) * group
                                : divide_up(run, route.cell) * (2 + 3 * route.window_count);
    route.cycles = (double)(STRETCH_CYCLES + stretch) / (double)(run * route.slice);
    const size_t bytes = sizeof *windows * (size_t)route.window_count;
    route_window *kept = route.cycles < .95 * best->cycles ? kernel_allocate(k, bytes) : nullptr;
    if (kept) {
        route.windows = memcpy(kept, windows, bytes);
        route.overshoot += SHUFFLED_CELLS * route.cell * slice_bytes;
        *best = route;
    }
}

/* A tile spans whole cache lines of the tensor, however large that makes it. */
static void try_transpose(kernel *k, const view *where, map_route route, bool gathers,
                          map_route *best) {
    const int size = route.element_size;
    const int64_t lanes = k->loops->vector_bytes / size;
    const int64_t run = route.runs[route.depth];
    const int64_t rows = round_up(route.slice, lanes);
    /* A scatter cannot round its range out, and has about half a tile at a time. */
    const int64_t given = gathers ? run : min64(run, divide_up(route.tile / 2, route.slice));
    const int64_t vectors = gathers
                                ? rows / lanes * round_up(run, 16 / size)
                                : 2 * divide_up(given, lanes) * round_up(route.slice, 16 / size);
    route.cycles = (double)(STRETCH_CYCLES + 3 * vectors) / (double)(given * route.slice);
    const int64_t slices = run * size <= 4 * CACHE_LINE ? run : 2 * CACHE_LINE / size;
    route.tile = round_up(route.tile, slices * route.slice);
    while (route.tile * size > LARGEST_TRANSPOSE && route.tile / route.slice * size > 16) {
        route.tile = divide_up(route.tile / route.slice, 2) * route.slice;
    }
    const bool fits = route.tile * size <= LARGEST_TRANSPOSE && route.span * size <= UINT32_MAX;
    uint32_t *offsets = fits && route.cycles < best->cycles
                            ? kernel_allocate(k, sizeof *offsets * (size_t)(rows + rows / lanes))
                            : nullptr;
    if (!offsets) {
        return;
    }
    for (int64_t i = 0; i < route.slice; i++) {
        offsets[i] = (uint32_t)(min64(view_offset(where, i), route.span) * size);
    }
    uint32_t *reaches = offsets + rows;
    for (int64_t i = 0; i < rows; i++) { /* the last vector overlaps the one before */
        const int64_t first = min64(i - i % lanes, max64(route.slice - lanes, 0));
        reaches[i / lanes] = (uint32_t)max64(reaches[i / lanes], offsets[first + i % lanes]);
    }
    route.kind = ROUTE_TRANSPOSE;
    route.reaches = reaches;
    route.slice_offsets = offsets;
    route.cell = 1;
    route.grain = size;
    route.overshoot = route.slice * size < k->loops->vector_bytes ? route.overshoot : 0;
    *best = route;
}

/* `shuffles` is the kind of them that goes the way that is wanted, or ROUTE_BOXES for none. */
static map_route best_route(kernel *k, const view *where, map_route route, route_kind shuffles,
                            bool gathers) {
    map_route best = route;
    route.kind = shuffles;
    for (; route.depth < where->count; route.slice *= where->dims[route.depth++].size) {
        for (int vectors = 1; vectors <= 3 && shuffles != ROUTE_BOXES; vectors++) {
            try_shuffles(k, where, route, vectors, &best);
        }
        if ((gathers || !where->limit) && route.depth > 0 && route.dims[route.depth].stride == 1) {
            try_transpose(k, where, route, gathers, &best);
        }
    }
    return best;
}

map_route route_to_gather(kernel *k, const view *where, int element_size, int64_t span) {
    return best_route(k, where, route_by_boxes(where, element_size, span),
                      k->loops->shuffles ? ROUTE_SHUFFLES : ROUTE_BOXES, true);
}

map_route route_to_scatter(kernel *k, const view *where, int element_size, int64_t span) {
    return best_route(k, where, route_by_boxes(where, element_size, span),
                      k->loops->masked_tails && !where->limit ? ROUTE_MASKED_STORES : ROUTE_BOXES,
                      false);
}
