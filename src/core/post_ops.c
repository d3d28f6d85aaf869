/* Chains of post-ops, in benchdnn's spelling. */
#include "operator.h"

#include "core/types.h"

#include <math.h>

/* An id uses the first that fits. */
static const struct {
    const char *name;
    unsigned mask;
} policies[] = {{"common", 0},    {"per_oc", 2},     {"per_tensor", ~0U},
                {"per_dim_0", 1}, {"per_dim_01", 3}, {"per_dim_2", 4},
                {"per_dim_3", 8}, {"per_dim_1", 2},  {"per_ocic", 3}};
enum { POLICY_COUNT = sizeof policies / sizeof *policies };

int parameter_count(rb_alg alg) {
    if (alg == RB_SUM || alg == RB_LINEAR || alg == RB_CLIP || alg == RB_HARDSWISH) {
        return 2;
    }
    return alg == RB_RELU || alg == RB_SWISH;
}

static float default_alpha(rb_alg alg) {
    return alg == RB_SUM ? 1 : 0;
}

bool parse_parameter(slice text, rb_alg alg, float *parameter) {
    double number = 0;
    if (!slice_to_real(text, &number) || !type_can_take(RB_F32, number) || isnan(number) ||
        (isinf(number) && alg != RB_CLIP)) {
        return false;
    }
    *parameter = (float)number + 0.0F; /* adding zero turns -0 into 0 */
    return true;
}

static bool read_parameter(builder *state, slice *rest, rb_alg alg, float *parameter) {
    if (rest->start == nullptr) {
        return true;
    }
    const slice part = slice_cut(rest, ':');
    return parse_parameter(part, alg, parameter) ||
           reject(state,
                  "'%.*s' after %s is not a finite number; write it as in linear:0.5:-1, and "
                  "join post-ops with +",
                  SLICE_ARGS(part), alg_name(alg));
}

/* benchdnn lets any of these have three numbers, and uses only those that mean something. */
static bool read_element_wise(builder *state, slice *rest, rb_post_op *post_op) {
    float numbers[3] = {};
    for (int i = 0; i < 3; i++) {
        if (!read_parameter(state, rest, post_op->alg, &numbers[i])) {
            return false;
        }
    }
    post_op->alpha = parameter_count(post_op->alg) > 0 ? numbers[0] : 0;
    post_op->beta = parameter_count(post_op->alg) > 1 ? numbers[1] : 0;
    if (post_op->alg == RB_CLIP && post_op->alpha > post_op->beta) {
        return reject(state, "clip's low bound %g is above its high bound %g; write clip:LOW:HIGH",
                      post_op->alpha, post_op->beta);
    }
    return true;
}

static bool read_sum(builder *state, slice *rest, rb_post_op *post_op) {
    rb_tensor *dst = &state->problem->tensors[RB_DST];
    if (state->problem->inplace) {
        return reject(state, "sum needs an output of its own; set inplace to false");
    }
    dst->access = RB_READ_WRITE;
    post_op->alpha = default_alpha(RB_SUM);
    if (!read_parameter(state, rest, RB_SUM, &post_op->alpha) ||
        !read_parameter(state, rest, RB_SUM, &post_op->beta)) {
        return false;
    }
    if (post_op->alpha != 0 && !isnormal(post_op->alpha * dst->scale)) {
        return reject(state, "sum's scale %g, times the output's %g, is outside f32's range",
                      post_op->alpha, dst->scale);
    }
    if (post_op->beta != floorf(post_op->beta)) {
        return reject(state, "sum's zero point %g is not whole; write sum:SCALE:ZERO_POINT",
                      post_op->beta);
    }
    if (rest->start != nullptr && name_find(NAMES_TYPE, slice_cut(rest, ':')) != (int)dst->type) {
        return reject(state, "sum reads the output in its own type, %s; leave the type out",
                      type_name(dst->type));
    }
    return true;
}

static bool read_mask(builder *state, slice value, unsigned *mask) {
    const char *names[POLICY_COUNT];
    int64_t number = 0;
    for (size_t i = 0; i < POLICY_COUNT; i++) {
        names[i] = policies[i].name;
        if (slice_is(value, names[i])) {
            *mask = policies[i].mask;
            return true;
        }
    }
    if (!slice_to_whole(value, &number) || number < 0 || number > INT32_MAX) {
        return reject(state, "'%.*s' is not a mask; give a bit for each axis that varies, or %s",
                      SLICE_ARGS(value), suggest("", names, POLICY_COUNT).text);
    }
    *mask = (unsigned)number;
    return true;
}

