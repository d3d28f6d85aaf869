/* The element-wise operators. Binary operations and PReLU are XNNPACK's binary_elementwise_nd. */
#include "plan.h"

#include <math.h>
#include <stdio.h>

enum { MAX_SLICES = 8192 };

static enum xnn_binary_operator operator_of(rb_alg alg) {
    switch (alg) {
    case RB_NO_ALG:
        return xnn_binary_prelu;
    case RB_ADD:
        return xnn_binary_add;
    case RB_SUB:
        return xnn_binary_subtract;
    case RB_MUL:
        return xnn_binary_multiply;
    case RB_DIV:
        return xnn_binary_divide;
    case RB_MIN:
        return xnn_binary_minimum;
    case RB_MAX:
        return xnn_binary_maximum;
    default:
        return xnn_binary_invalid;
    }
}

void add_binary_step(way *draft, const rb_problem *problem, const slice *part, rb_alg alg,
                     rb_arg first, rb_arg second) {
    const rb_tensor *tensors = problem->tensors;
    const struct xnn_quantization_params quantization[] = {quantization_of(&tensors[first]),
                                                           quantization_of(&tensors[second]),
                                                           quantization_of(&tensors[RB_DST])};
    step made = {.kind = STEP_BINARY,
                 .inputs = {slice_place(part, problem, first), slice_place(part, problem, second)},
                 .output = slice_place(part, problem, RB_DST)};
    enum xnn_status status = xnn_create_binary_elementwise_nd(
        operator_of(alg), datatype_of(tensors[RB_DST].type), &quantization[0], &quantization[1],
        &quantization[2], 0, &made.handle);
    if (status == xnn_status_success) {
        size_t shapes[2][RB_MAX_RANK + RB_MAX_BLOCKS];
        slice_shape(part, first, shapes[0]);
        slice_shape(part, second, shapes[1]);
        status = xnn_reshape_binary_elementwise_nd(made.handle, part->whole->rank, shapes[0],
                                                   part->whole->rank, shapes[1], part->pool);
    }
    add_step(draft, made, status);
}

static bool is_within(float ratio, int low_power) {
    return ratio >= ldexpf(1, low_power) && ratio < 256;
}

/* XNNPACK only asserts these limits of its fixed-point kernels. */
static bool scales_fit(const rb_problem *problem) {
    const float a = problem->tensors[RB_SRC].scale;
    const float b = problem->tensors[RB_SRC1].scale;
    const float output = problem->tensors[RB_DST].scale;
    if (problem->alg == RB_ADD || problem->alg == RB_SUB) {
        return is_within(a / output, -10) && is_within(b / output, -10);
    }
    return problem->alg != RB_MUL || is_within(a * b / output, -16);
}

static const char *eltwise_obstacle(const rb_problem *problem) {
    const rb_post_op function = rb_eltwise_function(problem);
    if (problem->tensors[RB_DST].type == RB_S32) {
        return "XNNPACK's unary operators are not for s32";
    }
    return has_function(&function) ? nullptr : "XNNPACK has no operator for this function";
}

static const char *obstacle(const rb_problem *problem) {
    if (problem->op == RB_ELTWISE) {
        return eltwise_obstacle(problem);
    }
    if (problem->op != RB_BINARY && problem->op != RB_PRELU) {
        return "the plug-in lacks this operator";
    }
    if (operator_of(problem->alg) == xnn_binary_invalid) {
        return "XNNPACK has no comparisons and no select";
    }
    if (problem->tensors[RB_DST].type == RB_S32 && problem->alg != RB_MIN &&
        problem->alg != RB_MAX) {
        return "XNNPACK's s32 arithmetic wraps instead of saturating";
    }
    return scales_fit(problem) ? nullptr
                               : "the scales are too far apart for XNNPACK's 8-bit kernels";
}

static const char *operator_name(const rb_problem *problem) {
    return problem->op == RB_ELTWISE ? "unary_elementwise_nc" : "binary_elementwise_nd";
}

static void add_first_step(way *draft, const rb_problem *problem, const slice *part) {
    if (problem->op == RB_ELTWISE) {
        const rb_post_op function = rb_eltwise_function(problem);
        add_function_step(draft, problem, part, &function, RB_SRC);
    } else {
        add_binary_step(draft, problem, part, problem->alg, RB_SRC, RB_SRC1);
    }
}

/* An 8-bit sum is in fixed point, with 20 bits for the larger of its two multipliers, and an 8-bit
 * leaky relu has 8 bits for its slope. */
static uint32_t relaxations_for(const rb_problem *problem) {
    const rb_alg alg = problem->alg;
    const size_t size = rb_type_size(problem->tensors[RB_DST].type);
    const bool is_fixed_point =
        alg == RB_ADD || alg == RB_SUB || (alg == RB_RELU && problem->alpha != 0);
    if (size == 1) {
        return RB_RELAX_TIES | (is_fixed_point ? RB_RELAX_ONE_UNIT : 0);
    }
    return size == 2 && problem->op == RB_ELTWISE ? RB_RELAX_NARROW_FUNCTIONS : 0;
}

static way make_way(const plan *owner, const view *whole, size_t slice_rows) {
    const rb_problem *problem = owner->problem;
    const size_t rows = whole->sizes[RB_DST][0];
    way draft = {.slice_count = (rows + slice_rows - 1) / slice_rows};
    for (size_t first = 0; first < rows && !draft.failed; first += slice_rows) {
        const slice part = {whole, first, rows - first < slice_rows ? rows - first : slice_rows,
                            draft.slice_count == 1 ? team_pool(owner->members) : nullptr};
        add_first_step(&draft, problem, &part);
        add_tail(&draft, problem, &part, false);
    }
    draft.relaxations = relaxations_for(problem);
    snprintf(draft.name, sizeof draft.name, "%s", operator_name(problem));
    return draft;
}

static void add_sliced_way(plan *owner, const view *whole, size_t slice_bytes) {
    const size_t rows = whole->sizes[RB_DST][0];
    const size_t row_bytes = rb_tensor_span(&owner->problem->tensors[RB_DST]) / rows;
    const size_t slice_rows = (slice_bytes + row_bytes - 1) / row_bytes;
    if (slice_rows < rows && rows / slice_rows <= MAX_SLICES) {
        way draft = make_way(owner, whole, slice_rows);
        snprintf(draft.name, sizeof draft.name, "%s in slices of %zu KB",
                 operator_name(owner->problem), slice_rows * row_bytes / 1024);
        keep_way(owner, &draft);
    }
}

const char *plan_map(plan *owner) {
    const char *reason = obstacle(owner->problem);
    if (reason != nullptr) {
        return reason;
    }
    view whole;
    if (!view_tensors(owner->problem, RB_SRC, &whole)) {
        return "XNNPACK needs dense tensors with their axes in one order";
    }
    way draft = make_way(owner, &whole, whole.sizes[RB_DST][0]);
    const bool has_several_passes = draft.step_count > 1;
    keep_way(owner, &draft);
    /* XNNPACK fuses nothing into these operators. Slices let later passes stay in L1 or L2. */
    if (has_several_passes) {
        add_sliced_way(owner, &whole, (size_t)8 << 10);
        add_sliced_way(owner, &whole, (size_t)32 << 10);
        add_sliced_way(owner, &whole, (size_t)128 << 10);
    }
    return nullptr;
}
