/* What the reference's files share. An operator gives its elements' real values, before post-ops.
 */
#ifndef REF_OPERATORS_H
#define REF_OPERATORS_H

#include "interval.h"
#include "pages.h"

typedef struct {
    rb_window window;
    int64_t inputs;
    int64_t outputs;
} spatial_axis;

struct reference {
    const rb_problem *problem;
    arithmetic strict;
    arithmetic through_f32; /* under RB_RELAX_S32_THROUGH_F32 */
    arithmetic rules;       /* for the element in hand */
    pages inputs[RB_ARG_COUNT];
    int64_t steps[RB_ARG_COUNT][RB_MAX_RANK]; /* of the logical index; 0 on an axis of size 1 */
    spatial_axis axes[RB_MAX_SPATIAL];        /* pooling */
    pages windows;                            /* backward pooling, from read_windows() */
};

/* The logical coordinates of some elements of an output. */
typedef struct {
    int count;
    int64_t at[REF_BATCH][RB_MAX_RANK];
} ref_batch;

void batch_from(ref_batch *batch, const rb_tensor *tensor, int64_t first_index, int count);

typedef void operator_reference(reference *ref, rb_arg output, const ref_batch *batch,
                                interval values[]);
operator_reference pool_elements, binary_elements, prelu_elements, eltwise_elements;

void find_spatial_axes(const rb_problem *problem, spatial_axis axes[RB_MAX_SPATIAL]);

/* A ref_reader over a reference. For each window it gives an average's divisor, or the source's
 * logical index of the first maximum. */
void read_windows(void *source, rb_arg arg, int64_t first, int64_t count, double *values);

/* Each of these takes a whole batch through one step. */
void apply_function(arithmetic *rules, rb_post_op function, interval values[], int count);
void apply_post_ops(reference *ref, const ref_batch *batch, interval values[]);
void find_stored(reference *ref, rb_arg output, const interval values[], int count,
                 ref_answer answers[]);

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

static inline interval real_at(reference *ref, rb_arg arg, const int64_t *at) {
    return real_value(&ref->rules, &ref->problem->tensors[arg], stored_at(ref, arg, at));
}

#endif
