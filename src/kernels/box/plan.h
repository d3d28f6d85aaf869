/* The box engine's plan, which the files of this folder share. A work unit is a tile. */
#ifndef KERNELS_BOX_PLAN_H
#define KERNELS_BOX_PLAN_H

#include "box/axes.h"
#include "box/box.h"
#include "box/schedule.h"

enum {
    MOST_PASSES = 8 * RB_MAX_SPATIAL,
    LARGEST_BOX = 4 << 20, /* bytes */
    FARTHEST_ELEMENT = 1 << 29
};

/* How an axis is cut. The inner tiles meet no border, so they are of one kind; each of the others
 * is a kind of its own. */
typedef struct {
    int64_t results; /* along the whole axis */
    int64_t tile;
    int64_t tiles;
    int64_t extent; /* the most sources that a tile needs */
    range inner;
} axis_cut;

/* Where the sources or the results lie. */
typedef struct {
    bool is_mapped; /* reached through a map, so that `strides` count positions in its space */
    int64_t strides[MAX_DIGITS];
    int64_t span;
    rb_type type; /* of the tensor, or of the map's tile */
    void *const *buffer;
    const map_plan *map;
} box_side;

typedef struct {
    unsigned axes; /* a bit for each that it pools */
    int64_t kept;  /* if not 0, it only folds a lone window onto this many of its inputs */
    int64_t taps;  /* the most that a result has */
    bool weighs;   /* its results are multiplied by their windows' factors */
} pass_plan;

/* What tiles of one kind along every axis do. */
typedef struct {
    pass_schedule *schedules;
    int64_t copied; /* if not 0, the sources are too few to read where they lie, and span this */
} tile_program;

typedef struct {
    kernel *owner;
    axis_list list;
    lane_form form;
    int lanes;
    bool is_backward; /* the sources are the outputs' gradient */
    bool has_results; /* and not only a workspace */
    bool recasts;
    bool prefetches;
    box_side from;
    box_side to;

    box_way way;
    axis_cut cuts[MAX_DIGITS];
    int lead; /* the axis along which tiles are counted slowest, and so shared among threads */
    pass_plan passes[MOST_PASSES];
    int pass_count; /* at least 1 */

    pool_workspace workspace;
    int32_t zero_point;
    box_output output;
    double dividend; /* over each window's divisor, it makes the window's factor */
    const tile_program *programs;
    const char *tables;
    size_t scratch[2];
    int64_t numbers_scratch; /* bytes from a box's values to its numbers */
} box_plan;

/* The axis at a place in the order in which tiles are counted, slowest first. */
static inline int counted_axis(const box_plan *plan, int rank) {
    return rank == 0 ? plan->lead : rank - (rank <= plan->lead);
}

static inline int64_t kind_count(const axis_cut *cut) {
    return cut->tiles - max64(cut->inner.count - 1, 0);
}

static inline int64_t kind_of_tile(const axis_cut *cut, int64_t tile) {
    return tile - min64(max64(tile - cut->inner.first, 0), max64(cut->inner.count - 1, 0));
}

static inline range tiles_of_kind(const axis_cut *cut, int64_t kind) {
    const int64_t more = max64(cut->inner.count - 1, 0);
    return (range){kind > cut->inner.first ? kind + more : kind,
                   kind == cut->inner.first ? 1 + more : 1};
}

static inline range tile_results(const axis_cut *cut, int64_t tile) {
    return clip_range(tile * cut->tile, (tile + 1) * cut->tile, cut->results);
}

/* Whether the windows' divisors differ, so that a first pass has to divide their gradients. */
static inline bool weighs_sources(const box_plan *plan) {
    return plan->is_backward && plan->form != ROUTES && plan->list.divides;
}

/* plan.c: all the members up to `way`. With `finds_maxima`, the plan is the one that fills the
 * workspace of a maximum's gradient. */
void outline_boxes(const rb_problem *problem, box_plan *plan, int vector_bytes, bool finds_maxima);

/* tiling.c */
typedef struct {
    bool fits;
    int64_t lanes;   /* of the largest box */
    double passes;   /* cycles, very roughly */
    double overhead; /* cycles besides those */
    double slowdown; /* for spilling from the cache */
} tile_estimate;

range tile_sources(const box_plan *plan, int axis, int64_t tile);
int64_t tile_count(const box_plan *plan);
tile_estimate estimate_tile(const box_plan *plan);
/* Each sets the cuts and the passes, given the way. */
void cut_smallest(box_plan *plan);
void cut_best(box_plan *plan, int threads);

/* passes.c */
void list_passes(box_plan *plan);
/* Takes the sizes of a whole tile's box from before the pass to after it. */
void size_results(const box_plan *plan, const pass_plan *pass, int64_t sizes[]);
/* The product of the sizes of the axes within `axis`. */
int64_t lanes_inside(const box_plan *plan, const int64_t sizes[], int axis);
/* The outermost axis from which a box is contiguous, and the `length` that it then has. */
int contiguous_axis(const box_plan *plan, const int64_t sizes[], const int64_t strides[],
                    int64_t *length);

/* ways.c: the best way to fill the workspace. */
box_way find_workspace_way(const box_plan *outline);
/* schedule.c: sets the programs and the tables. */
bool schedule_tiles(box_plan *plan);
/* run.c */
void add_box_stage(const box_plan *plan, stage_kind kind);
/* scatter.c: a maximum's gradient, from a workspace in the order of the list's outputs. */
bool fits_scatter(const axis_list *list);
double scatter_cycles(const kernel *k, const axis_list *list);
bool plan_scatter(kernel *k, const axis_list *list, const pool_workspace *workspace);

#endif
