/* Sends a pooling problem to the engine that suits it. */
#include "pool/pool.h"

#include "reduce/reduce.h"

static bool has_spatial_blocks(const rb_tensor *tensor) {
    for (int b = 0; b < tensor->block_count; b++) {
        if (tensor->blocks[b].axis >= 2) {
            return true;
        }
    }
    return false;
}

bool pool_takes_layouts(const rb_problem *problem) {
    const rb_tensor *src = &problem->tensors[RB_SRC];
    const rb_tensor *dst = &problem->tensors[RB_DST];
    if (has_spatial_blocks(src) || has_spatial_blocks(dst) || !blocks_nest(src, dst) ||
        rb_tensor_padded_dim(src, 0) != rb_tensor_padded_dim(dst, 0) ||
        rb_tensor_padded_dim(src, 1) != rb_tensor_padded_dim(dst, 1)) {
        return false;
    }
    for (int i = 0; i < problem->post_op_count; i++) {
        const rb_tensor *operand = &problem->tensors[RB_POST_OPERAND + i];
        if (operand->access != RB_UNUSED && !blocks_nest(src, operand)) {
            return false;
        }
    }
    const pool_geometry shape = geometry_of(problem);
    return (problem->dir != RB_BACKWARD || shape.dst_matches) &&
           (problem->dir == RB_FORWARD || problem->alg != RB_MAX || is_in_logical_order(&shape));
}

const map_plan *plan_epilogue(kernel *k, const pool_geometry *shape, rb_type tile_type,
                              map_scaling scaling, int64_t divisor) {
    const space order = output_space(shape);
    map_plan *plan = map_begin(k, &order, tile_type == TYPE_F64);
    if (!plan) {
        return NULL;
    }
    if (divisor == 1) {
        map_tile_input(plan, tile_type, scaling);
    } else {
        map_tile_input(plan, tile_type, (map_scaling){scaling.zero_point, 1, 0});
        map_function(plan, STEP_DIVIDE, (float)divisor, 0);
        map_function(plan, RB_LINEAR, scaling.scale, 0);
    }
    map_post_ops(plan);
    return map_end(plan, &k->problem->tensors[RB_DST], &k->buffers[RB_DST]) ? plan : NULL;
}

/* A global average's gradient is the output's, scaled and broadcast. */
static bool plan_global_gradient(kernel *k, int64_t divisor) {
    const rb_tensor *gradient = &k->problem->tensors[RB_DIFF_SRC];
    const space order = space_of(gradient);
    map_plan *plan = map_begin(k, &order, false);
    if (!plan) {
        return false;
    }
    rb_tensor scaled = k->problem->tensors[RB_DIFF_DST];
    scaled.scale = 1 / (float)divisor;
    map_input(plan, STEP_LOAD, &scaled, &k->buffers[RB_DIFF_DST]);
    return map_end_as_kernel(plan, RB_DIFF_SRC);
}

bool plan_pool(kernel *k) {
    const rb_problem *problem = k->problem;
    pool_geometry shape = geometry_of(problem);
    const bool needs_workspace = problem->alg == RB_MAX && problem->dir != RB_FORWARD;
    const int64_t divisor = needs_workspace ? 0 : global_divisor(&shape);
    if (divisor && problem->dir == RB_BACKWARD) {
        return plan_global_gradient(k, divisor);
    }
    if (divisor && has_even_rows(&shape)) {
        return plan_reduce(k, &shape, divisor);
    }
    borrow_height(&shape, problem);
    if (problem->dir == RB_BACKWARD) {
        return plan_backward(k, &shape);
    }
    return needs_workspace ? plan_argmax(k, &shape) != NULL : plan_forward(k, &shape);
}
