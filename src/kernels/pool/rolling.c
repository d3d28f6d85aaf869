/* Plans and runs the rolling loop. A work unit is one output row of one chunk of channels. */
#include "pool/roll.h"
#include "pool/window.h"

/* In columns. It bounds the scratch. */
enum { LONGEST_ROW = 1024 };

typedef struct {
    const window_plan *window;
    roll_layout layout;
    int64_t chunks;
    size_t scratch;
} rolling_plan;

static bool is_dense_at_stride_1(const window_plan *plan, int axis) {
    const rb_window *window = &plan->shape.axes[axis].window;
    return window->stride == 1 && window->dilation == 1 && !plan->spans[axis].has_empty;
}

static int64_t padded_columns(const window_plan *plan) {
    return plan->shape.axes[WIDTH].outputs + plan->shape.axes[WIDTH].window.kernel + GROUP_ROWS;
}

bool can_roll(const window_plan *plan) {
    const pool_axis *axes = plan->shape.axes;
    const int64_t width = axes[WIDTH].window.kernel;
    const bool has_loop = width >= GROUP_ROWS || (width == 3 && axes[HEIGHT].window.kernel == 3);
    return has_loop && padded_columns(plan) <= LONGEST_ROW && !plan->is_mapped &&
           is_native_fold(plan->fold.kind) && plan->shape.inner >= plan->lanes && is_flat(plan) &&
           is_dense_at_stride_1(plan, HEIGHT) && is_dense_at_stride_1(plan, WIDTH) &&
           axes[HEIGHT].window.kernel >= GROUP_ROWS - 1 &&
           plan->spans[WIDTH].count <= MOST_ROLLING_SPANS;
}

static int64_t chunk_start(const rolling_plan *plan, int64_t chunk) {
    const int64_t lanes = plan->window->lanes;
    return plan->window->shape.inner / lanes * chunk / plan->chunks * lanes;
}

/* The fewest chunks, of equal size, that give each thread two groups of rows. Threads would share a
 * cache line in every pixel that does not fill whole ones, so those are split only if rows are
 * scarce. */
static int64_t count_chunks(const window_plan *window, int64_t rows) {
    const int64_t vectors = window->shape.inner / window->lanes;
    const int threads = window->owner->threads;
    const bool shares_lines = window->shape.inner * window->dst_size % CACHE_LINE != 0;
    if (shares_lines && (rows % threads == 0 || rows >= 2 * threads)) {
        return 1;
    }
    int64_t chunks = 1;
    while (chunks < vectors &&
           (vectors % chunks != 0 || rows * chunks < 2 * GROUP_ROWS * window->owner->threads)) {
        chunks++;
    }
    return chunks;
}

static void run_share(const void *context, const share *work) {
    const rolling_plan *plan = context;
    const window_plan *window = plan->window;
    const kernel *k = window->owner;
    const pool_axis *axes = window->shape.axes;
    pool_roll job = {.layout = &plan->layout, .scratch = work->scratch + plan->scratch};
    for (int64_t unit = work->begin; unit < work->end; unit += job.rows) {
        const int64_t plane = unit / axes[HEIGHT].outputs / plan->chunks;
        const int64_t chunk = unit / axes[HEIGHT].outputs % plan->chunks;
        job.channel_begin = chunk_start(plan, chunk);
        job.channel_end =
            chunk + 1 < plan->chunks ? chunk_start(plan, chunk + 1) : window->shape.inner;
        job.first_row = unit % axes[HEIGHT].outputs;
        job.rows =
            (int)min64(min64(work->end - unit, axes[HEIGHT].outputs - job.first_row), GROUP_ROWS);
        for (int row = 0; row < job.rows; row++) {
            job.spans[row] = span_holding(&window->spans[HEIGHT], job.first_row + row);
        }
        const int64_t src = view_offset(&window->src_planes, plane);
        const int64_t dst =
            view_offset(&window->dst_planes, plane) + job.first_row * axes[HEIGHT].dst_stride;
        job.src = (const char *)k->buffers[RB_SRC] + src * window->src_size;
        job.dst = (char *)k->buffers[RB_DST] + dst * window->dst_size;
        k->loops->pool_rolling(&job);
    }
    if (plan->layout.streams) {
        k->loops->fence();
    }
}

bool add_rolling_stage(const window_plan *window, bool streams, bool prefetches) {
    kernel *k = window->owner;
    const pool_axis *height = &window->shape.axes[HEIGHT];
    const pool_axis *width = &window->shape.axes[WIDTH];
    const int size = window->src_size;
    rolling_plan *plan = kernel_allocate(k, sizeof *plan);
    const char *zeros = kernel_allocate(k, (size_t)(width->along.size * width->src_stride * size));
    if (!plan || !zeros) {
        return false;
    }
    plan->window = window;
    plan->layout = (roll_layout){.fold = &window->fold,
                                 .input_rows = height->along.size,
                                 .input_columns = width->along.size,
                                 .kernel_height = height->window.kernel,
                                 .kernel_width = width->window.kernel,
                                 .pad_top = height->window.pad_begin,
                                 .pad_left = width->window.pad_begin,
                                 .columns = window->spans[WIDTH].spans,
                                 .column_spans = window->spans[WIDTH].count,
                                 .src_row = height->src_stride * size,
                                 .src_pixel = width->src_stride * size,
                                 .dst_row = height->dst_stride * size,
                                 .dst_pixel = width->dst_stride * size,
                                 .zeros = zeros,
                                 .streams = streams,
                                 .prefetches = prefetches};
    const int64_t rows = space_size(&window->shape.planes) * height->outputs;
    plan->scratch =
        kernel_reserve_scratch(k, padded_columns(window) * GROUP_ROWS * k->loops->vector_bytes);
    plan->chunks = count_chunks(window, rows);
    kernel_add_stage(k, (stage){run_share, plan, rows * plan->chunks, 1, ON_TEAM});
    return true;
}
