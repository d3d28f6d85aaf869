/* Plans and runs the rolling loop. A work unit is one output row of one share of the channels. */
#include "pool/roll.h"
#include "pool/window.h"

/* In pixels. They bound the scratch. */
enum { LONGEST_ROW = 1024, TALLEST_WINDOW = 64 };

typedef struct {
    const window_plan *window;
    roll_layout layout;
    int64_t shares; /* of the channels */
    int64_t band_rows;
    size_t histories_scratch;
    size_t columns_scratch;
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
           axes[HEIGHT].window.kernel <= TALLEST_WINDOW &&
           axes[WIDTH].src_stride == axes[WIDTH].dst_stride;
}

static int64_t share_start(const rolling_plan *plan, int64_t index) {
    const int64_t inner = plan->window->shape.inner;
    const int64_t lanes = plan->window->lanes;
    return index < plan->shares ? inner / lanes * index / plan->shares * lanes : inner;
}

/* The fewest shares, of equal size, that give each thread rows enough to be worth a history.
 * Threads would share a cache line in every pixel that does not fill whole ones, so those are split
 * only if rows are scarce. */
static int64_t count_shares(const window_plan *window, int64_t rows) {
    const int64_t vectors = window->shape.inner / window->lanes;
    const int64_t enough = max64(GROUP_ROWS + 1, 2 * window->shape.axes[HEIGHT].window.kernel / 3);
    const int threads = window->owner->threads;
    const bool shares_lines = window->shape.inner * window->dst_size % CACHE_LINE != 0;
    if (threads == 1 || (shares_lines && (rows % threads == 0 || rows >= 2 * threads))) {
        return 1;
    }
    int64_t shares = 1;
    while (shares < vectors && (vectors % shares != 0 || rows * shares < enough * threads)) {
        shares++;
    }
    return shares;
}

/* The unit at which a thread's last band starts. With each vector of channels, the CPU's
 * prefetchers run on for a group past the end of a long band, and would take the next thread's
 * cache lines over and over. So the last band is short, and a long one before it ends on a whole
 * group. */
static int64_t last_band_of(const window_plan *window, const share *work) {
    const int64_t in_plane = (work->end - 1) % window->shape.axes[HEIGHT].outputs + 1;
    const int64_t rows = min64(in_plane, work->end - work->begin);
    const int64_t last = GROUP_ROWS + (rows > 3 * GROUP_ROWS ? rows % GROUP_ROWS : 0);
    return work->end - (work->thread + 1 < window->owner->threads ? min64(last, rows) : 0);
}

static void run_share(const void *context, const share *work) {
    const rolling_plan *plan = context;
    const window_plan *window = plan->window;
    const kernel *k = window->owner;
    const int64_t rows = window->shape.axes[HEIGHT].outputs;
    const bool has_whole_rows = plan->shares == 1 && !plan->layout.streams;
    const int64_t last_band = has_whole_rows ? last_band_of(window, work) : work->end;
    pool_roll job = {.layout = &plan->layout,
                     .histories = work->scratch + plan->histories_scratch,
                     .columns = work->scratch + plan->columns_scratch};
    for (int64_t unit = work->begin; unit < work->end;) {
        const int64_t plane = unit / rows / plan->shares;
        const int64_t index = unit / rows % plan->shares;
        const int64_t left = (unit < last_band ? last_band : work->end) - unit;
        job.channel_begin = share_start(plan, index);
        job.channel_end = share_start(plan, index + 1);
        job.row_begin = unit % rows;
        job.row_end = min64(job.row_begin + min64(left, plan->band_rows), rows);
        job.src = (const char *)k->buffers[RB_SRC] +
                  view_offset(&window->src_planes, plane) * window->src_size;
        job.dst =
            (char *)k->buffers[RB_DST] + view_offset(&window->dst_planes, plane) * window->dst_size;
        if (has_whole_rows && work->thread > 0 && unit == work->begin) {
            claim_first_pixels(window, job.dst + job.row_begin * plan->layout.dst_row,
                               min64(rows - job.row_begin, work->end - unit));
        }
        unit += job.row_end - job.row_begin;
        k->loops->pool_rolling(&job);
    }
    if (plan->layout.streams) {
        k->loops->fence();
    }
}