static layout default_operand_layout(const rb_problem *problem, const rb_tensor *operand) {
    const rb_tensor *dst = &problem->tensors[RB_DST];
    return layout_for_operand(layout_of(dst), operand, dst);
}

/* TYPE[:MASK[:TAG]] */
static bool read_operand(builder *state, slice *rest, rb_alg alg, rb_tensor *operand) {
    int type = 0;
    unsigned mask = 0;
    if (rest->start == nullptr) {
        return reject(state, "%s needs its operand's type, as in %s:f32 or %s:f32:per_oc",
                      alg_name(alg), alg_name(alg), alg_name(alg));
    }
    if (!read_name(state, slice_cut(rest, ':'), NAMES_TYPE, ALL_NAMES, &type) ||
        (rest->start != nullptr && !read_mask(state, slice_cut(rest, ':'), &mask))) {
        return false;
    }
    operand->access = RB_READ;
    operand->type = (rb_type)type;
    shape_by_mask(operand, &state->problem->tensors[RB_DST], mask);
    layout wanted = default_operand_layout(state->problem, operand);
    const slice tag = rest->start != nullptr ? slice_cut(rest, ':') : slice_of("any");
    if (!slice_is(tag, "any") && !read_layout_tag(state, tag, &wanted)) {
        return false;
    }
    return layout_apply(&wanted, operand) || reject_too_large(state);
}

static bool read_post_op(builder *state, slice link) {
    rb_problem *problem = state->problem;
    slice rest = link;
    int alg = 0;
    if (problem->post_op_count == RB_MAX_POST_OPS) {
        return reject(state, "the chain is too long; the limit is %d", RB_MAX_POST_OPS);
    }
    if (!read_name(state, slice_cut(&rest, ':'), NAMES_ALG, POST_OP_NAMES, &alg)) {
        return false;
    }
    const int index = problem->post_op_count++;
    rb_post_op *post_op = &problem->post_ops[index];
    post_op->alg = (rb_alg)alg;
    bool valid = false;
    if (rb_alg_is_binary(post_op->alg)) {
        valid =
            read_operand(state, &rest, post_op->alg, &problem->tensors[RB_POST_OPERAND + index]);
    } else {
        valid = alg == RB_SUM ? read_sum(state, &rest, post_op)
                              : read_element_wise(state, &rest, post_op);
    }
    return valid &&
           (rest.start == nullptr ||
            reject(state, "'%.*s' has too many parts; join post-ops with +", SLICE_ARGS(link)));
}

FIELD_READER(post_ops) {
    bool valid = keep_if_forward(state, &value);
    while (valid && value.start != nullptr) {
        valid = read_post_op(state, slice_cut_link(&value));
    }
    return valid;
}

static void write_mask(const rb_tensor *operand, const rb_tensor *dst, text_buffer *text) {
    for (size_t i = 0; i < POLICY_COUNT; i++) {
        if (has_mask_shape(operand, dst, policies[i].mask)) {
            text_format(text, ":%s", policies[i].name);
            return;
        }
    }
    unsigned mask = 0;
    for (int axis = 0; axis < operand->rank; axis++) {
        mask |= operand->dims[axis] > 1 ? 1U << axis : 0;
    }
    text_format(text, ":%u", mask);
}

static void write_operand(const rb_problem *problem, const rb_tensor *operand, text_buffer *text) {
    const layout implied = default_operand_layout(problem, operand);
    const bool has_tag = !layout_matches(&implied, operand);
    text_format(text, ":%s", type_name(operand->type));
    if (has_tag || rb_tensor_elements(operand) > 1) {
        write_mask(operand, &problem->tensors[RB_DST], text);
    }
    if (has_tag) {
        const layout found = layout_of(operand);
        text_add(text, ":");
        layout_add_tag(text, &found);
    }
}

FIELD_WRITER(post_ops) {
    for (int i = 0; i < problem->post_op_count; i++) {
        const rb_post_op *post_op = &problem->post_ops[i];
        text_add(text, i > 0 ? "+" : "");
        text_add(text, alg_name(post_op->alg));
        if (rb_alg_is_binary(post_op->alg)) {
            write_operand(problem, &problem->tensors[RB_POST_OPERAND + i], text);
        }
        if (post_op->alpha != default_alpha(post_op->alg) || post_op->beta != 0) {
            text_add(text, ":");
            text_add_real(text, post_op->alpha, RB_F32);
        }
        if (post_op->beta != 0) {
            text_add(text, ":");
            text_add_real(text, post_op->beta, RB_F32);
        }
    }
}
