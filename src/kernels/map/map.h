/* The map engine: a chain of element-wise steps over broadcast inputs of any type and layout. It is
 * the whole of binary, PReLU and eltwise, and the last step of pooling with post-ops or conversion.
 *
 * To plan one: map_begin, a step for each input, map_post_ops if they apply, and map_end. */
#ifndef KERNELS_MAP_H
#define KERNELS_MAP_H

#include "common/space.h"
#include "map/run.h"

enum {
    MAP_TILE = 1024,                 /* elements gathered or scattered at once */
    MAP_STAIRS = 1024,               /* values of a staircase converted at once */
    MAP_ALIGNED_RUN = 4 * MAP_BLOCK, /* a run this long is started on a cache line */
    MAP_PATTERN = 4096               /* the longest period of a pattern */
};

/* How an operand reaches the loop. */
typedef enum {
    FEED_TILE,    /* the caller of map_range holds it, dense */
    FEED_DIRECT,  /* straight from or to the tensor */
    FEED_STAGED,  /* through a gathered or scattered tile */
    FEED_PATTERN, /* converted once for all of its repeats */
    FEED_STAIRS   /* converted once for each row that it is constant along */
} map_feed;

typedef struct {
    map_feed feed;
    rb_type type;
    void *const *buffer;
    view where;      /* for stairs, without the constant dimension */
    int64_t segment; /* a run does not cross a multiple of this */
    int64_t period;  /* of the pattern, or the length of a stair */
    int64_t copies;  /* of the pattern, to the period that the loop sees */
    const int32_t *stair_of;
    size_t stored_scratch;
    size_t real_scratch;
} map_operand;

typedef struct {
    kernel *owner;
    space order;
    bool is_exact;
    bool streams;
    bool keeps_zeros;        /* whether the steps so far take zero padding to zero */
    unsigned broadcast_axes; /* a bit for each axis that some input repeats along */
    void *padding_mask;
    void (*loop)(const map_run *run);
    map_program program;
    map_operand inputs[MAP_MAX_INPUTS];
    map_operand output;
} map_plan;

/* Whether the problem's results are exact integers: no float operand, scale or post-op. */
bool is_integer_problem(const rb_problem *problem);

/* How the tensor is stored: under the problem's clamp, and before that a last plain relu. */
output_format problem_output_format(const rb_problem *problem, const rb_tensor *tensor,
                                    bool ends_in_relu);

/* `is_exact` computes in doubles, and allows only unscaled integer inputs, abs and clip. */
map_plan *map_begin(kernel *k, const space *order, bool is_exact);
/* A step whose input is a tensor's real values. */
void map_input(map_plan *plan, int alg, const rb_tensor *tensor, void *const *buffer);
/* The same, for one of the problem's own tensors. */
void map_argument(map_plan *plan, int alg, rb_arg arg);
/* Loads from the tile that map_range is given. */
void map_tile_input(map_plan *plan, rb_type type, map_scaling scaling);
void map_function(map_plan *plan, int alg, float alpha, float beta);
void map_post_ops(map_plan *plan);
/* Sets the output, applying its scale and zero point and the problem's clamp. It is written to the
 * tile if `buffer` is NULL. False if any step since map_begin failed. */
bool map_end(map_plan *plan, const rb_tensor *tensor, void *const *buffer);

/* For a map that is a kernel's main work: adds the post-ops, ends it on one of the problem's
 * tensors, tunes it and adds its stage. */
bool map_end_as_kernel(map_plan *plan, rb_arg output);
void map_add_stage(const map_plan *plan, stage_kind kind);

/* Computes elements [begin, end) of the space. `tile` starts at element `begin`. */
void map_range(const map_plan *plan, int64_t begin, int64_t end, void *tile, char *scratch);

/* For plan.c: choosing feeds, and recognising a program that has a loop of its own. */
void feed_input(map_plan *plan, map_operand *input);
void feed_output(map_plan *plan);
bool fuse_program(map_plan *plan, float output_scale);

#endif
