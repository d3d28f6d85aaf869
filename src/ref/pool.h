/* What pooling's two directions share. Every problem is taken to have three spatial axes. */
#ifndef REF_POOL_H
#define REF_POOL_H

#include "operators.h"

/* The problem's own axis for spatial axis `i`; below 2 if it lacks that one. */
static inline int axis_number(const rb_problem *problem, int i) {
    return problem->tensors[RB_SRC].rank - RB_MAX_SPATIAL + i;
}

static inline int64_t coordinate_along(const rb_problem *problem, const int64_t *at, int i) {
    return axis_number(problem, i) < 2 ? 0 : at[axis_number(problem, i)];
}

static inline int64_t plane_of(const rb_problem *problem, const int64_t *at) {
    return at[0] * problem->tensors[RB_SRC].dims[1] + at[1];
}

/* Dividing by way of a reciprocal rounds the divisor, the reciprocal and the product. */
static inline int division_roundings(double divisor) {
    return is_power_of_two(divisor) ? 0 : 3;
}

void pool_gradients(reference *ref, const ref_batch *batch, interval values[]);

#endif
