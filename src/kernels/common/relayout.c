#include "common/relayout.h"

#include "common/space.h"

#include <string.h>

typedef struct {
    const rb_tensor *given;
    rb_tensor plain;
    space order;
    void *const *given_buffer;
    char *copy;
    bool is_output;
} relayout;

static void copy_element(const relayout *plan, const int64_t index[RB_MAX_RANK]) {
    const size_t size = rb_type_size(plan->plain.type);
    char *given = *plan->given_buffer;
    int64_t plain_offset = 0;
    bool is_padding = false;
    for (int axis = 0; axis < plan->plain.rank; axis++) {
        given += rb_tensor_axis_offset(plan->given, axis, index[axis]) * (int64_t)size;
        plain_offset += index[axis] * plan->plain.strides[axis] * (int64_t)size;
        is_padding |= index[axis] >= plan->plain.dims[axis];
    }
    if (plan->is_output && is_padding) {
        memset(given, 0, size);
    } else if (plan->is_output) {
        memcpy(given, plan->copy + plain_offset, size);
    } else if (!is_padding) {
        memcpy(plan->copy + plain_offset, given, size);
    }
}

static void run_relayout(const void *context, const share *work) {
    const relayout *plan = context;
    for (int64_t position = work->begin; position < work->end; position++) {
        int64_t index[RB_MAX_RANK] = {0};
        int64_t rest = position;
        for (int i = plan->order.count - 1; i >= 0; i--) {
            const digit along = plan->order.digits[i];
            index[along.axis] += rest % along.size * along.weight;
            rest /= along.size;
        }
        copy_element(plan, index);
    }
}

static void add_copy(kernel *k, int arg, bool is_output) {
    const rb_tensor *given = &k->request->problem->tensors[arg];
    relayout *plan = kernel_allocate(k, sizeof *plan);
    if (plan) {
        *plan = (relayout){given,          plain_tensor(given), space_of(given),
                           &k->bound[arg], k->buffers[arg],     is_output};
        kernel_add_stage(k, (stage){run_relayout, plan, space_size(&plan->order), CACHE_LINE,
                                    given->access == RB_READ_AT_BIND ? AT_BIND : ON_TEAM});
    }
}

bool relayout_inputs(kernel *k) {
    rb_problem *plain = kernel_allocate(k, sizeof *plain);
    if (!plain) {
        return false;
    }
    *plain = *k->problem;
    plain->inplace = false;
    k->problem = plain;
    kernel_name(k, "slow_relayout");
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        rb_tensor *tensor = &plain->tensors[arg];
        *tensor = plain_tensor(tensor);
        if (tensor->access != RB_UNUSED) {
            k->buffers[arg] = kernel_allocate(k, rb_tensor_span(tensor));
            k->is_copy[arg] = true;
        }
        if (tensor->access != RB_UNUSED && tensor->access != RB_WRITE) {
            add_copy(k, arg, false);
        }
    }
    return k->status == RB_OK;
}

void relayout_outputs(kernel *k) {
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        const rb_access access = k->problem->tensors[arg].access;
        if (access == RB_WRITE || access == RB_READ_WRITE) {
            add_copy(k, arg, true);
        }
    }
}
