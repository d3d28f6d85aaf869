/* The box engine, which pools anything. It cuts the results into tiles. For each, it loads the box
 * of sources that the tile needs into scratch, pools that along one axis after another, and stores
 * what is left. An average's gradient is the same, with the outputs' gradient as the sources. */
#ifndef KERNELS_BOX_H
#define KERNELS_BOX_H

#include "box/axes.h"
#include "box/rows.h"
#include "box/schedule.h"
#include "pool/pool.h"

/* Whether the engine takes the problem: the smallest box is not too large. */
bool fits_boxes(const rb_problem *problem);
/* Roughly, in cycles, on one thread. */
double box_cycles(const kernel *k);
bool plan_boxes(kernel *k);

/* Between the files of this folder. */

enum { MOST_PASSES = 5 * RB_MAX_SPATIAL, LARGEST_BOX = 4 << 20 /* bytes */ };

/* How an axis is cut. The inner tiles meet no border, so they are of one kind; each of the others
 * is a kind of its own. */
typedef struct {
    int64_t results; /* along the whole axis */
    int64_t tile;
    int64_t tiles;
    int64_t extent; /* the most sources that a tile needs */
    range inner;
} axis_cut;

/* Where a box's elements lie in a tensor, and in scratch. */
typedef struct {
    bool is_mapped; /* reached through a map, so that `strides` count positions in its space */
    int64_t strides[MAX_DIGITS];
    int64_t pitches[MAX_DIGITS];
    int run_axis; /* the box is contiguous in the tensor from this axis inward */
    int row_axis; /* the innermost of the others that is longer than 1; -1 if none is */
    int64_t runs;
    int64_t size; /* lanes, with any gaps */
} box_side;

/* The kinds of tile along its axis have a schedule each. */
typedef struct {
    int axis;
    pool_axis pooled;
    bool is_step; /* of a lone window folded in several; `pooled` then counts within the box */
    int64_t number_step;
    int64_t sizes[MAX_DIGITS];   /* of its results, which are dense */
    int64_t pitches[MAX_DIGITS]; /* of its sources */
    const pass_schedule *schedules;
} pass_plan;

typedef struct {
    kernel *owner;
    axis_list list;
    bool is_backward;
    bool has_numbers;
    bool has_results;
    lane_form form;
    int lanes;

    axis_cut cuts[MAX_DIGITS];
    box_side from;
    box_side to;
    box_side numbers;
    pass_plan passes[MOST_PASSES];
    int pass_count;

    void *const *source;
    void *const *result;
    const pool_workspace *workspace;
    const map_plan *gather;   /* if `from` is mapped */
    const map_plan *epilogue; /* if `to` is */
    box_conversion load;
    box_conversion store;
    bool recasts; /* keys become f32 before `store` acts, so that it can mark empty windows */
    const char *factors; /* NULL, or a box of them for each combination of kinds of tile */
    int64_t factors_bytes;
    size_t scratch[2];
} box_plan;

static inline int64_t kind_count(const axis_cut *cut) {
    return cut->tiles - max64(cut->inner.count - 1, 0);
}

static inline int64_t kind_of_tile(const axis_cut *cut, int64_t tile) {
    return tile - min64(max64(tile - cut->inner.first, 0), max64(cut->inner.count - 1, 0));
}

static inline int64_t tile_of_kind(const axis_cut *cut, int64_t kind) {
    return kind > cut->inner.first ? kind + max64(cut->inner.count - 1, 0) : kind;
}

static inline range tile_results(const axis_cut *cut, int64_t tile) {
    return clip_range(tile * cut->tile, (tile + 1) * cut->tile, cut->results);
}

/* tiling.c */
range tile_sources(const box_plan *plan, int axis, int64_t tile);
int64_t tile_count(const box_plan *plan);
/* Each sets the cuts, the sides and the passes, but not their schedules. */
void cut_smallest(box_plan *plan);
double cut_best(box_plan *plan, int threads); /* returns the cycles that a call should take */
/* passes.c */
void list_passes(box_plan *plan);
/* The product of the sizes of the axes within `axis`. */
int64_t lanes_inside(const box_plan *plan, const int64_t sizes[], int axis);
double pass_cycles(const box_plan *plan, const pass_plan *pass);
int64_t pass_results(const box_plan *plan, const pass_plan *pass);
int64_t largest_box(const box_plan *plan); /* bytes */
/* schedule.c */
bool schedule_pass(const box_plan *plan, pass_plan *pass);
/* factors.c: `dividend` over each window's divisor, or with `inverts` the divisor itself. */
bool plan_factors(box_plan *plan, double dividend, bool inverts);
const char *tile_factors(const box_plan *plan, const int64_t tiles[]);
/* run.c */
void add_box_stage(const box_plan *plan, stage_kind kind);
/* scatter.c: a maximum's gradient, from a workspace in the order of the list's outputs. */
bool fits_scatter(const axis_list *list);
double scatter_cycles(const kernel *k, const axis_list *list);
bool plan_scatter(kernel *k, const axis_list *list, const pool_workspace *workspace);

#endif
