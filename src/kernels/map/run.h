/* What the map engine's loops take. A run is a stretch of contiguous output, over which every input
 * is one of a few simple sequences. */
#ifndef KERNELS_MAP_RUN_H
#define KERNELS_MAP_RUN_H

#include "common/output.h"
#include "common/view.h"

#include <ridgebench/problem.h>

enum {
    MAP_BLOCK = 128, /* the most elements that a loop takes at once */
    MAP_MAX_INPUTS = RB_MAX_POST_OPS + 4,
    MAP_MAX_STEPS = RB_MAX_POST_OPS + 6,
    NO_INPUT = -1
};

/* Steps are rb_alg's binary and element-wise algorithms, and these. v is the running value and x
 * the step's input. RB_SELECT takes v where the held value is not zero, and x elsewhere. */
enum {
    STEP_LOAD = RB_ALG_COUNT,   /* x */
    STEP_HOLD,                  /* v, holding x */
    STEP_PRELU,                 /* v < 0 ? v * x : v */
    STEP_ONE_IF_POSITIVE,       /* x > 0 ? 1 : v */
    STEP_TIMES_UNLESS_POSITIVE, /* x > 0 ? 0 : v * x */
    STEP_DIVIDE                 /* v / alpha */
};

typedef struct {
    int alg;
    int input;
    float alpha;
    float beta;
} map_step;

/* The real value of x is (x - zero_point) * scale + bias. */
typedef struct {
    double zero_point;
    float scale;
    float bias;
} map_scaling;

static inline bool is_scaled(const map_scaling *scaling) {
    return scaling->zero_point != 0 || scaling->scale != 1 || scaling->bias != 0;
}

typedef enum {
    /* Stored elements, one after another. */
    CURSOR_LINEAR,
    /* Real f32 values that repeat with a period of at least MAP_BLOCK. A block more than one period
     * is there to read. */
    CURSOR_PATTERN,
    /* Real f32 values, each of which holds for `period` elements. */
    CURSOR_STAIRS
} cursor_kind;

typedef struct {
    cursor_kind kind;
    rb_type type;
    const char *data;
    int64_t period;
    int64_t phase;
    const int32_t *stair_of; /* i / period, for periods under MAP_BLOCK */
} map_cursor;

/* The part of a run that is the same for a whole problem. Each input serves one step. */
typedef struct {
    map_step steps[MAP_MAX_STEPS];
    map_scaling scalings[MAP_MAX_INPUTS];
    int step_count;
    int input_count;
    bool masks_padding; /* the last value held is zero where the output is padding */
    output_format output;
    bool prefetches;
} map_program;

typedef struct map_run {
    const map_program *program;
    map_cursor *cursors; /* the loop may move them */
    char *output;
    int64_t count;
    bool streams; /* the output is then aligned to a cache line */
} map_run;

/* Turns `count` stored elements into real f32 values, `copies` times in a row. Reads and writes up
 * to a vector past the ends. */
typedef struct map_conversion {
    rb_type type;
    const map_scaling *scaling;
    const char *from;
    float *to;
    int64_t count;
    int64_t copies;
} map_conversion;

typedef enum {
    TRANSFER_GATHER,  /* tensor to tile; may write a vector past the tile's end */
    TRANSFER_SCATTER, /* tile to tensor */
    TRANSFER_ADD      /* f32 tile added into an f32 tensor whose rows are dense or broadcast */
} transfer_kind;

/* Moves elements [begin, begin + count) of a view to or from a dense tile. */
typedef struct map_transfer {
    transfer_kind kind;
    const view *where;
    int element_size;
    char *tensor;
    char *tile;
    int64_t begin;
    int64_t count;
} map_transfer;

#endif
