/* A maximum's gradient, at a cost that does not grow with the window. For one piece of the source's
 * gradient at a time, it starts from zeros, and adds each window's gradient where its maximum was.
 * A work unit is one element of that gradient.
 *
 * A row is one step of the outermost pooled axis, and a plane is all of its steps. */
#ifndef KERNELS_BOX_SCATTER_H
#define KERNELS_BOX_SCATTER_H

#include "box/plan.h"

enum { WINDOWS_AT_ONCE = 2048 };

/* Elements of the source, and windows. */
typedef struct {
    int64_t inputs;
    int64_t windows;
} extent;

typedef struct {
    const kernel *owner;
    const pool_axis *rows;
    extent row;
    extent plane;
    /* Where the windows of some rows or planes start. Those that follow start a period later. */
    const int32_t *origins;
    extent period;
    bool spans_planes;
    const int32_t *offsets; /* of each tap */
    uint32_t last_tap;
    const pool_workspace *workspace;
    int64_t piece;

    /* Where no windows overlap, gradients are stored straight in the tensor, with no epilogue. */
    rb_type type;
    const map_plan *gather; /* Null if the output's gradient is a dense run of that type */
    const map_plan *epilogue;
    size_t gradients_scratch;
    size_t sums_scratch;
} scatter_plan;

static inline rb_type gradient_type(const scatter_plan *plan) {
    return plan->type == TYPE_F64 ? RB_S32 : plan->type;
}

void run_scatter(const void *context, const share *work);

#endif
