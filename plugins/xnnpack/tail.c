/* Post-ops and the clamp. XNNPACK stores the output between operators, which is harmless only for
 * f32, or where what follows is a clamp: that commutes with rounding. */
#include "plan.h"

#include <math.h>

/* How many post-ops come before the clamps that end the chain. */
static int leading_post_ops(const rb_problem *problem) {
    int count = problem->post_op_count;
    while (count > 0 && is_bound(&problem->post_ops[count - 1])) {
        count--;
    }
    return count;
}

bool tail_is_only_bounds(const rb_problem *problem) {
    return leading_post_ops(problem) == 0;
}

static bounds then_clamp(bounds first, bounds second) {
    return (bounds){fminf(fmaxf(first.low, second.low), second.high),
                    fminf(fmaxf(first.high, second.low), second.high)};
}

static bounds range_of(rb_type type) {
    if (type == RB_S8) {
        return (bounds){INT8_MIN, INT8_MAX};
    }
    return type == RB_U8 ? (bounds){0, UINT8_MAX} : (bounds){-INFINITY, INFINITY};
}

bounds final_bounds(const rb_problem *problem) {
    const rb_tensor *dst = &problem->tensors[RB_DST];
    bounds range = {-INFINITY, INFINITY};
    for (int i = leading_post_ops(problem); i < problem->post_op_count; i++) {
        range = then_clamp(range, bounds_of(&problem->post_ops[i]));
    }
    if (rb_type_is_integer(dst->type)) {
        range.low = rintf(range.low / dst->scale) + (float)dst->zero_point;
        range.high = rintf(range.high / dst->scale) + (float)dst->zero_point;
    }
    if (problem->has_clamp) {
        range = then_clamp(range, (bounds){(float)problem->clamp_low, (float)problem->clamp_high});
    }
    return then_clamp(range, range_of(dst->type));
}

const char *tail_obstacle(const rb_problem *problem) {
    const rb_type type = problem->tensors[RB_DST].type;
    if (type == RB_S32 && (problem->post_op_count > 0 || problem->has_clamp)) {
        return "XNNPACK's clamp takes f32 bounds, which cannot hold every s32";
    }
    if (type != RB_F32 && !tail_is_only_bounds(problem)) {
        return "XNNPACK would round to the output's type before each post-op";
    }
    for (int i = 0; i < problem->post_op_count; i++) {
        const rb_post_op *post_op = &problem->post_ops[i];
        const bool is_arithmetic = post_op->alg >= RB_ADD && post_op->alg <= RB_MAX;
        if (!is_arithmetic && !has_function(post_op)) {
            return "XNNPACK has no operator for one of the post-ops";
        }
    }
    return nullptr;
}

void add_tail(way *draft, const rb_problem *problem, const slice *part, bool clamped) {
    for (int i = 0; i < leading_post_ops(problem); i++) {
        const rb_post_op *post_op = &problem->post_ops[i];
        if (rb_alg_is_binary(post_op->alg)) {
            add_binary_step(draft, problem, part, post_op->alg, RB_DST,
                            (rb_arg)(RB_POST_OPERAND + i));
        } else {
            add_function_step(draft, problem, part, post_op, RB_DST);
        }
    }
    const bounds range = final_bounds(problem);
    const bounds whole = range_of(problem->tensors[RB_DST].type);
    if (!clamped && (range.low > whole.low || range.high < whole.high)) {
        add_function_step(draft, problem, part, &(rb_post_op){RB_CLIP, range.low, range.high},
                          RB_DST);
    }
}
