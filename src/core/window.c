/* The fields of a pooling window, and the output's size that follows from them. */
#include "operator.h"

#include <inttypes.h>

#define MAX_KERNEL (INT64_C(1) << 24)
static constexpr int64_t MAX_STEP = INT32_MAX;
static constexpr int64_t MAX_TAPS = INT32_MAX;

static int spatial_axes(const rb_problem *problem) {
    return problem->tensors[RB_SRC].rank - 2;
}

static int64_t window_span(const rb_window *window) {
    return (window->kernel - 1) * window->dilation + 1;
}

static bool reject_other_count(builder *state, slice value, const int64_t values[], int count) {
    const int axes = spatial_axes(state->problem);
    const int64_t first[] = {values[0], values[0], values[0]};
    const int64_t second[] = {values[1], values[1], values[1]};
    return reject(state,
                  "'%.*s' has %d numbers, but the shape's spatial axes are %d; write one value as "
                  "%s, and a sweep as [%s, %s] or [[%" PRId64 "], [%" PRId64 "]]",
                  SLICE_ARGS(value), count, axes, axes_text(first, axes).text,
                  axes_text(first, axes).text, axes_text(second, axes).text, values[0], values[1]);
}

static int64_t *member_at(rb_window *window, size_t member) {
    return (int64_t *)((char *)window + member);
}

/* One number for all spatial axes, or one each, into the member of rb_window at that offset. */
static bool read_member(builder *state, slice value, size_t member, int64_t least, int64_t most) {
    const int axes = spatial_axes(state->problem);
    int64_t values[RB_MAX_RANK];
    const int count = read_axes(state, value, least, most, values);
    if (count != 1 && count != axes) {
        return count != 0 && reject_other_count(state, value, values, count);
    }
    for (int axis = 0; axis < axes; axis++) {
        *member_at(&state->problem->windows[axis], member) = values[count == 1 ? 0 : axis];
    }
    return true;
}

static void write_member(const rb_problem *problem, size_t member, int64_t fallback,
                         text_buffer *text) {
    int64_t values[RB_MAX_SPATIAL] = {};
    bool alike = true;
    for (int axis = 0; axis < spatial_axes(problem); axis++) {
        rb_window window = problem->windows[axis];
        values[axis] = *member_at(&window, member);
        alike &= values[axis] == values[0];
    }
    if (!alike || values[0] != fallback) {
        text_add_axes(text, values, alike ? 1 : spatial_axes(problem));
    }
}

FIELD_READER(kernel) {
    if (value.start == nullptr) {
        return reject(state,
                      "is missing; give the window's size, such as 3 or 3x2, or use global_pool");
    }
    if (!read_member(state, value, offsetof(rb_window, kernel), 1, MAX_KERNEL)) {
        return false;
    }
    int64_t taps = 1;
    for (int axis = 0; axis < spatial_axes(state->problem) && taps <= MAX_TAPS; axis++) {
        taps *= state->problem->windows[axis].kernel;
    }
    return taps <= MAX_TAPS || reject(state, "is too large; a window may have 2^31 - 1 taps");
}

FIELD_WRITER(kernel) {
    write_member(problem, offsetof(rb_window, kernel), 0, text);
}

FIELD_READER(stride) {
    return read_member(state, value.start != nullptr ? value : slice_of("1"),
                       offsetof(rb_window, stride), 1, MAX_STEP);
}

FIELD_WRITER(stride) {
    write_member(problem, offsetof(rb_window, stride), 1, text);
}

FIELD_READER(dilation) {
    return read_member(state, value.start != nullptr ? value : slice_of("1"),
                       offsetof(rb_window, dilation), 1, MAX_STEP);
}

FIELD_WRITER(dilation) {
    write_member(problem, offsetof(rb_window, dilation), 1, text);
}

/* Pads so that the output's size is the input's over the stride, rounded up. */
static bool pad_same(builder *state, bool odd_pad_first, bool only_end) {
    rb_problem *problem = state->problem;
    for (int axis = 0; axis < spatial_axes(problem); axis++) {
        rb_window *window = &problem->windows[axis];
        const int64_t size = problem->tensors[RB_SRC].dims[2 + axis];
        const int64_t missing =
            (size - 1) / window->stride * window->stride + window_span(window) - size;
        const int64_t total = missing > 0 ? missing : 0;
        if (total > MAX_STEP) {
            return reject(state, "the window needs more than %" PRId64 " of padding; shrink it",
                          MAX_STEP);
        }
        const int64_t leading = (total + odd_pad_first) / 2;
        window->pad_begin = only_end ? window->pad_begin : leading;
        window->pad_end = total - leading;
    }
    return true;
}

static bool is_same(slice value) {
    return slice_is(value, "same_upper") || slice_is(value, "same_lower");
}

FIELD_READER(pad) {
    if (value.start == nullptr || slice_is(value, "valid")) {
        return true;
    }
    if (is_same(value)) {
        return pad_same(state, slice_is(value, "same_lower"), false);
    }
    return read_member(state, value, offsetof(rb_window, pad_begin), 0, MAX_STEP) &&
           read_member(state, value, offsetof(rb_window, pad_end), 0, MAX_STEP);
}

FIELD_WRITER(pad) {
    write_member(problem, offsetof(rb_window, pad_begin), 0, text);
}

FIELD_READER(pad_end) {
    if (value.start == nullptr) {
        return true;
    }
    if (is_same(value)) {
        return pad_same(state, slice_is(value, "same_lower"), true);
    }
    return read_member(state, slice_is(value, "valid") ? slice_of("0") : value,
                       offsetof(rb_window, pad_end), -MAX_TENSOR_ELEMENTS, MAX_STEP);
}

FIELD_WRITER(pad_end) {
    for (int axis = 0; axis < spatial_axes(problem); axis++) {
        if (problem->windows[axis].pad_end != problem->windows[axis].pad_begin) {
            write_member(problem, offsetof(rb_window, pad_end), INT64_MIN, text);
            return;
        }
    }
}

static int64_t output_size(const rb_window *window, int64_t size, bool round_up) {
    const int64_t room = size + window->pad_begin + window->pad_end - window_span(window) +
                         (round_up ? window->stride - 1 : 0);
    if (room < 0) {
        return 0;
    }
    const int64_t last = room / window->stride;
    return round_up && last * window->stride >= size + window->pad_begin ? last : last + 1;
}

FIELD_READER(ceil) {
    rb_problem *problem = state->problem;
    if (!read_flag(state, value, &problem->ceil)) {
        return false;
    }
    for (int axis = 0; axis < spatial_axes(problem); axis++) {
        const rb_window *window = &problem->windows[axis];
        const int64_t size = problem->tensors[RB_SRC].dims[2 + axis];
        problem->tensors[RB_DST].dims[2 + axis] = output_size(window, size, problem->ceil);
        if (problem->tensors[RB_DST].dims[2 + axis] == 0) {
            state->current = FIELD_KERNEL;
            return reject(state,
                          "the window spans %" PRId64 ", but axis %d of the input is only %" PRId64
                          " with its padding; shrink the window or add padding",
                          window_span(window), 2 + axis,
                          size + window->pad_begin + window->pad_end);
        }
    }
    return true;
}

FIELD_WRITER(ceil) {
    text_add(text, problem->ceil ? "true" : "");
}
