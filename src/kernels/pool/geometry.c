#include "pool/geometry.h"

static const pool_axis unit_axis = {{1, 1, 1, 0, 0}, {0, 1, 1}, .outputs = 1};

/* An axis of size 1 has no place in memory order, so nothing moves past it. */
static void sort_by_stride(pool_axis axes[WINDOW_AXES]) {
    for (int pass = 0; pass < WINDOW_AXES - 1; pass++) {
        for (int i = 1; i < WINDOW_AXES; i++) {
            if (axes[i - 1].along.size > 1 && axes[i].along.size > 1 &&
                axes[i - 1].src_stride < axes[i].src_stride) {
                const pool_axis outer = axes[i];
                axes[i] = axes[i - 1];
                axes[i - 1] = outer;
            }
        }
    }
}

static void find_window_axes(pool_geometry *shape, const rb_problem *problem) {
    const rb_tensor *src = &problem->tensors[RB_SRC];
    const rb_tensor *dst = &problem->tensors[RB_DST];
    int slot = WINDOW_AXES;
    for (int axis = src->rank - 1; axis >= 2; axis--) {
        const rb_window window = problem->windows[axis - 2];
        if (src->dims[axis] > 1 || dst->dims[axis] > 1 || window.kernel > 1 || window.pad_begin) {
            shape->axes[--slot] = (pool_axis){window,
                                              {axis, src->dims[axis], 1},
                                              dst->dims[axis],
                                              problem->alg == RB_AVG_PAD,
                                              src->strides[axis],
                                              dst->strides[axis]};
        }
    }
    while (slot > 0) {
        shape->axes[--slot] = unit_axis;
    }
    sort_by_stride(shape->axes);
}

pool_geometry geometry_of(const rb_problem *problem) {
    const rb_tensor *src = &problem->tensors[RB_SRC];
    const rb_tensor *dst = &problem->tensors[RB_DST];
    pool_geometry shape = {.inner = 1, .dst_matches = same_blocks(src, dst)};
    find_window_axes(&shape, problem);
    const space order = space_of(src);
    int first_inner = order.count;
    while (first_inner > 0 && order.digits[first_inner - 1].axis < 2 &&
           digit_stride(src, order.digits[first_inner - 1]) == shape.inner) {
        const digit along = order.digits[first_inner - 1];
        const bool matches = digit_stride(dst, along) == shape.inner;
        if (!matches && problem->dir == RB_BACKWARD) { /* which has no epilogue to reorder it */
            break;
        }
        first_inner--;
        shape.dst_matches &= matches;
        shape.inner *= along.size;
    }
    for (int i = 0; i < order.count; i++) {
        if (order.digits[i].axis < 2) {
            space_add(i < first_inner ? &shape.planes : &shape.inner_order, order.digits[i]);
        }
    }
    pool_axis *width = &shape.axes[WIDTH];
    width->src_stride = width->along.size > 1 ? width->src_stride : shape.inner;
    width->dst_stride = width->outputs > 1 ? width->dst_stride : shape.inner;
    return shape;
}

void borrow_height(pool_geometry *shape, const rb_problem *problem) {
    pool_axis *height = &shape->axes[HEIGHT];
    if (height->along.axis >= 2 || shape->planes.count == 0) {
        return;
    }
    height->along = shape->planes.digits[--shape->planes.count];
    height->outputs = height->along.size;
    height->src_stride = digit_stride(&problem->tensors[RB_SRC], height->along);
    height->dst_stride = digit_stride(&problem->tensors[RB_DST], height->along);
}

space output_space(const pool_geometry *shape) {
    space order = shape->planes;
    for (int i = 0; i < WINDOW_AXES; i++) {
        const pool_axis *axis = &shape->axes[i];
        space_add(&order, (digit){axis->along.axis, axis->outputs, axis->along.weight});
    }
    space_append(&order, &shape->inner_order);
    return order;
}

bool overfills_a_set(const pool_axis *axis, int size) {
    const int64_t step = axis->src_stride * axis->window.dilation * size;
    return min64(axis->window.kernel, axis->along.size) > 8 && step % (64 * CACHE_LINE) == 0;
}

int64_t window_taps(const pool_geometry *shape) {
    return shape->axes[DEPTH].window.kernel * shape->axes[HEIGHT].window.kernel *
           shape->axes[WIDTH].window.kernel;
}

bool is_in_logical_order(const pool_geometry *shape) {
    return shape->axes[DEPTH].along.axis <= shape->axes[HEIGHT].along.axis &&
           shape->axes[HEIGHT].along.axis <= shape->axes[WIDTH].along.axis;
}

/* How many of a window's taps lie before `limit`. */
static int64_t taps_before(const rb_window *window, int64_t start, int64_t limit) {
    if (start + (window->kernel - 1) * window->dilation < limit) {
        return window->kernel;
    }
    return start < limit ? divide_up(limit - start, window->dilation) : 0;
}

pool_span span_at(const pool_axis *axis, int64_t output) {
    const rb_window *window = &axis->window;
    const int64_t inputs = axis->along.size;
    const int64_t start = output * window->stride - window->pad_begin;
    pool_span span = {.first = output, .count = 1, .first_tap = taps_before(window, start, 0)};
    span.taps = taps_before(window, start, inputs) - span.first_tap;
    span.input = span.taps > 0 ? start + span.first_tap * window->dilation : 0;
    span.divisor = axis->counts_padding
                       ? taps_before(window, start, inputs + max64(window->pad_end, 0))
                       : span.taps;
    if (span.taps == window->kernel && span.taps > 0) {
        const int64_t room = inputs - 1 - start - (window->kernel - 1) * window->dilation;
        span.count = min64(room / window->stride + 1, axis->outputs - output);
    } else if (window->kernel == 0) {
        span.count = axis->outputs - output;
    }
    return span;
}

pool_span whole_windows(const pool_axis *axis) {
    const int64_t first = max64(divide_up(axis->window.pad_begin, axis->window.stride), 0);
    const pool_span span = span_at(axis, first);
    return first < axis->outputs && span.taps == axis->window.kernel ? span : (pool_span){};
}

span_list spans_of(kernel *k, const pool_axis *axis) {
    int64_t count = 0;
    for (int64_t output = 0; output < axis->outputs; output += span_at(axis, output).count) {
        count++;
    }
    pool_span *spans = kernel_allocate(k, (size_t)count * sizeof *spans);
    span_list list = {spans, spans ? count : 0, false, true};
    for (int64_t i = 0; i < list.count; i++) {
        spans[i] = span_at(axis, i > 0 ? spans[i - 1].first + spans[i - 1].count : 0);
        list.has_empty |= spans[i].taps == 0;
        list.has_one_divisor &= spans[i].divisor == spans[0].divisor;
    }
    return list;
}

const pool_span *span_holding(const span_list *list, int64_t output) {
    const pool_span *span = list->spans;
    for (int64_t count = output > 0 ? list->count : 1; count > 1; count -= count / 2) {
        span += span[count / 2].first <= output ? count / 2 : 0;
    }
    return span;
}
