/* Plans the window engine's backward pass. */
#include "pool/backward.h"

#include "common/tuning.h"

#include <math.h>

static int64_t phase_count(const pool_axis *axis) {
    return min64(axis->window.stride, axis->along.size);
}

static const phase *phases_of(kernel *k, const pool_axis *axis) {
    const rb_window *window = &axis->window;
    const int64_t spacing = window->dilation / common_divisor(window->stride, window->dilation);
    phase *phases = kernel_allocate(k, (size_t)phase_count(axis) * sizeof *phases);
    for (int64_t p = 0; phases && p < phase_count(axis); p++) {
        phases[p].over = (pool_axis){{0, 1, spacing, 0, 0},
                                     {0, axis->outputs, 1},
                                     .outputs = divide_up(axis->along.size - p, window->stride)};
    }
    for (int64_t tap = 0; phases && tap < window->kernel; tap++) {
        const int64_t position = tap * window->dilation - window->pad_begin;
        const int64_t shift = divide_down(position, window->stride);
        const int64_t p = position - shift * window->stride;
        if (p < phase_count(axis)) {
            phases[p].over.window.kernel++;
            phases[p].over.window.pad_begin = shift;
            phases[p].last_tap = tap;
        }
    }
    return phases;
}

pool_span with_even_weights(const backward_plan *plan, int axis, pool_span span) {
    const axis_weights *weights = &plan->weights[axis];
    for (int64_t tap = 0; weights->values && tap < span.taps; tap++) {
        const int64_t first = span.input + tap * plan->phases[axis]->over.window.dilation;
        int64_t count = 1;
        while (count < span.count &&
               weight_of(weights, first + count) == weight_of(weights, first)) {
            count++;
        }
        span.count = count;
    }
    return span;
}

/* Counts the stretches, and stores them unless `stretches` is null. */
static int64_t list_stretches(const backward_plan *plan, gradient_stretch *stretches) {
    const gradient_layout *layout = &plan->layout;
    const pool_axis *width = &plan->shape.axes[WIDTH];
    const bool is_joined =
        layout->gradient_pixel == layout->inner && layout->result_pixel == layout->inner;
    int64_t count = 0;
    for (int64_t p = 0; p < phase_count(width); p++) {
        const phase *own = &plan->phases[WIDTH][p];
        for (int64_t column = 0; column < own->over.outputs; count++) {
            const pool_span span = with_even_weights(plan, WIDTH, span_at(&own->over, column));
            const int64_t joined = is_joined ? span.count : 1;
            if (stretches) {
                stretches[count] = (gradient_stretch){
                    span.input,
                    p * width->src_stride + column * layout->result_pixel,
                    span.count / joined,
                    joined * layout->inner,
                    span.taps,
                    (int32_t)(own->last_tap - span.first_tap * layout->tap_step)};
            }
            column += span.count;
        }
    }
    return count;
}

static axis_weights weights_of(kernel *k, const pool_axis *axis) {
    const pool_span whole = whole_windows(axis);
    axis_weights weights = {nullptr, whole.first, max64(whole.count - 1, 0)};
    const int64_t count = axis->outputs - weights.unlisted;
    double *values = kernel_allocate(k, (size_t)count * sizeof *values);
    for (int64_t i = 0; values && i < count; i++) {
        const int64_t window = i > whole.first ? i + weights.unlisted : i;
        values[i] = 1 / (double)max64(span_at(axis, window).divisor, 1);
    }
    weights.values = values;
    return weights;
}

static bool plan_layout(kernel *k, backward_plan *plan) {
    const pool_axis *width = &plan->shape.axes[WIDTH];
    gradient_layout *layout = &plan->layout;
    *layout =
        (gradient_layout){.is_max = plan->workspace != nullptr,
                          .sums_integers = has_wide_gradient(k->problem, window_taps(&plan->shape)),
                          .type = k->problem->tensors[RB_DIFF_DST].type,
                          .number_size = plan->workspace ? plan->workspace->size : 0,
                          .output = output_format_of(k->problem->tensors[RB_DIFF_SRC].type, 0),
                          .inner = plan->shape.inner,
                          .gradient_pixel = width->dst_stride,
                          .result_pixel = width->src_stride * width->window.stride,
                          .window_step = plan->phases[WIDTH]->over.window.dilation,
                          .tap_step = (int32_t)plan->tap_steps[WIDTH]};
    plan->plane_windows = plan->shape.axes[DEPTH].outputs * plan->shape.axes[HEIGHT].outputs *
                          width->outputs * layout->inner;
    const pool_axis *height = &plan->shape.axes[HEIGHT];
    const int result_size = element_size(layout->output.type);
    layout->gradient_row = height->dst_stride * element_size(layout->type);
    layout->number_row = width->outputs * layout->inner * layout->number_size;
    layout->result_row = height->src_stride * height->window.stride * result_size;
    plan->band = max64(
        (int64_t)k->request->caches.l2 / 8 / (width->along.size * layout->inner * result_size), 1);
    layout->weights = plan->weights[WIDTH];
    layout->stretch_count = list_stretches(plan, nullptr);
    gradient_stretch *stretches =
        kernel_allocate(k, (size_t)layout->stretch_count * sizeof *stretches);
    list_stretches(plan, stretches);
    layout->stretches = stretches;
    return k->status == RB_OK;
}

