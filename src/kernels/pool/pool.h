/* Planners of pooling and global pooling. */
#ifndef KERNELS_POOL_H
#define KERNELS_POOL_H

#include "map/map.h"
#include "pool/geometry.h"

bool pool_takes_layouts(const rb_problem *problem);
bool plan_pool(kernel *k);

/* Between the files of this folder and the reduce and box engines. */

/* Up to here, a quotient of byte sums in f32 is never near enough to a tie to round wrongly. */
enum { EXACT_F32_TAPS = 8192 };
/* The same for s32 in doubles. */
enum { EXACT_F64_TAPS = 1 << 20 };
/* f32 holds the sum of this many bytes exactly. */
enum { EXACT_BYTE_SUMS = 1 << 16 };
/* Longer sums are divided, not multiplied by a reciprocal, so that an exact sum stays exact. */
enum { RECIPROCAL_TAPS = 1024 };

/* The number of each window's first maximum, dense in the output's space. */
typedef struct {
    void *numbers;
    int size;
} pool_workspace;

/* Rough times of the window engine on one thread, to set beside the box engine's. */
double forward_cycles(kernel *k, const pool_geometry *shape);
double argmax_cycles(kernel *k, const pool_geometry *shape);
double backward_cycles(const kernel *k, const pool_geometry *shape);
bool plan_forward(kernel *k, const pool_geometry *shape);
/* Adds the stage that fills a workspace, and with it the forward pass if the problem trains. */
const pool_workspace *plan_argmax(kernel *k, const pool_geometry *shape);
bool plan_backward(kernel *k, const pool_geometry *shape);

/* Numbers are bytes if they fit, and else of `wide_size`. */
const pool_workspace *plan_workspace(kernel *k, int64_t windows, int64_t taps, int wide_size);
/* Whether a maximum's gradient is an exact sum that f32 may not hold. */
bool has_wide_gradient(const rb_problem *problem, int64_t taps);
/* Whether the output has the source's type, scale and zero point. */
bool keeps_type_and_units(const rb_problem *problem);
/* Whether the post-ops are at most a relu without a slope, which is a clamp. */
bool is_plain_or_relu(const rb_problem *problem);
/* Whether pooling the source's block padding gives other than the zeros that the output's needs. */
bool spoils_padding(const rb_problem *problem, bool has_empty_maxima);

/* A map from a tile of results, in this order, through the post-ops to the problem's output.
 * `divisor` comes before the scale; 1 for none. Null on failure. */
const map_plan *plan_epilogue(kernel *k, const space *order, rb_type tile_type, map_scaling scaling,
                              int64_t divisor);
/* A map from the output's gradient to a tile. */
const map_plan *plan_gather(kernel *k, const space *order, rb_type tile_type);

#endif
