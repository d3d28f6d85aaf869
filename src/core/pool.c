/* Pooling over a sliding window, of which global pooling is a case. */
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

static int64_t common_divisor(int64_t a, int64_t b) {
    return b == 0 ? a : common_divisor(b, a % b);
}

/* How many of the outputs 0 ... count - 1 have `first + output * stride` below `limit`. */
static int64_t outputs_below(int64_t limit, int64_t first, int64_t stride, int64_t count) {
    const int64_t below = limit > first ? (limit - first + stride - 1) / stride : 0;
    return below < count ? below : count;
}

/* Input positions along one axis that lie under some tap. Tap k of output o lands where tap
 * k + stride / g of output o - dilation / g does, so a position is counted at its last tap only. */
static int64_t needed_along(const rb_window *window, int64_t size, int64_t outputs) {
    const int64_t g = common_divisor(window->stride, window->dilation);
    int64_t needed = 0;
    for (int64_t tap = 0; tap < window->kernel; tap++) {
        const bool repeats =
            tap + window->stride / g < window->kernel && window->dilation / g < outputs;
        const int64_t count = repeats ? window->dilation / g : outputs;
        const int64_t first = tap * window->dilation - window->pad_begin;
        needed += outputs_below(size, first, window->stride, count) -
                  outputs_below(0, first, window->stride, count);
    }
    return needed;
}

static void count(const rb_problem *problem, cost *total) {
    const rb_tensor *src = &problem->tensors[RB_SRC];
    int64_t inputs = rb_tensor_elements(src);
    for (int axis = 2; axis < src->rank; axis++) {
        const int64_t size = src->dims[axis];
        const int64_t needed =
            needed_along(&problem->windows[axis - 2], size, problem->tensors[RB_DST].dims[axis]);
        inputs = inputs / size * needed;
        if (needed < size) {
            total->read[RB_SRC] = total->read[RB_SRC] / rb_tensor_padded_dim(src, axis) * needed;
        }
    }
    count_pooling(problem, inputs, total);
}

static const field_row rows[] = {
    ROW(FIELD_ALG, RB_SRC, alg),
    SHAPE_ROWS,
    ROW(FIELD_DIR, RB_SRC, dir),
    ROW(FIELD_KERNEL, RB_SRC, kernel),
    ROW(FIELD_STRIDE, RB_SRC, stride),
    ROW(FIELD_DILATION, RB_SRC, dilation),
    ROW(FIELD_PAD, RB_SRC, pad),
    ROW(FIELD_PAD_END, RB_SRC, pad_end),
    ROW(FIELD_CEIL, RB_SRC, ceil),
    SRC_ROWS,
    DST_ROWS,
    RESULT_ROWS,
};

const operator_info pool_operator = {
    .name = "pool",
    .algs = NAME_BIT(RB_MAX) | NAME_BIT(RB_AVG) | NAME_BIT(RB_AVG_PAD),
    .default_alg = RB_MAX,
    .min_rank = 3,
    .max_rank = 2 + RB_MAX_SPATIAL,
    .rows = rows,
    .row_count = sizeof rows / sizeof *rows,
    .assign_access = assign_pooling_access,
    .count = count,
};
