#include "operators.h"
#include "sum.h"

static interval source_gradient(reference *ref, const int64_t *at) {
    const interval x = real_at(ref, RB_SRC, at);
    const interval dy = real_at(ref, RB_DIFF_DST, at);
    const interval sloped = combined(&ref->rules, RB_MUL, dy, real_at(ref, RB_SRC1, at));
    if (!(x.exact > 0)) {
        return sloped;
    }
    return x.low > 0 ? dy : joined(dy, sloped);
}

/* Steps `at` to the next element of the source that shares its weight; false after the last. */
static bool next_sharing_weight(const rb_problem *problem, int64_t *at) {
    const rb_tensor *src = &problem->tensors[RB_SRC];
    for (int axis = src->rank - 1; axis >= 0; axis--) {
        if (problem->tensors[RB_SRC1].dims[axis] == 1) {
            if (++at[axis] < src->dims[axis]) {
                return true;
            }
            at[axis] = 0;
        }
    }
    return false;
}

/* How many elements in a row, in logical order, share a weight. */
static int64_t shared_run(const rb_problem *problem) {
    const rb_tensor *weights = &problem->tensors[RB_SRC1];
    int64_t run = 1;
    for (int axis = weights->rank - 1; axis >= 0 && weights->dims[axis] == 1; axis--) {
        run *= problem->tensors[RB_SRC].dims[axis];
    }
    return run;
}

static interval weight_gradient(reference *ref, const int64_t *weight_at) {
    const rb_problem *problem = ref->problem;
    const rb_tensor *src = &problem->tensors[RB_SRC];
    const bool in_runs = shared_run(problem) >= PAGE_VALUES;
    sum products = {.in_integers = ref->rules.in_integers,
                    .watch_grid = ref_terms(problem, RB_DIFF_SRC1) > REF_LONG_SUM};
    int64_t at[RB_MAX_RANK] = {};
    memcpy(at, weight_at, (size_t)src->rank * sizeof *at);
    do {
        const int64_t index = index_at(ref, RB_SRC, at);
        pages *xs = &ref->inputs[RB_SRC];
        pages *dys = &ref->inputs[RB_DIFF_DST];
        const double x = in_runs ? pages_at(xs, index) : pages_at_uncached(xs, index);
        const double dy = in_runs ? pages_at(dys, index) : pages_at_uncached(dys, index);
        ref->rules.met_non_finite |= !isfinite(x) || !isfinite(dy);
        if (products.in_integers) {
            products.whole += x > 0 ? 0 : (int64_t)x * (int64_t)dy;
        } else {
            sum_add(&products, x > 0 ? 0 : x * dy);
        }
    } while (next_sharing_weight(problem, at));
    const int conversions = (src->type == RB_S32) + (problem->tensors[RB_DIFF_DST].type == RB_S32);
    return sum_total(&ref->rules, &products, RB_F32, 1 + conversions);
}

static interval prelu_element(reference *ref, rb_arg output, const int64_t *at) {
    if (output == RB_DST) {
        return leaky(&ref->rules, real_at(ref, RB_SRC, at), real_at(ref, RB_SRC1, at));
    }
    return output == RB_DIFF_SRC ? source_gradient(ref, at) : weight_gradient(ref, at);
}

FLATTENED void prelu_elements(reference *ref, rb_arg output, const ref_batch *batch,
                              interval values[]) {
    for (int i = 0; i < batch->count; i++) {
        values[i] = prelu_element(ref, output, batch->at[i]);
    }
}
