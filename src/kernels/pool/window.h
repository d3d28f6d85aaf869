/* The window engine's plan. A work unit is one output row of one chunk of columns; a thread takes
 * its rows a band at a time. */
#ifndef KERNELS_POOL_WINDOW_H
#define KERNELS_POOL_WINDOW_H

#include "map/map.h"
#include "pool/geometry.h"

/* Output columns that are done together, so that a band's scratch stays in cache. */
typedef struct {
    int64_t first;
    int64_t count;
    const pool_stretch *stretches;
    int64_t stretch_count;
    pool_stretch columns; /* the first of two passes */
    const float *weights;
} pool_chunk;

typedef enum {
    WINDOW_DIRECT, /* one pass */
    WINDOW_STAGED, /* columns, then across: less work for a large window, and whole vectors for few
                      channels */
    WINDOW_ARGMAX
} window_method;

typedef struct {
    kernel *owner;
    pool_geometry shape;
    span_list spans[WINDOW_AXES];
    window_method method;
    fold_spec fold;
    int lanes;
    int lane_size;
    int src_size;
    int dst_size;

    /* Results go to `dst`, or else to a tile that the epilogue takes to the output. */
    void *const *dst;
    const map_plan *epilogue;
    view src_planes;
    view dst_planes;
    int64_t dst_strides[WINDOW_AXES];
    bool stores_maxima; /* argmax */

    pool_pass columns;
    pool_pass results;
    bool has_borders; /* scratch rows hold the fold's identity where the window is on padding */
    const pool_chunk *chunks;
    int64_t chunk_count;
    int64_t band_rows;
    size_t columns_scratch;
    size_t tile_scratch;
} window_plan;

/* chunks.c: given all the members up to `stores_maxima`, works out the rest. */
bool plan_chunks(window_plan *plan, bool groups, bool streams, bool prefetches);
/* bands.c */
void add_window_stage(const window_plan *plan, stage_kind kind);

#endif
