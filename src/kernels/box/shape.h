/* One pass over one tile, and the steps that take it to a schedule:
 *
 *   passes.c    its shape
 *   packing.c   which results share a vector
 *   moves.c     the pattern of one such vector
 *   costs.c     what it takes
 *   factors.c   and its factors
 *   schedule.c  batches of vectors, whose patterns and factors go in the tables */
#ifndef KERNELS_BOX_SHAPE_H
#define KERNELS_BOX_SHAPE_H

#include "box/plan.h"

typedef struct {
    int64_t sizes[MAX_DIGITS];
    int64_t pitches[MAX_DIGITS];
} box_layout;

typedef enum {
    MOVE_STRAIGHT,
    MOVE_MASKED,
    MOVE_LOAD /* of a pair */,
    MOVE_SHUFFLE,
    MOVE_KINDS
} move_kind;

typedef struct {
    const box_plan *plan;
    const pass_plan *pass;
    rb_type type;    /* of the sources */
    bool is_ordered; /* as in pass_schedule */
    box_layout from;
    box_layout to;
    range room;                    /* the sources that may be read */
    rb_window windows[MAX_DIGITS]; /* counted from the box's corner */
    int64_t number_steps[MAX_DIGITS];
    int64_t first_windows[MAX_DIGITS]; /* of a pass that has factors */
    double move_costs[MOVE_KINDS][2];  /* from an unaligned source, and an aligned one */
} pass_shape;

static inline bool pools_axis(const pass_shape *shape, int axis) {
    return shape->pass->axes >> axis & 1;
}

static inline bool has_two_pieces(const pass_shape *shape) {
    return shape->plan->owner->loops->two_pieces;
}

/* One for each pass. `tiles` are those of one kind along each axis. Returns what tile_program calls
 * `copied`. */
int64_t shape_passes(const box_plan *plan, const range tiles[], pass_shape shapes[]);

/* A result's place along each axis. */
typedef struct {
    int64_t at[MAX_DIGITS];
} box_place;

/* `position` counts the results in order. */
box_place place_of(const pass_shape *shape, int64_t position);
/* To the next result. */
void advance_place(const pass_shape *shape, box_place *place);

typedef struct {
    int32_t source;
    int32_t number;
} box_tap;

/* A pattern whose offsets count from `origin`. */
typedef struct {
    pass_pattern *pattern;
    int64_t move_count;
    char *vectors;
    int64_t vector_count;
    int32_t origin;
    int32_t reach; /* of its loads */
    double cycles;
} pattern_draft;

/* Memory to work out patterns in. */
typedef struct {
    bool fills_vectors; /* else it only counts them, which is enough to compare costs */
    box_tap *taps;
    pattern_draft drafts[2];
} drafter;

/* For any of the plan's passes. False, with the kernel marked as failed, when out of memory. It is
 * to be ended either way. */
bool begin_drafter(drafter *desk, const box_plan *plan);
void end_drafter(drafter *desk);
/* For `width` results from that place on. It lasts until the next call. */
pattern_draft *draft_pattern(drafter *desk, const pass_shape *shape, box_place first, int width);

/* The results from `axis` inward make a stretch, which is cut into vectors of `width` results. The
 * last of those overlaps the one before. */
typedef struct {
    int axis;
    int width;
    int64_t length;
    double cycles; /* of the whole pass */
} packing;

/* Its cycles are infinite if no packing takes fewer than `most`. */
packing choose_packing(drafter *desk, const pass_shape *shape, double most);

/* Sets the shape's `move_costs`. */
void cost_moves(pass_shape *shape);

static inline double move_cycles(const pass_shape *shape, move_kind kind, int64_t offset) {
    return shape->move_costs[kind][(offset & (shape->plan->lanes - 1)) == 0];
}

/* Of a vector of results, besides its moves. */
double result_cycles(const pass_shape *shape, int width);

/* For `width` results from that place on. Returns their bytes. */
size_t fill_factors(const pass_shape *shape, box_place first, int width, void *factors);

#endif
