/* PReLU: negative values are multiplied by weights, which may broadcast. */
#include "operator.h"

static void assign_access(rb_problem *problem) {
    if (problem->dir == RB_BACKWARD) {
        assign_gradients(problem, RB_READ);
        problem->tensors[RB_DIFF_SRC1] = problem->tensors[RB_SRC1];
        problem->tensors[RB_DIFF_SRC1].access = RB_WRITE;
    }
}

/* A comparison and a product; the weights' gradient adds a product and a sum. */
static void count(const rb_problem *problem, cost *total) {
    total->ops =
        rb_tensor_elements(&problem->tensors[RB_SRC]) * (problem->dir == RB_BACKWARD ? 4 : 2);
}

static const field_row rows[] = {
    SHAPE_ROWS,
    ROW(FIELD_DIR, RB_SRC, dir),
    ROW(FIELD_SHAPE1, RB_SRC1, shape1),
    SRC_ROWS,
    SRC1_ROWS,
    DST_ROWS,
    ROW(FIELD_INPLACE, RB_DST, inplace),
    RESULT_ROWS,
};

const operator_info prelu_operator = {
    .name = "prelu",
    .min_rank = 1,
    .max_rank = RB_MAX_RANK,
    .rows = rows,
    .row_count = sizeof rows / sizeof *rows,
    .assign_access = assign_access,
    .count = count,
};
