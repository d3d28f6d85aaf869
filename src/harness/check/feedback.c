/* How long a problem that feeds on its own output stays normal and finite: the reference follows
 * a sample of its elements from call to call. */
#include "check/state.h"

enum { SAMPLED_ELEMENTS = 32, FOLLOWED_CALLS = 1024 };

/* One sampled element of each tensor. */
typedef struct {
    double values[RB_ARG_COUNT];
} feedback;

static void read_sample(void *source, rb_arg arg, int64_t, int64_t, double *values) {
    *values = ((const feedback *)source)->values[arg];
}

/* The same arithmetic on a single element. */
static rb_problem shrunk(rb_problem problem) {
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        for (int axis = 0; axis < RB_MAX_RANK; axis++) {
            problem.tensors[arg].dims[axis] = 1;
        }
    }
    for (int axis = 0; axis < RB_MAX_SPATIAL; axis++) {
        problem.windows[axis] = (rb_window){.kernel = 1, .stride = 1, .dilation = 1};
    }
    return problem;
}

static void draw_sample(const checker *state, uint64_t number, feedback *sample, reference *ref) {
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        const tensor_data *data = &state->data.tensors[arg];
        if (data->tensor) {
            const uint64_t elements = (uint64_t)rb_tensor_elements(data->tensor);
            sample->values[arg] = data_value(data, (int64_t)(scrambled(1, number) % elements));
            ref_forget(ref, arg);
        }
    }
}

/* Calls in which a value that went from `earlier` to `later` in `calls` would leave the normal
 * range, were it to go on growing or shrinking by that factor. */
static double calls_to_leave(const ref_format *format, double earlier, double later, double calls) {
    if (earlier == 0 || later == 0 || fabs(earlier) == fabs(later)) {
        return INFINITY;
    }
    const double limit = fabs(later) > fabs(earlier) ? format->highest : format->min_normal;
    return calls * log(limit / fabs(later)) / log(fabs(later / earlier));
}

static double calls_until_abnormal(const rb_problem *problem, reference *ref, feedback *sample) {
    const ref_format *format = &ref_formats[problem->tensors[RB_DST].type];
    const rb_arg fed = problem->inplace ? RB_SRC : RB_DST;
    const int64_t origin[RB_MAX_RANK] = {};
    double *value = &sample->values[fed];
    double before = NAN;
    double half_way = 0;
    for (int call = 1; call <= FOLLOWED_CALLS; call++) {
        ref_forget(ref, fed);
        const double next = ref_element(ref, RB_DST, origin, 0).nearest;
        if (!isfinite(next) || (next != 0 && fabs(next) < format->min_normal)) {
            return call;
        }
        if (next == *value || next == before) {
            return INFINITY;
        }
        before = *value;
        *value = next;
        half_way = call == FOLLOWED_CALLS / 2 ? next : half_way;
    }
    return FOLLOWED_CALLS + calls_to_leave(format, half_way, *value, FOLLOWED_CALLS / 2.0);
}

int64_t count_safe_calls(const checker *state) {
    const rb_problem problem = shrunk(*state->problem);
    if (!is_fed_back(&problem, RB_DST) || rb_type_is_integer(problem.tensors[RB_DST].type)) {
        return INT64_MAX;
    }
    feedback sample = {};
    reference *ref =
        state->kind >= DATA_TIMING ? ref_create(&problem, read_sample, &sample) : nullptr;
    if (!ref) {
        return 1;
    }
    double calls = INFINITY;
    for (uint64_t number = 0; number < SAMPLED_ELEMENTS; number++) {
        draw_sample(state, number, &sample, ref);
        calls = ref_min(calls, calls_until_abnormal(&problem, ref, &sample));
    }
    ref_free(ref);
    /* Half of them, for the elements that were not followed. */
    return calls < 0x1p62 ? (int64_t)ref_max(calls / 2, 1) : INT64_MAX;
}
