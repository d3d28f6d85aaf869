/* Backward pooling, from each element of the source to the windows over it. */
#include "pool.h"
#include "sum.h"

/* The windows, along one axis, that have a tap on an element of the source. */
typedef struct {
    int64_t last; /* an output coordinate */
    int64_t count;
    int64_t step;
} window_run;

static window_run windows_over(const spatial_axis *axis, int64_t input) {
    const rb_window *window = &axis->window;
    const int64_t padded = input + window->pad_begin;
    const int64_t latest = padded / window->stride;
    window_run run = {};
    for (int64_t output = latest < axis->outputs ? latest : axis->outputs - 1; output >= 0;
         output -= run.count > 1 ? run.step : 1) {
        const int64_t distance = padded - output * window->stride;
        if (distance > (window->kernel - 1) * window->dilation) {
            break;
        }
        if (window->dilation == 1 || distance % window->dilation == 0) {
            run.last = run.count == 0 ? output : run.last;
            run.step = run.count == 1 ? run.last - output : run.step;
            run.count++;
        }
    }
    return run;
}

/* The gradient that one element of the source has gathered. */
typedef struct {
    sum shares;
    int roundings;
    double undivided; /* the magnitude of the gradients before an average divides them */
} gathering;

static void take_share(reference *ref, gathering *element, int64_t input, int64_t output) {
    const double window = pages_at(&ref->windows, output);
    const double gradient = pages_at(&ref->inputs[RB_DIFF_DST], output);
    if (ref->problem->alg != RB_MAX) {
        sum_add(&element->shares, gradient / window);
        element->undivided += isfinite(gradient) ? fabs(gradient) : 0;
        element->roundings |= division_roundings(window);
        return;
    }
    if (ref->rules.relaxations & RB_RELAX_NON_FINITE) {
        ref->rules.met_non_finite |= !isfinite(pages_at(&ref->inputs[RB_SRC], (int64_t)window));
    }
    if ((int64_t)window == input) {
        sum_add(&element->shares, gradient);
    }
}

static gathering gather(reference *ref, const int64_t *at) {
    window_run runs[RB_MAX_SPATIAL];
    for (int i = 0; i < RB_MAX_SPATIAL; i++) {
        runs[i] = windows_over(&ref->axes[i], coordinate_along(ref->problem, at, i));
    }
    const int64_t input = index_at(ref, RB_SRC, at);
    const int64_t plane = plane_of(ref->problem, at) * ref->axes[0].outputs;
    gathering element = {.shares = {.in_integers = ref->rules.in_integers}};
    for (int64_t d = 0; d < runs[0].count; d++) {
        const int64_t layer = (plane + runs[0].last - d * runs[0].step) * ref->axes[1].outputs;
        for (int64_t h = 0; h < runs[1].count; h++) {
            const int64_t row = (layer + runs[1].last - h * runs[1].step) * ref->axes[2].outputs;
            for (int64_t w = 0; w < runs[2].count; w++) {
                take_share(ref, &element, input, row + runs[2].last - w * runs[2].step);
            }
        }
    }
    return element;
}

static interval source_gradient(reference *ref, const int64_t *at) {
    const rb_tensor *diff_dst = &ref->problem->tensors[RB_DIFF_DST];
    const gathering element = gather(ref, at);
    const int roundings = element.roundings + (diff_dst->type == RB_S32);
    interval gradient = sum_total(&ref->rules, &element.shares, diff_dst->type, roundings);
    /* A kernel may add first and divide last. */
    if (element.shares.terms > 1 && element.undivided > ref_formats[RB_F32].highest) {
        gradient = including(including(including(gradient, NAN), -INFINITY), INFINITY);
    }
    return gradient;
}

FLATTENED void pool_gradients(reference *ref, const ref_batch *batch, interval values[]) {
    for (int i = 0; i < batch->count; i++) {
        values[i] = source_gradient(ref, batch->at[i]);
    }
}
