/* What pooling's engines share: workspaces, and the maps between their tiles and the tensors. */
#include "pool/pool.h"

const pool_workspace *plan_workspace(kernel *k, int64_t windows, int64_t taps, int wide_size) {
    pool_workspace *workspace = kernel_allocate(k, sizeof *workspace);
    if (workspace) {
        workspace->size = taps <= UINT8_MAX + 1 ? 1 : wide_size;
        workspace->numbers = kernel_allocate(k, (size_t)(windows * workspace->size));
    }
    return k->status == RB_OK ? workspace : nullptr;
}

bool has_wide_gradient(const rb_problem *problem, int64_t taps) {
    return problem->alg == RB_MAX && is_integer_problem(problem) &&
           (problem->tensors[RB_DIFF_DST].type == RB_S32 || taps > EXACT_BYTE_SUMS);
}

bool keeps_type_and_units(const rb_problem *problem) {
    const rb_tensor *src = &problem->tensors[RB_SRC];
    const rb_tensor *dst = &problem->tensors[RB_DST];
    return src->type == dst->type && src->scale == dst->scale && src->zero_point == dst->zero_point;
}

bool is_plain_or_relu(const rb_problem *problem) {
    return problem->post_op_count == 0 ||
           (problem->post_op_count == 1 && problem->post_ops[0].alg == RB_RELU &&
            problem->post_ops[0].alpha == 0);
}

bool spoils_padding(const rb_problem *problem, bool has_empty_maxima) {
    const rb_tensor *dst = &problem->tensors[RB_DST];
    const bool clamps_zero =
        problem->has_clamp && (problem->clamp_low > 0 || problem->clamp_high < 0);
    return has_padding(dst) && (clamps_zero || has_empty_maxima || dst->zero_point != 0 ||
                                problem->tensors[RB_SRC].zero_point != 0);
}

const map_plan *plan_gather(kernel *k, const space *order, rb_type tile_type) {
    const rb_tensor *given = &k->problem->tensors[RB_DIFF_DST];
    map_plan *plan = map_begin(k, order, given->type == RB_S32 && rb_type_is_integer(tile_type));
    if (!plan) {
        return nullptr;
    }
    rb_tensor tile = *given;
    tile.type = tile_type;
    map_argument(plan, STEP_LOAD, RB_DIFF_DST);
    return map_end(plan, &tile, nullptr) ? plan : nullptr;
}

const map_plan *plan_epilogue(kernel *k, const space *order, rb_type tile_type, map_scaling scaling,
                              int64_t divisor) {
    const rb_arg output = k->problem->dir == RB_BACKWARD ? RB_DIFF_SRC : RB_DST;
    map_plan *plan = map_begin(
        k, order, tile_type == TYPE_F64 || (tile_type == RB_S32 && is_integer_problem(k->problem)));
    if (!plan) {
        return nullptr;
    }
    if (divisor == 1) {
        map_tile_input(plan, tile_type, scaling);
    } else {
        map_tile_input(plan, tile_type, (map_scaling){scaling.zero_point, 1, 0});
        map_function(plan, STEP_DIVIDE, (float)divisor, 0);
    }
    if (divisor != 1 && scaling.scale != 1) {
        map_function(plan, RB_LINEAR, scaling.scale, 0);
    }
    map_post_ops(plan);
    return map_end(plan, &k->problem->tensors[output], &k->buffers[output]) ? plan : nullptr;
}
