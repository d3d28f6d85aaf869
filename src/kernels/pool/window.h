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
    WINDOW_DIRECT,  /* one pass */
    WINDOW_STAGED,  /* columns, then across: less work for a large window, and whole vectors for few
                       channels */
    WINDOW_ROLLING, /* roll.h */
    WINDOW_STRIPS,  /* strip.h */
    WINDOW_ARGMAX
} window_method;

typedef struct {
    window_method method;
    bool streams;
    bool is_single; /* rows go one at a time, not in groups */
} window_way;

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
    bool is_mapped;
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
    int64_t section; /* channels that are done together */
    int64_t band_rows;
    size_t columns_scratch;
    size_t tile_scratch;
} window_plan;

static inline bool has_empty_windows(const window_plan *plan) {
    return plan->spans[DEPTH].has_empty || plan->spans[HEIGHT].has_empty ||
           plan->spans[WIDTH].has_empty;
}

/* Whether there is no depth. */
static inline bool is_flat(const window_plan *plan) {
    return plan->shape.axes[DEPTH].along.axis < 2;
}

/* Taps in height from one output row to the next; 0 unless that is a whole number. */
static inline int64_t row_lines(const window_plan *plan) {
    const rb_window *height = &plan->shape.axes[HEIGHT].window;
    return height->stride % height->dilation == 0 ? height->stride / height->dilation : 0;
}

/* The three ways in which the rows of a group share input lines. */
static inline bool slides(const window_plan *plan) {
    const rb_window *height = &plan->shape.axes[HEIGHT].window;
    return height->stride == height->dilation && height->kernel >= GROUP_ROWS - 1;
}

static inline bool shares_edges(const window_plan *plan) {
    const rb_window *height = &plan->shape.axes[HEIGHT].window;
    return height->kernel == 3 && height->stride == 2 * height->dilation && is_flat(plan) &&
           plan->shape.axes[WIDTH].window.kernel == 3;
}

static inline bool shares_strides(const window_plan *plan) {
    const int64_t lines = plan->shape.axes[HEIGHT].window.kernel;
    return row_lines(plan) > 1 && lines > row_lines(plan) &&
           lines <= (MOST_OVERLAPS + 1) * row_lines(plan) && !shares_edges(plan) &&
           plan->shape.inner >= plan->lanes;
}

static inline int64_t output_rows(const window_plan *plan) {
    const pool_axis *axes = plan->shape.axes;
    return space_size(&plan->shape.planes) * axes[DEPTH].outputs * axes[HEIGHT].outputs;
}

/* Whether so many threads would have too few rows each to keep out of one another's way, unless
 * they write in address order. */
static inline bool is_cramped(const window_plan *plan, int threads) {
    return threads > 1 && output_rows(plan) < (GROUP_ROWS + 1) * threads;
}

static inline int word_size(const window_plan *plan) {
    return plan->lane_size >= 4 ? 4 : plan->owner->loops->word;
}

/* Whether a pixel's lanes are whole words, which shuffle faster than bytes. */
static inline bool moves_words(const window_plan *plan) {
    return plan->shape.inner * plan->lane_size % word_size(plan) == 0;
}

/* Makes a shuffle of `unit` bytes at a time take `lane` from lane `from`. */
static inline void set_shuffle(const window_plan *plan, int unit, int32_t shuffle[], int lane,
                               int from) {
    for (int i = 0; i < plan->lane_size; i++) {
        const int byte = lane * plan->lane_size + i;
        const int source = (from * plan->lane_size + i) / unit;
        ((uint8_t *)shuffle)[byte] = (uint8_t)(byte % unit == 0 ? source : 0);
    }
}

/* method.c */
window_way choose_way(window_plan *plan);
/* Whether WINDOW_ARGMAX takes its rows one at a time. */
bool choose_lone_searches(window_plan *plan);
bool prefetching_pays(const window_plan *plan);
/* costs.c: vector operations for one output row; infinite if the method does not apply. */
double row_cost(const window_plan *plan, window_method method);
/* Vectors that cover a row's outputs, when its borders are or are not stretches of their own. A
 * slow part of one counts for several. */
double row_vectors(const window_plan *plan, bool has_stretches);
/* The part of the direct method's taps that groups of overlapping windows save. */
double overlap_saving(const window_plan *plan);
/* Of the best method on one thread, roughly. */
double window_cycles(const window_plan *plan);
/* As choose_threads takes it. */
double window_effort(const window_plan *plan, window_method method);
/* strips.c: 0 strips if the method does not apply. Each reads that many vectors of a row. */
int64_t count_strips(const window_plan *plan, int *vectors);
bool add_strips_stage(const window_plan *window, bool prefetches);
/* chunks.c: given all the members up to `stores_maxima`, works out the rest. */
bool plan_chunks(window_plan *plan, bool groups, bool streams, bool prefetches);
/* rolling.c: in place of the above. */
bool can_roll(const window_plan *plan);
bool add_rolling_stage(const window_plan *window, bool streams, bool prefetches);
/* bands.c */
/* Prefetches the start of `rows` output rows for writing. When the kernel last ran, the prefetchers
 * of the thread before took those cache lines. */
void claim_first_pixels(const window_plan *plan, const char *first, int64_t rows);
void add_window_stage(const window_plan *plan, stage_kind kind);

#endif
