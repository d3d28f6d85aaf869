#include "operator.h"

static int64_t stored_bytes(const rb_tensor *tensor) {
    int64_t bytes = (int64_t)rb_type_size(tensor->type);
    for (int axis = 0; axis < tensor->rank; axis++) {
        bytes *= rb_tensor_padded_dim(tensor, axis);
    }
    return bytes;
}

void count_one_step_each(const rb_problem *problem, cost *total) {
    total->ops = rb_tensor_elements(&problem->tensors[RB_DST]);
}

cost problem_cost(const rb_problem *problem) {
    cost total = {};
    for (rb_arg arg = 0; arg < RB_ARG_COUNT; arg++) {
        const rb_tensor *tensor = &problem->tensors[arg];
        if (tensor->access == RB_READ || tensor->access == RB_READ_WRITE) {
            total.read[arg] = stored_bytes(tensor);
        }
        if (tensor->access == RB_WRITE || tensor->access == RB_READ_WRITE) {
            total.written[arg] = stored_bytes(tensor);
        }
    }
    operators[problem->op]->count(problem, &total);
    total.ops += problem->post_op_count * rb_tensor_elements(&problem->tensors[RB_DST]);
    total.bytes = total.workspace_read + total.workspace_written;
    for (rb_arg arg = 0; arg < RB_ARG_COUNT; arg++) {
        total.bytes += total.read[arg] + total.written[arg];
    }
    return total;
}
