/* Runs the backward pass: finds the windows that cover each row, and hands it to the loop. */
#include "pool/backward.h"

/* One axis's share of each line that covers an input: the windows' offset, tap and divisor. */
typedef struct {
    pool_span windows;
    int64_t tap;
} cover;

static cover cover_of(const backward_plan *plan, int axis, int64_t input) {
    const int64_t stride = plan->shape.axes[axis].window.stride;
    const phase *own = &plan->phases[axis][input % stride];
    const pool_span windows = span_at(&own->over, input / stride);
    return (cover){windows, own->last_tap - windows.first_tap * plan->tap_steps[axis]};
}

static int64_t find_lines(const backward_plan *plan, cover deep, cover high, gradient_line *lines) {
    const pool_axis *axes = plan->shape.axes;
    int64_t count = 0;
    for (int64_t i = 0; i < deep.windows.taps; i++) {
        const int64_t d = deep.windows.input + i * plan->phases[DEPTH]->over.window.dilation;
        for (int64_t j = 0; j < high.windows.taps; j++) {
            const int64_t h = high.windows.input + j * plan->phases[HEIGHT]->over.window.dilation;
            const int64_t tap =
                (deep.tap - i * plan->tap_steps[DEPTH]) * axes[HEIGHT].window.kernel + high.tap -
                j * plan->tap_steps[HEIGHT];
            lines[count] = (gradient_line){
                d * axes[DEPTH].dst_stride + h * axes[HEIGHT].dst_stride,
                plan->workspace
                    ? (d * axes[HEIGHT].outputs + h) * axes[WIDTH].outputs * plan->shape.inner
                    : 0,
                plan->workspace ? (int32_t)(tap * axes[WIDTH].window.kernel) : 0, 0};
            if (!plan->workspace) {
                lines[count].weight =
                    weight_of(&plan->weights[DEPTH], d) * weight_of(&plan->weights[HEIGHT], h);
            }
            count++;
        }
    }
    return count;
}

/* Rows [begin, end) of the slice that starts at element `origin`. */
static void run_band(const backward_plan *plan, gradient_job *job, gradient_line *lines, cover deep,
                     int64_t origin, int64_t begin, int64_t end) {
    const pool_axis *height = &plan->shape.axes[HEIGHT];
    const int64_t stride = height->window.stride;
    for (int64_t first = begin; first < min64(begin + stride, end); first++) {
        for (int64_t row = first; row < end; row += job->rows * stride) {
            cover high = cover_of(plan, HEIGHT, row);
            high.windows.count = min64(high.windows.count, divide_up(end - row, stride));
            job->rows = with_even_weights(plan, HEIGHT, high.windows).count;
            job->line_count = find_lines(plan, deep, high, lines);
            job->row = (char *)plan->owner->buffers[RB_DIFF_SRC] +
                       (origin + row * height->src_stride) * element_size(plan->layout.output.type);
            plan->owner->loops->pool_gradient(job);
        }
    }
}

/* Rows [begin, end) of a plane, counted through its depth. */
static void run_rows(const backward_plan *plan, gradient_job *job, gradient_line *lines,
                     int64_t plane, int64_t begin, int64_t end) {
    const kernel *k = plan->owner;
    const pool_axis *axes = plan->shape.axes;
    const int64_t origin = view_offset(&plan->src_planes, plane);
    job->gradient = (const char *)k->buffers[RB_DIFF_DST] +
                    view_offset(&plan->dst_planes, plane) * element_size(plan->layout.type);
    if (plan->workspace) {
        job->numbers = (const char *)plan->workspace->numbers +
                       plane * plan->plane_windows * plan->workspace->size;
    }
    const int64_t height = axes[HEIGHT].along.size;
    for (int64_t unit = begin, count = 0; unit < end; unit += count) {
        const int64_t depth = unit / height;
        const int64_t row = unit % height;
        count = min64(min64(height - row, end - unit), plan->band);
        run_band(plan, job, lines, cover_of(plan, DEPTH, depth),
                 origin + depth * axes[DEPTH].src_stride, row, row + count);
    }
}

void run_backward(const void *context, const share *work) {
    const backward_plan *plan = context;
    const int64_t rows = plan->shape.axes[DEPTH].along.size * plan->shape.axes[HEIGHT].along.size;
    gradient_line *lines = (gradient_line *)(work->scratch + plan->lines_scratch);
    gradient_job job = {.layout = &plan->layout,
                        .lines = lines,
                        .moves = (gradient_move *)(work->scratch + plan->moves_scratch)};
    for (int64_t unit = work->begin; unit < work->end;) {
        const int64_t plane = unit / rows;
        const int64_t first = unit % rows;
        const int64_t count = min64(rows - first, work->end - unit);
        run_rows(plan, &job, lines, plane, first, first + count);
        unit += count;
    }
    if (plan->layout.streams) {
        plan->owner->loops->fence();
    }
}
