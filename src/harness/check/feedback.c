/* How long a problem that feeds on its own output stays normal and finite: the reference follows
 * a sample of its elements from call to call. */
#include "check/state.h"

enum { SAMPLED_ELEMENTS = 32, FOLLOWED_CALLS = 1024 };

typedef struct {
    const checker *state;
    double value; /* of the element followed, and so of every element that is fed back */
} feedback;

static void read_with_feedback(void *source, rb_arg arg, int64_t first, int64_t count,
                               double *values) {
    const feedback *loop = source;
    const bool is_fed = arg == RB_DST || (arg == RB_SRC && loop->state->problem->inplace);
    for (int64_t i = 0; i < count; i++) {
        values[i] = is_fed ? loop->value : data_value(&loop->state->data.tensors[arg], first + i);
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

static double calls_until_abnormal(reference *ref, feedback *loop, int64_t index) {
    const rb_tensor *dst = &loop->state->problem->tensors[RB_DST];
    const ref_format *format = &ref_formats[dst->type];
    const cursor element = cursor_over(dst, LOGICAL_ORDER, index, 1);
    loop->value = data_value(&loop->state->data.tensors[RB_DST], index);
    double before = NAN;
    double half_way = 0;
    for (int call = 1; call <= FOLLOWED_CALLS; call++) {
        ref_forget(ref, RB_DST);
        if (loop->state->problem->inplace) {
            ref_forget(ref, RB_SRC);
        }
        const double next = ref_element(ref, RB_DST, element.at, 0).nearest;
        if (!isfinite(next) || (next != 0 && fabs(next) < format->min_normal)) {
            return call;
        }
        if (next == loop->value || next == before) {
            return INFINITY;
        }
        before = loop->value;
        loop->value = next;
        half_way = call == FOLLOWED_CALLS / 2 ? next : half_way;
    }
    return FOLLOWED_CALLS + calls_to_leave(format, half_way, loop->value, FOLLOWED_CALLS / 2.0);
}

int64_t count_safe_calls(const checker *state) {
    const rb_tensor *dst = &state->problem->tensors[RB_DST];
    if (!is_fed_back(state->problem, RB_DST) || rb_type_is_integer(dst->type)) {
        return INT64_MAX;
    }
    feedback loop = {.state = state};
    reference *ref = ref_create(state->problem, read_with_feedback, &loop);
    if (!ref) {
        return 1;
    }
    const uint64_t elements = (uint64_t)rb_tensor_elements(dst);
    double calls = INFINITY;
    for (uint64_t sample = 0; sample < SAMPLED_ELEMENTS; sample++) {
        const int64_t index = (int64_t)(scrambled(0, sample) % elements);
        calls = ref_min(calls, calls_until_abnormal(ref, &loop, index));
    }
    ref_free(ref);
    /* Half of them, for the elements that were not followed. */
    return calls < 0x1p62 ? (int64_t)ref_max(calls / 2, 1) : INT64_MAX;
}
