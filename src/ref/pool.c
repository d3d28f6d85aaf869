/* Pooling and global pooling, from each output to the taps of its window. */
#include "pool.h"
#include "sum.h"

/* The taps of one window that fall on the input, along one axis. */
typedef struct {
    int64_t first; /* an input coordinate */
    int64_t count;
    int64_t divisor; /* this axis's share of an average's */
} tap_run;

/* The same over all axes, as logical indices of the source. */
typedef struct {
    int64_t first;
    int64_t counts[RB_MAX_SPATIAL];
    int64_t steps[RB_MAX_SPATIAL];
    double divisor;
} tap_box;

void find_spatial_axes(const rb_problem *problem, spatial_axis axes[RB_MAX_SPATIAL]) {
    for (int i = 0; i < RB_MAX_SPATIAL; i++) {
        const int axis = axis_number(problem, i);
        axes[i] = axis < 2 ? (spatial_axis){{1, 1, 1, 0, 0}, 1, 1}
                           : (spatial_axis){problem->windows[axis - 2],
                                            problem->tensors[RB_SRC].dims[axis],
                                            problem->tensors[RB_DST].dims[axis]};
    }
}

/* How many of a window's taps, the first of which is at `start`, lie before `limit`. */
static int64_t taps_before(const rb_window *window, int64_t start, int64_t limit) {
    if (start >= limit) {
        return 0;
    }
    if (start + (window->kernel - 1) * window->dilation < limit) {
        return window->kernel;
    }
    return (limit - start + window->dilation - 1) / window->dilation;
}

static inline tap_run taps_along(rb_alg alg, const spatial_axis *axis, int64_t output) {
    const rb_window *window = &axis->window;
    const int64_t start = output * window->stride - window->pad_begin;
    if (start >= 0 && start + (window->kernel - 1) * window->dilation < axis->inputs) {
        return (tap_run){start, window->kernel, window->kernel};
    }
    const int64_t skipped = taps_before(window, start, 0);
    const int64_t count = taps_before(window, start, axis->inputs) - skipped;
    const int64_t padded_end = axis->inputs + (window->pad_end > 0 ? window->pad_end : 0);
    return (tap_run){start + skipped * window->dilation, count,
                     alg == RB_AVG_PAD ? taps_before(window, start, padded_end) : count};
}

static void find_taps(const reference *ref, const int64_t *at, tap_box *box) {
    int64_t first = 0;
    int64_t step = 1;
    double divisor = 1;
    for (int i = RB_MAX_SPATIAL - 1; i >= 0; i--) {
        const spatial_axis *axis = &ref->axes[i];
        const tap_run run =
            taps_along(ref->problem->alg, axis, coordinate_along(ref->problem, at, i));
        box->counts[i] = run.count;
        box->steps[i] = run.count > 1 ? axis->window.dilation * step : 0;
        first += run.first * step;
        divisor *= (double)run.divisor;
        step *= axis->inputs;
    }
    box->first = first + plane_of(ref->problem, at) * step;
    box->divisor = divisor;
}

/* The source's logical index, or -1 for an empty window. NaN is the greatest value. */
static int64_t first_maximum(reference *ref, const tap_box *box) {
    int64_t winner = box->counts[0] && box->counts[1] && box->counts[2] ? box->first : -1;
    double greatest = -INFINITY;
    for (int64_t d = 0; d < box->counts[0]; d++) {
        for (int64_t h = 0; h < box->counts[1]; h++) {
            int64_t index = box->first + d * box->steps[0] + h * box->steps[1];
            for (int64_t w = 0; w < box->counts[2]; w++, index += box->steps[2]) {
                const double value = pages_at(&ref->inputs[RB_SRC], index);
                if (isnan(value)) {
                    return index;
                }
                winner = value > greatest ? index : winner;
                greatest = ref_max(value, greatest);
            }
        }
    }
    return winner;
}

