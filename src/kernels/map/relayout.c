#include "map/relayout.h"

#include "map/map.h"

/* A gradient has the layout of the tensor that it belongs to. */
static int owner_of(int arg) {
    return arg == RB_DIFF_SRC    ? RB_SRC
           : arg == RB_DIFF_SRC1 ? RB_SRC1
           : arg == RB_DIFF_DST  ? RB_DST
                                 : arg;
}

static void set_layout(kernel *k, rb_problem *problem, int owner, bool is_copy) {
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        const rb_tensor *given = &k->request->problem->tensors[arg];
        if (owner_of(arg) == owner) {
            problem->tensors[arg] = is_copy ? plain_tensor(given) : *given;
            k->is_copy[arg] = is_copy && given->access != RB_UNUSED;
        }
    }
}

bool relayout_inputs(kernel *k, bool (*is_taken)(const rb_problem *problem)) {
    rb_problem *problem = kernel_allocate(k, sizeof *problem);
    if (!problem) {
        return false;
    }
    *problem = *k->problem;
    k->problem = problem;
    kernel_name(k, "relayout");
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        set_layout(k, problem, arg, true);
    }
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        set_layout(k, problem, arg, false);
        set_layout(k, problem, arg, !is_taken(problem));
    }
    problem->inplace &= !k->is_copy[RB_SRC] && !k->is_copy[RB_DST];
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        const rb_tensor *copy = &problem->tensors[arg];
        if (k->is_copy[arg]) {
            k->buffers[arg] = kernel_allocate(k, rb_tensor_span(copy));
        }
        if (k->is_copy[arg] && copy->access != RB_WRITE) {
            map_copy(k, &k->request->problem->tensors[arg], &k->bound[arg], copy, &k->buffers[arg],
                     copy->access == RB_READ_AT_BIND ? AT_BIND : ON_TEAM);
        }
    }
    return k->status == RB_OK;
}

void relayout_outputs(kernel *k) {
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        const rb_tensor *copy = &k->problem->tensors[arg];
        if (k->is_copy[arg] && (copy->access == RB_WRITE || copy->access == RB_READ_WRITE)) {
            map_copy(k, copy, &k->buffers[arg], &k->request->problem->tensors[arg], &k->bound[arg],
                     ON_TEAM);
        }
    }
}
