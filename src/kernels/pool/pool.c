/* Sends a pooling problem to the engine that suits it. */
#include "pool/pool.h"

#include "box/box.h"
#include "reduce/reduce.h"

#include <math.h>

enum { SHORT_PLANE = 4096 }; /* bytes */

static bool has_spatial_blocks(const rb_tensor *tensor) {
    for (int b = 0; b < tensor->block_count; b++) {
        if (tensor->blocks[b].axis >= 2) {
            return true;
        }
    }
    return false;
}

static bool is_global_gradient(const rb_problem *problem, const pool_geometry *shape) {
    return problem->dir == RB_BACKWARD && problem->alg != RB_MAX && global_divisor(shape);
}

/* Whether the engines that work from a pool_geometry can take the problem. */
static bool suits_geometry(const rb_problem *problem, const pool_geometry *shape) {
    return (problem->dir != RB_BACKWARD || shape->dst_matches) &&
           (problem->dir == RB_FORWARD || problem->alg != RB_MAX || is_in_logical_order(shape));
}

static int innermost_axis(const rb_tensor *tensor) {
    const space order = space_of(tensor);
    int axis = -1;
    for (int i = 0; i < order.count; i++) {
        axis = order.digits[i].size > 1 ? order.digits[i].axis : axis;
    }
    return axis;
}

/* Between planar and channels last, an engine stores a few elements of each cache line at a time.
 * If the output is a fair part of the work, one transposing copy does better. Towards planar the
 * copy is of the source, which only pays where threads would share an image's short planes. */
static bool wants_transposing(const rb_problem *problem) {
    const rb_tensor *src = &problem->tensors[RB_SRC];
    const rb_tensor *dst = &problem->tensors[RB_DST];
    const int from = innermost_axis(src);
    const int to = innermost_axis(dst);
    if (rb_tensor_elements(src) > 5 * rb_tensor_elements(dst)) {
        return false;
    }
    if (from == 1 && to >= 2 && src->dims[to] > 1) {
        const int64_t plane = rb_tensor_elements(dst) / dst->dims[1];
        return problem->dir != RB_BACKWARD && dst->dims[0] == 1 &&
               plane * element_size(dst->type) <= SHORT_PLANE;
    }
    return from >= 2 && to == 1 && dst->dims[from] > 1;
}

bool pool_takes_layouts(const rb_problem *problem) {
    const rb_tensor *src = &problem->tensors[RB_SRC];
    const rb_tensor *dst = &problem->tensors[RB_DST];
    const pool_geometry shape = geometry_of(problem);
    if (is_global_gradient(problem, &shape)) {
        return blocks_nest(src, dst);
    }
    if (wants_transposing(problem) || has_spatial_blocks(src) || has_spatial_blocks(dst) ||
        !blocks_nest(src, dst) || rb_tensor_padded_dim(src, 0) != rb_tensor_padded_dim(dst, 0) ||
        rb_tensor_padded_dim(src, 1) != rb_tensor_padded_dim(dst, 1)) {
        return false;
    }
    for (int i = 0; i < problem->post_op_count; i++) {
        const rb_tensor *operand = &problem->tensors[RB_POST_OPERAND + i];
        if (operand->access != RB_UNUSED && !blocks_nest(src, operand)) {
            return false;
        }
    }
    return suits_geometry(problem, &shape) || fits_boxes(problem);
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

typedef enum { ENGINE_WINDOW, ENGINE_REDUCE, ENGINE_BOX, ENGINE_COUNT } engine;

static bool keeps_workspace(const rb_problem *problem) {
    return problem->alg == RB_MAX && problem->dir != RB_FORWARD;
}

static double window_engine_cycles(kernel *k, const pool_geometry *shape) {
    return k->problem->dir == RB_BACKWARD ? backward_cycles(k, shape)
           : keeps_workspace(k->problem)  ? argmax_cycles(k, shape)
                                          : forward_cycles(k, shape);
}

typedef struct {
    const isa_loops *loops;
    double cycles;
} window_offer;

/* At a stride, pixels do not share a vector without shuffles. So those that fill half of one may do
 * better on narrower vectors. A kernel has one width, so it is too late once a copy is planned. */
static window_offer best_window_offer(kernel *k, const pool_geometry *shape) {
    const window_offer whole = {k->loops, window_engine_cycles(k, shape)};
    window_offer half = {isa_halved(k->loops), INFINITY};
    if (half.loops && k->stage_count == 0 && shape->axes[WIDTH].window.stride > 1 &&
        shape->inner * element_size(k->problem->tensors[RB_SRC].type) <= half.loops->vector_bytes &&
        shape->inner % (half.loops->vector_bytes / 4) == 0) {
        k->loops = half.loops;
        half.cycles = window_engine_cycles(k, shape);
        k->loops = whole.loops;
    }
    return half.cycles <= whole.cycles ? half : whole;
}

static bool plan_window_engine(kernel *k, const pool_geometry *shape) {
    return k->problem->dir == RB_BACKWARD ? plan_backward(k, shape)
           : keeps_workspace(k->problem)  ? plan_argmax(k, shape) != nullptr
                                          : plan_forward(k, shape);
}

/* The engine that should be the fastest, or else the runner-up if there is one. */
static engine choose_engine(const double cycles[ENGINE_COUNT], bool wants_runner_up) {
    int best = 0;
    int second = 1;
    for (int i = 1; i < ENGINE_COUNT; i++) {
        second = cycles[i] < cycles[best] ? best : cycles[i] < cycles[second] ? i : second;
        best = cycles[i] < cycles[best] ? i : best;
    }
    return (engine)(wants_runner_up && isfinite(cycles[second]) ? second : best);
}

bool plan_pool(kernel *k) {
    const pool_geometry shape = geometry_of(k->problem);
    if (is_global_gradient(k->problem, &shape)) {
        return plan_global_gradient(k, global_divisor(&shape));
    }
    pool_geometry in_rows = shape;
    if (k->problem->dir != RB_BACKWARD) {
        borrow_height(&in_rows, k->problem);
    }
    const bool reduces =
        k->problem->dir != RB_BACKWARD && !keeps_workspace(k->problem) && can_reduce(&shape);
    const bool has_windows =
        suits_geometry(k->problem, &shape) && !(reduces && global_divisor(&shape));
    const window_offer windows =
        has_windows ? best_window_offer(k, &in_rows) : (window_offer){k->loops, INFINITY};
    const double reducing = reduces ? reduce_cycles(k, &shape) : INFINITY;
    const int engines = (isfinite(windows.cycles) != 0) + reduces + fits_boxes(k->problem);
    const bool wants_runner_up = engines > 1 && kernel_wants_runner_up(k);
    const box_ways boxes =
        find_box_ways(k, wants_runner_up ? INFINITY : fmin(windows.cycles, reducing));
    const double cycles[] = {windows.cycles, reducing, boxes.best.cycles};
    switch (choose_engine(cycles, wants_runner_up)) {
    case ENGINE_REDUCE:
        return plan_reduce(k, &shape);
    case ENGINE_BOX:
        return plan_boxes(k, &boxes);
    default:
        k->loops = windows.loops;
        return plan_window_engine(k, &in_rows);
    }
}
