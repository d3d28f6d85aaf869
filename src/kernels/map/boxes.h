/* Walking along a route without dividing at each step. */
#ifndef KERNELS_MAP_BOXES_H
#define KERNELS_MAP_BOXES_H

#include "map/route.h"

/* A position among the dimensions from some depth outward. */
typedef struct {
    const view_dim *dims;
    int count;
    int64_t run;
    int64_t index[MAX_DIGITS + 1];
    int64_t outer_offset; /* of all but the first */
} odometer;

static inline void odometer_start(odometer *at, const map_route *route, int depth,
                                  int64_t position) {
    at->dims = route->dims + depth;
    at->count = route->count - depth;
    at->run = route->runs[depth];
    at->outer_offset = 0;
    at->index[0] = 0;
    for (int d = 0; d < at->count; d++) {
        const int64_t size = at->dims[d].size;
        at->index[d] = position < size ? position : position % size;
        position = position < size ? 0 : position / size;
        at->outer_offset += d > 0 ? dim_offset(&at->dims[d], at->index[d]) : 0;
    }
}

static inline int64_t odometer_offset(const odometer *at) {
    return at->outer_offset + dim_offset(at->dims, at->index[0]);
}

/* How many steps from `index` on are evenly spaced. */
static inline int64_t even_steps(const view_dim *dim, int64_t run, int64_t index) {
    return dim->table ? min64(run - index % run, dim->size - index) : dim->size - index;
}

static inline int64_t odometer_stretch(const odometer *at) {
    return even_steps(at->dims, at->run, at->index[0]);
}

/* By no more than a stretch. */
static inline void odometer_advance(odometer *at, int64_t steps) {
    at->index[0] += steps;
    if (at->index[0] < at->dims[0].size) {
        return;
    }
    at->index[0] = 0;
    for (int d = 1; d < at->count; d++) {
        const view_dim *dim = &at->dims[d];
        const int64_t next = at->index[d] + 1 < dim->size ? at->index[d] + 1 : 0;
        at->outer_offset += dim_offset(dim, next) - dim_offset(dim, at->index[d]);
        at->index[d] = next;
        if (next > 0) {
            break;
        }
    }
}

/* Evenly spaced rows of evenly spaced elements. In the tile, rows are dims[0].size apart. */
typedef struct {
    int64_t offset;
    int64_t tile_offset;
    int64_t width;
    int64_t height;
} box;

/* Cuts a transfer into bands of rows, and each band into boxes. */
typedef struct {
    const map_route *route;
    odometer rows;
    int64_t left; /* elements after this band */
    int64_t tile_row;
    int64_t height;
    int64_t column;
    int64_t end_column;
} box_walk;

static inline void begin_band(box_walk *walk) {
    const int64_t width = walk->route->dims[0].size;
    walk->height = 1;
    walk->end_column = min64(width, walk->column + walk->left);
    if (walk->end_column - walk->column == width) {
        const int64_t stretch = odometer_stretch(&walk->rows);
        walk->height = stretch * width <= walk->left ? stretch : walk->left / width;
    }
    walk->left -= walk->height * (walk->end_column - walk->column);
}

static inline void boxes_start(box_walk *walk, const map_transfer *job) {
    const int64_t width = job->route->dims[0].size;
    walk->route = job->route;
    walk->left = job->count;
    walk->column = job->begin % width;
    walk->tile_row = -walk->column;
    odometer_start(&walk->rows, job->route, 1, job->begin / width);
    begin_band(walk);
}

static inline bool next_box(box_walk *walk, box *next) {
    const view_dim *row = walk->route->dims;
    if (walk->column == walk->end_column) {
        if (walk->left == 0) {
            return false;
        }
        odometer_advance(&walk->rows, walk->height);
        walk->tile_row += walk->height * row->size;
        walk->column = 0;
        begin_band(walk);
    }
    const int64_t even = even_steps(row, walk->route->runs[0], walk->column);
    *next = (box){odometer_offset(&walk->rows) + dim_offset(row, walk->column),
                  walk->tile_row + walk->column, min64(even, walk->end_column - walk->column),
                  walk->height};
    walk->column += next->width;
    return true;
}

#endif
