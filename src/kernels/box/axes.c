#include "box/axes.h"

/* Returns the divisor that all of its windows have, or else 1. */
static int64_t survey_windows(box_axis *axis) {
    pool_axis *pooled = &axis->pooled;
    const pool_span first = span_at(pooled, 0);
    for (int64_t output = 0; output < pooled->outputs;) {
        const pool_span span = span_at(pooled, output);
        axis->divides |= span.divisor != first.divisor;
        axis->has_empty |= span.taps == 0;
        output += span.count;
    }
    /* A lone window may as well be just its taps on the input. */
    if (pooled->outputs == 1 && first.taps > 0) {
        pooled->window = (rb_window){first.taps, 1, pooled->window.dilation, -first.input, 0};
    }
    const pool_span whole = whole_windows(pooled);
    axis->whole = (range){whole.first, whole.count};
    return axis->divides ? 1 : max64(first.divisor, 1);
}

static void insert_axis(axis_list *list, int place, const rb_problem *problem, digit along) {
    const rb_tensor *dst = &problem->tensors[RB_DST];
    box_axis axis = {
        .pooled = {
            {1, 1, 1, 0, 0}, along, along.size, .counts_padding = problem->alg == RB_AVG_PAD}};
    if (along.axis >= 2) {
        axis.pooled.window = problem->windows[along.axis - 2];
        axis.pooled.outputs = dst->dims[along.axis];
    }
    axis.pooled.src_stride = digit_stride(&problem->tensors[RB_SRC], along);
    axis.pooled.dst_stride = digit_stride(dst, along);
    list->taps *= axis.pooled.window.kernel;
    list->divisor *= survey_windows(&axis);
    list->divides |= axis.divides;
    list->has_empty |= axis.has_empty;
    if (along.size > 1 || is_pooled(&axis.pooled)) {
        for (int i = list->count++; i > place; i--) {
            list->axes[i] = list->axes[i - 1];
        }
        list->axes[place] = axis;
    }
}

axis_list axes_of(const rb_problem *problem) {
    const rb_tensor *src = &problem->tensors[RB_SRC];
    const rb_tensor *dst = &problem->tensors[RB_DST];
    const space order = space_of(src);
    axis_list list = {.taps = 1, .divisor = 1};
    for (int i = 0; i < order.count; i++) {
        insert_axis(&list, list.count, problem, order.digits[i]);
    }
    /* An axis of one input has no place in the source's order, so it takes the output's. */
    for (int axis = 2; axis < src->rank; axis++) {
        int place = 0;
        while (dst->dims[axis] > 1 && place < list.count &&
               (list.axes[place].pooled.outputs == 1 ||
                list.axes[place].pooled.dst_stride > dst->strides[axis])) {
            place++;
        }
        if (src->dims[axis] == 1) {
            insert_axis(&list, place, problem, (digit){axis, 1, 1});
        }
    }
    if (list.count == 0) {
        list.axes[list.count++] =
            (box_axis){.pooled = {{1, 1, 1, 0, 0}, {0, 1, 1}, .outputs = 1}, .whole = {0, 1}};
    }
    return list;
}

space space_of_axes(const axis_list *list, bool outputs) {
    space order = {};
    for (int i = 0; i < list->count; i++) {
        digit along = list->axes[i].pooled.along;
        along.size = outputs ? list->axes[i].pooled.outputs : along.size;
        space_add(&order, along);
    }
    return order;
}

int64_t number_step(const axis_list *list, int axis) {
    int64_t step = 1;
    for (int i = 0; i < list->count; i++) {
        const pool_axis *other = &list->axes[i].pooled;
        step *= other->along.axis > list->axes[axis].pooled.along.axis ? other->window.kernel : 1;
    }
    return step;
}

range windows_over(const pool_axis *axis, range inputs) {
    const rb_window *window = &axis->window;
    const int64_t first = inputs.first + window->pad_begin;
    return clip_range(divide_up(first - window_reach(window) + 1, window->stride),
                      divide_down(first + inputs.count - 1, window->stride) + 1, axis->outputs);
}
