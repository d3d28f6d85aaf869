#include "answer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

rb_status answer(rb_kernel_info *info, rb_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(info->reason, sizeof info->reason, format, arguments);
    va_end(arguments);
    return status;
}

rb_status create_kernel(size_t size, plan_maker *make_plan, void (*destroy)(void *kernel),
                        const rb_request *request, void **kernel, rb_kernel_info *info) {
    void *made = calloc(1, size);
    if (made == nullptr) {
        return answer(info, RB_FAILED, "out of memory");
    }
    const rb_status status = make_plan(made, request, info);
    if (status != RB_OK) {
        destroy(made);
        return status;
    }
    info->threads_used = request->threads;
    *kernel = made;
    return RB_OK;
}

static bool is_approximated(rb_alg alg) {
    return alg >= RB_SWISH && alg <= RB_GELU_ERF;
}

bool uses_approximation(const rb_problem *problem) {
    bool found = is_approximated(problem->alg);
    for (int i = 0; i < problem->post_op_count; i++) {
        found = found || is_approximated(problem->post_ops[i].alg);
    }
    return found;
}

int64_t window_overhang(const rb_problem *problem, int spatial_axis) {
    const rb_window *window = &problem->windows[spatial_axis];
    const int64_t inputs = problem->tensors[RB_SRC].dims[2 + spatial_axis];
    const int64_t outputs = problem->tensors[RB_DST].dims[2 + spatial_axis];
    const int64_t span = (window->kernel - 1) * window->dilation + 1;
    return (outputs - 1) * window->stride + span - window->pad_begin - inputs;
}

bool touches_padding(const rb_problem *problem) {
    for (int axis = 0; axis < problem->tensors[RB_SRC].rank - 2; axis++) {
        const rb_window *window = &problem->windows[axis];
        if (window->pad_begin > 0 || (window->pad_end > 0 && window_overhang(problem, axis) > 0)) {
            return true;
        }
    }
    return false;
}

bool has_empty_window(const rb_problem *problem) {
    for (int axis = 2; axis < problem->tensors[RB_SRC].rank; axis++) {
        const rb_window *window = &problem->windows[axis - 2];
        for (int64_t output = 0; output < problem->tensors[RB_DST].dims[axis]; output++) {
            const int64_t start = output * window->stride - window->pad_begin;
            const int64_t skipped =
                start < 0 ? (window->dilation - 1 - start) / window->dilation : 0;
            if (skipped >= window->kernel ||
                start + skipped * window->dilation >= problem->tensors[RB_SRC].dims[axis]) {
                return true;
            }
        }
    }
    return false;
}
