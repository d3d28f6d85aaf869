/* Scales, zero points, post-ops and the clamp, as oneDNN attributes. */
#include "plan.h"

static const dnnl_alg_kind_t algorithms[RB_ALG_COUNT] = {
    [RB_ADD] = dnnl_binary_add,
    [RB_SUB] = dnnl_binary_sub,
    [RB_MUL] = dnnl_binary_mul,
    [RB_DIV] = dnnl_binary_div,
    [RB_MIN] = dnnl_binary_min,
    [RB_MAX] = dnnl_binary_max,
    [RB_GE] = dnnl_binary_ge,
    [RB_GT] = dnnl_binary_gt,
    [RB_LE] = dnnl_binary_le,
    [RB_LT] = dnnl_binary_lt,
    [RB_EQ] = dnnl_binary_eq,
    [RB_NE] = dnnl_binary_ne,
    [RB_RELU] = dnnl_eltwise_relu,
    [RB_LINEAR] = dnnl_eltwise_linear,
    [RB_CLIP] = dnnl_eltwise_clip,
    [RB_ABS] = dnnl_eltwise_abs,
    [RB_ROUND] = dnnl_eltwise_round,
    [RB_SWISH] = dnnl_eltwise_swish,
    [RB_LOGISTIC] = dnnl_eltwise_logistic,
    [RB_EXP] = dnnl_eltwise_exp,
    [RB_TANH] = dnnl_eltwise_tanh,
    [RB_GELU_TANH] = dnnl_eltwise_gelu_tanh,
    [RB_GELU_ERF] = dnnl_eltwise_gelu_erf,
    [RB_HARDSWISH] = dnnl_eltwise_hardswish,
};

dnnl_alg_kind_t algorithm_of(rb_alg alg) {
    return algorithms[alg];
}

static void note(recipe *draft, dnnl_status_t status) {
    draft->failed = draft->failed || status != dnnl_success;
}

recipe recipe_start() {
    recipe draft = {.pending_scale = 1};
    note(&draft, dnnl_primitive_attr_create(&draft.attributes));
    note(&draft, dnnl_post_ops_create(&draft.chain));
    /* With the scratch memory in our hands, a run allocates nothing. */
    note(&draft,
         dnnl_primitive_attr_set_scratchpad_mode(draft.attributes, dnnl_scratchpad_mode_user));
    return draft;
}

void recipe_free(recipe *draft) {
    dnnl_post_ops_destroy(draft->chain);
    dnnl_primitive_attr_destroy(draft->attributes);
}

void add_buffer(recipe *draft, int name, rb_arg arg) {
    draft->arguments.items[draft->arguments.count++] = (argument){.name = name, .arg = arg};
}

void add_constant(recipe *draft, int name, float value) {
    draft->arguments.items[draft->arguments.count++] =
        (argument){.name = name, .is_constant = true, .constant = value};
}

void add_scale(recipe *draft, int name, float scale) {
    if (scale != 1) {
        note(draft, dnnl_primitive_attr_set_scales_mask(draft->attributes, name, 0));
        add_constant(draft, DNNL_ARG_ATTR_SCALES | name, scale);
    }
}

void add_linear(recipe *draft, double scale, double shift) {
    draft->pending_scale *= scale;
    draft->pending_shift = draft->pending_shift * scale + shift;
}

void add_dequantization(recipe *draft, const rb_tensor *tensor) {
    add_linear(draft, tensor->scale, -(double)tensor->scale * tensor->zero_point);
}

static void add_eltwise(recipe *draft, rb_alg alg, double alpha, double beta) {
    note(draft,
         dnnl_post_ops_append_eltwise(draft->chain, algorithms[alg], (float)alpha, (float)beta));
}

static void flush_linear(recipe *draft) {
    if ((float)draft->pending_scale != 1 || draft->pending_shift != 0) {
        add_eltwise(draft, RB_LINEAR, draft->pending_scale, draft->pending_shift);
    }
    draft->pending_scale = 1;
    draft->pending_shift = 0;
}

void add_function(recipe *draft, rb_post_op function) {
    flush_linear(draft);
    add_eltwise(draft, function.alg, function.alpha, function.beta);
}

void add_binary_post_op(recipe *draft, const plan *owner, rb_alg alg, rb_arg operand) {
    flush_linear(draft);
    const int position = dnnl_post_ops_len(draft->chain);
    add_buffer(draft, DNNL_ARG_ATTR_MULTIPLE_POST_OP(position) | DNNL_ARG_SRC_1, operand);
    note(draft,
         dnnl_post_ops_append_binary(draft->chain, algorithms[alg], owner->layouts[operand]));
}

/* oneDNN's binary takes no zero point for a sum, so it becomes a shift. */
void add_sum(recipe *draft, const rb_post_op *sum, const rb_tensor *dst) {
    const float scale = sum->alpha * dst->scale;
    flush_linear(draft);
    note(draft, dnnl_post_ops_append_sum(draft->chain, scale, 0, dnnl_data_type_undef));
    add_linear(draft, 1, -scale * ((double)dst->zero_point + sum->beta));
}

static void add_post_op(recipe *draft, const plan *owner, int index) {
    const rb_post_op *post_op = &owner->problem->post_ops[index];
    if (post_op->alg == RB_SUM) {
        add_sum(draft, post_op, &owner->problem->tensors[RB_DST]);
    } else if (rb_alg_is_binary(post_op->alg)) {
        add_binary_post_op(draft, owner, post_op->alg, (rb_arg)(RB_POST_OPERAND + index));
    } else {
        add_function(draft, *post_op);
    }
}

bool recipe_finish(recipe *draft, const plan *owner) {
    const rb_problem *problem = owner->problem;
    const rb_tensor *dst = &problem->tensors[RB_DST];
    for (int index = 0; index < problem->post_op_count; index++) {
        add_post_op(draft, owner, index);
    }
    if (problem->dir != RB_BACKWARD) {
        add_linear(draft, 1.0 / dst->scale, dst->zero_point);
        flush_linear(draft);
    }
    /* The bounds are values of the type, so to clamp before rounding is to clamp after it. */
    if (problem->has_clamp) {
        add_eltwise(draft, RB_CLIP, problem->clamp_low, problem->clamp_high);
    }
    note(draft, dnnl_primitive_attr_set_post_ops(draft->attributes, draft->chain));
    return !draft->failed;
}
