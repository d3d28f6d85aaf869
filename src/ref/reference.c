#include "operators.h"

#include <stdlib.h>

static operator_reference *const operators[RB_OP_COUNT] = {
    [RB_POOL] = pool_elements,   [RB_GLOBAL_POOL] = pool_elements, [RB_BINARY] = binary_elements,
    [RB_PRELU] = prelu_elements, [RB_ELTWISE] = eltwise_elements,
};

static void find_gains(const rb_problem *problem, arithmetic *rules) {
    const rb_tensor *tensors = problem->tensors;
    const double a = tensors[RB_SRC].scale;
    const double b = tensors[RB_SRC1].access == RB_UNUSED ? 1 : tensors[RB_SRC1].scale;
    const bool multiplies = problem->alg == RB_MUL || problem->op == RB_PRELU;
    const double gains[] = {1 / a, 1 / b, 1 / (double)tensors[RB_DST].scale,
                            multiplies ? 1 / (a * b) : 1, problem->alg == RB_DIV ? b / a : 1};
    for (size_t i = 0; i < sizeof gains / sizeof *gains; i++) {
        rules->least_gain = ref_min(rules->least_gain, gains[i]);
        rules->most_gain = ref_max(rules->most_gain, gains[i]);
    }
}

/* Whether integer inputs, if they are unscaled, have exact results. */
static bool can_be_exact(const rb_problem *problem) {
    const rb_alg alg = problem->alg;
    if (problem->post_op_count > 0) {
        return false;
    }
    if (problem->op == RB_ELTWISE) {
        return (alg == RB_RELU && problem->alpha == 0) || alg == RB_CLIP || alg == RB_ABS ||
               alg == RB_ROUND;
    }
    return !(problem->dir == RB_BACKWARD && rb_is_pooling(problem) && alg != RB_MAX);
}

static arithmetic arithmetic_of(const rb_problem *problem, bool allow_integers) {
    arithmetic rules = {
        .in_integers = allow_integers && can_be_exact(problem), .least_gain = 1, .most_gain = 1};
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        const rb_tensor *tensor = &problem->tensors[arg];
        if (tensor->access != RB_UNUSED) {
            rules.in_integers &= rb_type_is_integer(tensor->type) && tensor->scale == 1;
            rules.folds |= tensor->zero_point != 0 || !is_power_of_two(tensor->scale);
        }
    }
    rules.folds &= !rules.in_integers;
    if (problem->dir != RB_BACKWARD) {
        find_gains(problem, &rules);
    }
    return rules;
}

static bool open_inputs(reference *ref, ref_reader *read, void *source) {
    const rb_problem *problem = ref->problem;
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        const rb_tensor *tensor = &problem->tensors[arg];
        int64_t step = 1;
        for (int axis = tensor->rank - 1; axis >= 0; axis--) {
            ref->steps[arg][axis] = tensor->dims[axis] == 1 ? 0 : step;
            step *= tensor->dims[axis];
        }
        if (tensor->access != RB_UNUSED && tensor->access != RB_WRITE &&
            !pages_open(&ref->inputs[arg], read, source, arg, step)) {
            return false;
        }
    }
    return problem->dir != RB_BACKWARD || !rb_is_pooling(problem) ||
           pages_open(&ref->windows, read_windows, ref, RB_DST,
                      rb_tensor_elements(&problem->tensors[RB_DST]));
}

reference *ref_create(const rb_problem *problem, ref_reader *read, void *source) {
    reference *ref = calloc(1, sizeof *ref);
    if (!ref) {
        return nullptr;
    }
    ref->problem = problem;
    ref->strict = arithmetic_of(problem, true);
    ref->through_f32 = arithmetic_of(problem, false);
    if (rb_is_pooling(problem)) {
        find_spatial_axes(problem, ref->axes);
    }
    if (!open_inputs(ref, read, source)) {
        ref_free(ref);
        return nullptr;
    }
    return ref;
}

void ref_free(reference *ref) {
    if (ref) {
        for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
            pages_close(&ref->inputs[arg]);
        }
        pages_close(&ref->windows);
        free(ref);
    }
}

void ref_forget(reference *ref, rb_arg input) {
    pages_forget(&ref->inputs[input]);
    pages_forget(&ref->windows);
}

/* A step at a time, since the CPU can then work on several elements at once. Relaxations follow one
 * element's history in `rules`, so they need a batch of one. */
static void evaluate(reference *ref, rb_arg output, const ref_batch *batch, uint32_t relaxations,
                     ref_answer answers[]) {
    ref->rules = relaxations & RB_RELAX_S32_THROUGH_F32 ? ref->through_f32 : ref->strict;
    ref->rules.relaxations = relaxations;
    interval values[REF_BATCH];
    operators[ref->problem->op](ref, output, batch, values);
    apply_post_ops(ref, batch, values);
    find_stored(ref, output, values, batch->count, answers);
}

void batch_from(ref_batch *batch, const rb_tensor *tensor, int64_t first_index, int count) {
    batch->count = count;
    for (int axis = tensor->rank - 1; axis >= 0; axis--) {
        batch->at[0][axis] = first_index % tensor->dims[axis];
        first_index /= tensor->dims[axis];
    }
    for (int i = 1; i < count; i++) {
        bool carry = true;
        for (int axis = tensor->rank - 1; axis >= 0; axis--) {
            const int64_t next = batch->at[i - 1][axis] + carry;
            carry = next == tensor->dims[axis];
            batch->at[i][axis] = carry ? 0 : next;
        }
    }
}

void ref_elements(reference *ref, rb_arg output, int64_t first_index, int count,
                  ref_answer answers[]) {
    ref_batch batch;
    batch_from(&batch, &ref->problem->tensors[output], first_index, count);
    evaluate(ref, output, &batch, 0, answers);
}

ref_answer ref_element(reference *ref, rb_arg output, const int64_t *at, uint32_t relaxations) {
    ref_batch one;
    one.count = 1;
    memcpy(one.at[0], at, (size_t)ref->problem->tensors[output].rank * sizeof *at);
    ref_answer answer;
    evaluate(ref, output, &one, relaxations, &answer);
    return answer;
}

int64_t ref_terms(const rb_problem *problem, rb_arg output) {
    const rb_tensor *src = &problem->tensors[RB_SRC];
    if (output == RB_DIFF_SRC1) {
        return rb_tensor_elements(src) / rb_tensor_elements(&problem->tensors[RB_SRC1]);
    }
    int64_t terms = 1;
    for (int axis = 2; rb_is_pooling(problem) && axis < src->rank; axis++) {
        const rb_window *window = &problem->windows[axis - 2];
        const bool forward = output == RB_DST;
        const int64_t reach = forward ? window->kernel : (window->kernel - 1) / window->stride + 1;
        const int64_t size = problem->tensors[forward ? RB_SRC : RB_DST].dims[axis];
        terms *= reach < size ? reach : size;
    }
    return terms;
}
