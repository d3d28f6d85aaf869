/* The factors of one vector of results: they hold the windows' divisors, and mark empty ones. */
#include "box/shape.h"

/* 0 if the window is empty. */
static int64_t divisor_at(const pass_shape *shape, const box_place *place) {
    const box_plan *plan = shape->plan;
    const bool sums = !holds_keys(plan->form);
    if (plan->is_backward && !shape->pass->weighs) {
        return plan->list.divisor;
    }
    int64_t divisor = sums ? plan->list.divisor : 1;
    for (int axis = 0; axis < plan->list.count; axis++) {
        const box_axis *along = &plan->list.axes[axis];
        if (along->divides || along->has_empty) {
            const pool_span span =
                span_at(&along->pooled, shape->first_windows[axis] + place->at[axis]);
            divisor *= span.taps == 0 ? 0 : along->divides && sums ? span.divisor : 1;
        }
    }
    return divisor;
}

size_t fill_factors(const pass_shape *shape, box_place first, int width, void *factors) {
    const box_plan *plan = shape->plan;
    const bool splits = splits_words(plan->form, plan->to.type);
    for (int lane = 0; lane < plan->lanes; lane++, advance_place(shape, &first)) {
        const int64_t divisor = lane < width ? divisor_at(shape, &first) : 1;
        const double quotient = divisor > 0 ? plan->dividend / (double)divisor : 0;
        const double factor =
            plan->output.scaling == SCALE_DIVIDE ? (double)max64(divisor, 1) : quotient;
        if (plan->form == SUMS_F64) {
            ((double *)factors)[lane] = factor;
        } else {
            ((float *)factors)[splits ? (lane % 2 * plan->lanes + lane) / 2 : lane] = (float)factor;
        }
    }
    return (size_t)plan->lanes * (plan->form == SUMS_F64 ? sizeof(double) : sizeof(float));
}
