/* Pooling over the whole of each channel. */
#include "operator.h"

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