static const divisor_constants *list_divisors(const window_plan *window) {
    const pool_axis *height = &window->shape.axes[HEIGHT];
    const span_list *columns = &window->spans[WIDTH];
    divisor_constants *divisors = kernel_allocate(
        window->owner, (size_t)(height->outputs * columns->count) * sizeof *divisors);
    for (int64_t i = 0; divisors && i < height->outputs * columns->count; i++) {
        const pool_span *down = span_holding(&window->spans[HEIGHT], i / columns->count);
        const pool_span *across = &columns->spans[i % columns->count];
        divisors[i] = divisor_of(window->fold.kind, &window->fold, down->taps * across->taps,
                                 down->divisor * across->divisor);
    }
    return divisors;
}

static int square_side(const window_plan *window) {
    const int64_t side = window->shape.axes[WIDTH].window.kernel;
#define IS_THIS_SIDE(KIND, SIDE) || side == (SIDE)
    const bool has_loop = false EACH_ROLLING_SIDE(IS_THIS_SIDE, );
    return has_loop && side == window->shape.axes[HEIGHT].window.kernel ? (int)side : 0;
}

/* A band stays in the second-level cache while its channels go by. Short ones prefetch best. */
static void plan_bands(rolling_plan *plan, bool prefetches) {
    const window_plan *window = plan->window;
    kernel *k = window->owner;
    roll_layout *layout = &plan->layout;
    const int64_t rows = window->shape.axes[HEIGHT].outputs;
    const int64_t room = (int64_t)k->request->caches.l2 / (prefetches ? 16 : 2);
    const int64_t fitting =
        max64(room / max64(layout->src_row, 1), (prefetches ? 1 : 4) * (layout->kernel_height - 1));
    plan->band_rows = round_up(divide_up(rows, divide_up(rows, fitting)), GROUP_ROWS);
    layout->prefetch_rows = prefetches ? plan->band_rows : 0;
    layout->history = layout->input_columns * history_pitch(layout->side, layout->kernel_height) +
                      (layout->side ? 0 : plan->band_rows);
    const int64_t vector = window->lanes * window->src_size;
    const int64_t history_bytes = layout->history * k->loops->vector_bytes;
    const int64_t lines = layout->pixel % CACHE_LINE == 0 ? 1 : 4;
    layout->chunk = max64(
        min64(lines * CACHE_LINE / vector, (int64_t)k->request->caches.l1 / 2 / history_bytes),
        CACHE_LINE / vector);
    plan->histories_scratch = kernel_reserve_scratch(k, layout->chunk * history_bytes);
    plan->columns_scratch =
        kernel_reserve_scratch(k, padded_columns(window) * GROUP_ROWS * k->loops->vector_bytes);
}

bool add_rolling_stage(const window_plan *window, bool streams, bool prefetches) {
    kernel *k = window->owner;
    const pool_axis *height = &window->shape.axes[HEIGHT];
    const pool_axis *width = &window->shape.axes[WIDTH];
    const int size = window->src_size;
    rolling_plan *plan = kernel_allocate(k, sizeof *plan);
    if (!plan) {
        return false;
    }
    const int64_t columns =
        min64(width->along.size, window_extent(width, width->outputs) - width->window.pad_begin);
    plan->window = window;
    plan->layout = (roll_layout){
        .fold = &window->fold,
        .input_rows = height->along.size,
        .input_columns = columns,
        .output_columns = width->outputs,
        .kernel_height = height->window.kernel,
        .kernel_width = width->window.kernel,
        .pad_top = height->window.pad_begin,
        .pad_left = width->window.pad_begin,
        .columns = window->spans[WIDTH].spans,
        .column_spans = window->spans[WIDTH].count,
        .divisors = traits_of(window->fold.kind).sums ? list_divisors(window) : nullptr,
        .src_row = height->src_stride * size,
        .dst_row = height->dst_stride * size,
        .pixel = width->src_stride * size,
        .zeros = kernel_allocate(k, (size_t)(columns * width->src_stride * size)),
        .side = square_side(window),
        .streams = streams};
    plan_bands(plan, prefetches);
    const int64_t rows = output_rows(window);
    plan->shares = count_shares(window, rows);
    kernel_add_stage(k, (stage){run_share, plan, rows * plan->shares, 1, ON_TEAM});
    return k->status == RB_OK;
}
