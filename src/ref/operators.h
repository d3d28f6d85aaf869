/* What the reference's files share. An operator gives one element's real value, before post-ops. */
#ifndef REF_OPERATORS_H
#define REF_OPERATORS_H

#include "interval.h"
#include "pages.h"

struct reference {
    const rb_problem *problem;
    arithmetic strict;
    arithmetic through_f32; /* under RB_RELAX_S32_THROUGH_F32 */
    arithmetic rules;       /* for the element in hand */
    pages inputs[RB_ARG_COUNT];
    int64_t steps[RB_ARG_COUNT][RB_MAX_RANK]; /* of the logical index; 0 on an axis of size 1 */
    pages winners; /* backward max pooling: each window's first maximum, from read_winners() */
};

interval pool_element(reference *ref, rb_arg output, const int64_t *at);
interval binary_element(reference *ref, rb_arg output, const int64_t *at);
interval prelu_element(reference *ref, rb_arg output, const int64_t *at);

/* A ref_reader over a reference: the source's logical index, or -1 for an empty window. */
void read_winners(void *source, rb_arg arg, int64_t first, int64_t count, double *values);

interval after_post_ops(reference *ref, interval value, const int64_t *at);
ref_answer as_stored(reference *ref, rb_arg output, const interval *real);

/* The logical index of the element that broadcasts to coordinates `at`. */
static inline int64_t index_at(const reference *ref, rb_arg arg, const int64_t *at) {
    int64_t index = 0;
    for (int axis = 0; axis < ref->problem->tensors[arg].rank; axis++) {
        index += at[axis] * ref->steps[arg][axis];
    }
    return index;
}

static inline double stored_at(reference *ref, rb_arg arg, const int64_t *at) {
    return pages_at(&ref->inputs[arg], index_at(ref, arg, at));
}

STEP interval real_at(reference *ref, rb_arg arg, const int64_t *at) {
    return real_value(&ref->rules, &ref->problem->tensors[arg], stored_at(ref, arg, at));
}

#endif