static void choose_stores(kernel *k, backward_plan *plan) {
    const rb_tensor *result = &k->problem->tensors[RB_DIFF_SRC];
    const bool fills_lines =
        element_size(result->type) == 4 && plan->shape.inner % (CACHE_LINE / 4) == 0;
    const bool skips = plan->shape.axes[WIDTH].window.stride > 1;
    /* Lone lines with gaps between them stream slowly. */
    const bool has_runs = !skips || plan->shape.inner * element_size(result->type) > CACHE_LINE;
    plan->layout.streams = fills_lines && may_stream(k, result) &&
                           kernel_choose(k, 2, has_runs && streaming_pays(k, 1));
    if (plan->layout.streams) {
        kernel_name(k, "stream");
    }
    /* The hardware does not fetch ahead for stores that skip. */
    const bool waits = skips && !plan->layout.streams && element_size(result->type) > 1 &&
                       crowds_shared_cache(k) && !hardware_fetches_ahead(k);
    if (choose_prefetch(k, waits)) {
        plan->layout.prefetch_bytes =
            round_up(PREFETCH_DISTANCE, max64(plan->layout.result_row, 1));
    }
}

double backward_cycles(const kernel *k, const pool_geometry *shape) {
    const rb_type type = k->problem->tensors[RB_DIFF_DST].type;
    const int lanes = k->loops->vector_bytes / 4;
    double rows = (double)space_size(&shape->planes);
    double taps = 1;
    for (int i = 0; i < WINDOW_AXES; i++) {
        const pool_axis *axis = &shape->axes[i];
        rows *= i < WIDTH ? (double)axis->along.size : 1;
        taps *= (double)(axis->window.kernel * axis->outputs) / (double)axis->along.size;
    }
    const pool_axis *width = &shape->axes[WIDTH];
    const bool is_joined = width->window.stride == 1 && width->src_stride == shape->inner &&
                           width->dst_stride == shape->inner;
    const int64_t borders =
        min64(2 * (width->window.kernel - 1) * width->window.dilation, width->along.size);
    const int64_t pixel = divide_up(shape->inner, lanes);
    const int64_t length = (width->along.size - borders) * shape->inner;
    /* A vector that is made on its own takes three times as long. */
    const double vectors =
        is_joined ? (double)divide_up(length, lanes) * (length < GRADIENT_VECTORS * lanes ? 3 : 1) +
                        (double)(borders * pixel) * (pixel < GRADIENT_VECTORS ? 3 : 1)
                  : (double)(width->along.size * pixel) *
                        (pixel >= GRADIENT_VECTORS || shape->inner % lanes == 0 ? 1 : 3);
    const bool is_general = type != k->problem->tensors[RB_DIFF_SRC].type ||
                            has_wide_gradient(k->problem, window_taps(shape)) ||
                            (k->problem->alg == RB_MAX && window_taps(shape) > 256);
    const double small_float = k->loops->masked_tails ? 2.8 : 4.5;
    const double tap = is_general                                          ? 12
                       : element_size(type) == 1 && !is_byte_integer(type) ? small_float
                                                                           : 1;
    const pool_axis *height = &shape->axes[HEIGHT];
    const double unlike_rows =
        fmin((double)(2 * window_reach(&height->window)) / (double)height->along.size, 1);
    return rows *
           (20 + 80 * unlike_rows + 10 * (double)borders + vectors * (2 + tap * (taps + .5)));
}

bool plan_backward(kernel *k, const pool_geometry *shape) {
    backward_plan *plan = kernel_allocate(k, sizeof *plan);
    if (!plan) {
        return false;
    }
    const pool_axis *axes = shape->axes;
    kernel_name(k, "window.gradient");
    choose_threads(k, effort_of_cycles(k, backward_cycles(k, shape)));
    plan->owner = k;
    plan->shape = *shape;
    plan->src_planes = view_of(k, &shape->planes, &k->problem->tensors[RB_DIFF_SRC], false);
    plan->dst_planes = view_of(k, &shape->planes, &k->problem->tensors[RB_DIFF_DST], false);
    for (int i = 0; i < WINDOW_AXES; i++) {
        const rb_window *window = &axes[i].window;
        plan->phases[i] = phases_of(k, &axes[i]);
        plan->weights[i] = k->problem->alg == RB_MAX ? (axis_weights){} : weights_of(k, &axes[i]);
        plan->tap_steps[i] = window->stride / common_divisor(window->stride, window->dilation);
    }
    plan->workspace = k->problem->alg == RB_MAX ? plan_argmax(k, shape) : nullptr;
    if (k->status != RB_OK || !plan_layout(k, plan)) {
        return false;
    }
    const int64_t lines = min64(axes[DEPTH].window.kernel, axes[DEPTH].outputs) *
                          min64(axes[HEIGHT].window.kernel, axes[HEIGHT].outputs);
    plan->lines_scratch = kernel_reserve_scratch(k, lines * (int64_t)sizeof(gradient_line));
    const int64_t taps = min64(axes[WIDTH].window.kernel, axes[WIDTH].outputs);
    plan->moves_scratch =
        kernel_reserve_scratch(k, (LISTED_MOVES + lines * taps) * (int64_t)sizeof(gradient_move));
    choose_stores(k, plan);
    const int64_t rows =
        space_size(&shape->planes) * axes[DEPTH].along.size * axes[HEIGHT].along.size;
    kernel_add_stage(k, (stage){run_backward, plan, rows, 1, ON_TEAM});
    return true;
}