static interval maximum(reference *ref, const tap_box *box) {
    const rb_tensor *dst = &ref->problem->tensors[RB_DST];
    const int64_t winner = first_maximum(ref, box);
    if (winner < 0) {
        return real_value(&ref->rules, dst, ref_formats[dst->type].lowest);
    }
    return real_value(&ref->rules, &ref->problem->tensors[RB_SRC],
                      pages_at(&ref->inputs[RB_SRC], winner));
}

/* `in_integers` is a constant in each copy, whose sum then stays in registers. */
static sum sum_of_taps(reference *ref, const tap_box *box, int64_t count, bool in_integers) {
    const bool are_integers = rb_type_is_integer(ref->problem->tensors[RB_SRC].type);
    sum taps = {.in_integers = in_integers,
                .scale = ref->problem->tensors[RB_SRC].scale * ref->rules.most_gain,
                .watch_grid = !are_integers && count > REF_LONG_SUM,
                .grid_fineness = are_integers};
    for (int64_t d = 0; d < box->counts[0]; d++) {
        for (int64_t h = 0; h < box->counts[1]; h++) {
            int64_t index = box->first + d * box->steps[0] + h * box->steps[1];
            for (int64_t w = 0; w < box->counts[2]; w++, index += box->steps[2]) {
                sum_add(&taps, pages_at(&ref->inputs[RB_SRC], index));
            }
        }
    }
    return taps;
}

static interval average(reference *ref, const tap_box *box) {
    arithmetic *rules = &ref->rules;
    const rb_tensor *src = &ref->problem->tensors[RB_SRC];
    const int64_t count = box->counts[0] * box->counts[1] * box->counts[2];
    if (count == 0) {
        return point(0);
    }
    if (rules->in_integers) {
        const sum taps = sum_of_taps(ref, box, count, true);
        return point(exact_quotient(taps.whole - (wide_integer)count * src->zero_point,
                                    (int64_t)ref_min(box->divisor, 0x1p62)));
    }
    const sum taps = sum_of_taps(ref, box, count, false);
    const int roundings = division_roundings(box->divisor);
    const interval total = sum_total(rules, &taps, src->type, roundings + (src->type == RB_S32));
    const double offset = (double)count * src->zero_point;
    const double factor = src->scale / box->divisor;
    const interval mean = {(total.exact - offset) / box->divisor * src->scale,
                           (total.low - offset) * factor, (total.high - offset) * factor,
                           total.may_be_nan};
    const double terms = (taps.magnitude + box->divisor * fabs((double)src->zero_point)) * factor;
    const double folding = rules->folds ? FOLDING_ROUNDINGS * F32_ROUNDOFF * terms : 0;
    const double underflow = taps.terms > 0 && box->divisor > 1 ? (double)count * F32_TINIEST : 0;
    return rounded(rules, widened(mean, roundings * F32_ROUNDOFF, folding + underflow));
}

void read_windows(void *source, rb_arg arg, int64_t first, int64_t count, double *values) {
    reference *ref = source;
    static_assert((size_t)PAGE_VALUES <= (size_t)REF_BATCH, "a page of windows must fit a batch");
    ref_batch windows;
    batch_from(&windows, &ref->problem->tensors[arg], first, (int)count);
    for (int i = 0; i < windows.count; i++) {
        tap_box box;
        find_taps(ref, windows.at[i], &box);
        values[i] = ref->problem->alg == RB_MAX ? (double)first_maximum(ref, &box) : box.divisor;
    }
}

FLATTENED void pool_elements(reference *ref, rb_arg output, const ref_batch *batch,
                             interval values[]) {
    if (output == RB_DIFF_SRC) {
        pool_gradients(ref, batch, values);
        return;
    }
    for (int i = 0; i < batch->count; i++) {
        tap_box box;
        find_taps(ref, batch->at[i], &box);
        values[i] = ref->problem->alg == RB_MAX ? maximum(ref, &box) : average(ref, &box);
    }
}
