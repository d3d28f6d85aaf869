/* One element-wise function of one tensor. */
#include "operator.h"

#include <math.h>

/* Each function as it is commonly meant: swish is SiLU, and hardswish is MobileNetV3's. */
static const rb_post_op usual[RB_ALG_COUNT] = {
    [RB_LINEAR] = {.alpha = 1},
    [RB_CLIP] = {.alpha = -INFINITY, .beta = INFINITY},
    [RB_SWISH] = {.alpha = 1},
    [RB_HARDSWISH] = {.alpha = 1.0F / 6, .beta = 0.5F},
};

/* `place` is 0 for alpha and 1 for beta. `parameter` starts with the usual value. */
static bool read_parameter(builder *state, slice value, int place, float *parameter) {
    const rb_alg alg = state->problem->alg;
    const bool applies = place < parameter_count(alg);
    if (value.start == nullptr || means_none(value) ||
        (!applies && state->values->is_default[state->current])) {
        return true;
    }
    if (!parse_parameter(value, alg, parameter)) {
        return reject(state, "'%.*s' is not a finite number in f32's range, such as 0.1",
                      SLICE_ARGS(value));
    }
    return applies || *parameter == 0 ||
           reject(state, "does not apply to %s; remove it, or move it under 'defaults'",
                  alg_name(alg));
}

static FIELD_READER(alpha) {
    state->problem->alpha = usual[state->problem->alg].alpha;
    return read_parameter(state, value, 0, &state->problem->alpha);
}

static FIELD_READER(beta) {
    rb_problem *problem = state->problem;
    problem->beta = usual[problem->alg].beta;
    if (!read_parameter(state, value, 1, &problem->beta)) {
        return false;
    }
    return problem->alg != RB_CLIP || problem->alpha <= problem->beta ||
           reject(state, "clip's high bound %g is below its low bound, alpha, which is %g",
                  problem->beta, problem->alpha);
}

static FIELD_WRITER(alpha) {
    if (problem->alpha != usual[problem->alg].alpha) {
        text_add_real(text, problem->alpha, RB_F32);
    }
}

static FIELD_WRITER(beta) {
    if (problem->beta != usual[problem->alg].beta) {
        text_add_real(text, problem->beta, RB_F32);
    }
}

static const field_row rows[] = {
    ROW(FIELD_ALG, RB_SRC, alg),         SHAPE_ROWS,  ROW(FIELD_ALPHA, RB_SRC, alpha),
    ROW(FIELD_BETA, RB_SRC, beta),       SRC_ROWS,    DST_ROWS,
    ROW(FIELD_INPLACE, RB_DST, inplace), RESULT_ROWS,
};

const operator_info eltwise_operator = {
    .name = "eltwise",
    .algs = FUNCTION_NAMES,
    .default_alg = RB_RELU,
    .min_rank = 1,
    .max_rank = RB_MAX_RANK,
    .rows = rows,
    .row_count = sizeof rows / sizeof *rows,
    /* However costly the function, a table of its results would need no more. */
    .count = count_one_step_each,
};
