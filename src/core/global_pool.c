/* Pooling over the whole of each channel, and what it shares with pooling over a window. */
#include "operator.h"

void assign_pooling_access(rb_problem *problem) {
    if (problem->dir == RB_BACKWARD) {
        assign_gradients(problem, problem->alg == RB_MAX ? RB_READ_AT_BIND : RB_UNUSED);
    }
}

void count_pooling(const rb_problem *problem, int64_t needed_inputs, cost *total) {
    const int64_t outputs = rb_tensor_elements(&problem->tensors[RB_DST]);
    int64_t taps = 1;
    for (int axis = 2; axis < problem->tensors[RB_SRC].rank; axis++) {
        taps *= problem->windows[axis - 2].kernel;
    }
    const int64_t workspace = problem->alg != RB_MAX ? 0 : outputs * (taps <= 256 ? 1 : 4);
    total->workspace_written = problem->dir == RB_TRAIN ? workspace : 0;
    total->workspace_read = problem->dir == RB_BACKWARD ? workspace : 0;

    /* However windows share their work, each input is folded in once and each output takes a step.
     * An average's division is that step; a maximum's first input comes free. */
    const int64_t folds = problem->alg == RB_MAX ? needed_inputs - outputs : needed_inputs;
    total->ops = problem->dir != RB_BACKWARD && folds > outputs ? folds : outputs;
}

static FIELD_READER(whole_windows) {
    rb_problem *problem = state->problem;
    for (int axis = 2; axis < problem->tensors[RB_SRC].rank; axis++) {
        problem->windows[axis - 2] =
            (rb_window){.kernel = problem->tensors[RB_SRC].dims[axis], .stride = 1, .dilation = 1};
        problem->tensors[RB_DST].dims[axis] = 1;
    }
    return read_dir(state, value);
}

static void count(const rb_problem *problem, cost *total) {
    count_pooling(problem, rb_tensor_elements(&problem->tensors[RB_SRC]), total);
}

static const field_row rows[] = {
    ROW(FIELD_ALG, RB_SRC, alg),
    SHAPE_ROWS,
    {FIELD_DIR, RB_SRC, read_whole_windows, write_dir},
    SRC_ROWS,
    DST_ROWS,
    RESULT_ROWS,
};

const operator_info global_pool_operator = {
    .name = "global_pool",
    .algs = NAME_BIT(RB_AVG) | NAME_BIT(RB_MAX),
    .default_alg = RB_AVG,
    .min_rank = 3,
    .max_rank = 2 + RB_MAX_SPATIAL,
    .rows = rows,
    .row_count = sizeof rows / sizeof *rows,
    .assign_access = assign_pooling_access,
    .count = count,
};
