/* Two operands, either of which may broadcast, combined element by element. */
#include "operator.h"

static void assign_access(rb_problem *problem) {
    if (problem->alg != RB_SELECT) {
        return;
    }
    const rb_tensor *src = &problem->tensors[RB_SRC];
    const layout dense = layout_of(src);
    rb_tensor *cond = &problem->tensors[RB_COND];
    cond->access = RB_READ;
    cond->type = RB_S8;
    shape_tensor(cond, src->rank, src->dims);
    layout_apply(&dense, cond);
}

static const field_row rows[] = {
    ROW(FIELD_ALG, RB_SRC, alg),
    SHAPE_ROWS,
    ROW(FIELD_SHAPE1, RB_SRC1, shape1),
    SRC_ROWS,
    SRC1_ROWS,
    DST_ROWS,
    ROW(FIELD_INPLACE, RB_DST, inplace),
    RESULT_ROWS,
};

const operator_info binary_operator = {
    .name = "binary",
    .algs = NAME_RANGE(RB_ADD, RB_SELECT),
    .default_alg = RB_ADD,
    .min_rank = 1,
    .max_rank = RB_MAX_RANK,
    .rows = rows,
    .row_count = sizeof rows / sizeof *rows,
    .assign_access = assign_access,
    .count = count_one_step_each,
};
