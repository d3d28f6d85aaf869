/* Planners of pooling and global pooling. */
#ifndef KERNELS_POOL_H
#define KERNELS_POOL_H

#include "map/map.h"
#include "pool/geometry.h"

bool pool_takes_layouts(const rb_problem *problem);
bool plan_pool(kernel *k);

/* Between the files of this folder and the reduce engine. */

/* Up to here, a quotient of byte sums in f32 is never near enough to a tie to round wrongly. */
enum { EXACT_F32_TAPS = 8192 };
/* The same for s32 in doubles. */
enum { EXACT_F64_TAPS = 1 << 20 };
/* Longer sums are divided, not multiplied by a reciprocal, so that an exact sum stays exact. */
enum { RECIPROCAL_TAPS = 1024 };

/* The number of each window's first maximum, dense in the output's space. */
typedef struct {
    void *numbers;
    int size;
} pool_workspace;

bool plan_forward(kernel *k, const pool_geometry *shape);
/* Adds the stage that fills a workspace, and with it the forward pass if the problem trains. */
const pool_workspace *plan_argmax(kernel *k, const pool_geometry *shape);
bool plan_backward(kernel *k, const pool_geometry *shape);

/* A map from a tile of results through the post-ops to the output. `divisor` comes before the
 * scale; 1 for none. NULL on failure. */
const map_plan *plan_epilogue(kernel *k, const pool_geometry *shape, rb_type tile_type,
                              map_scaling scaling, int64_t divisor);

#endif
