/* Plans and runs the strip loop. A work unit is one output row. */
#include "pool/strip.h"
#include "pool/window.h"

#include <string.h>

/* In a longer row the borders hardly count, and the other methods do as well. */
enum { MOST_STRIPS = 128 };

typedef struct {
    const window_plan *window;
    strip_layout layout;
    int64_t block_rows;
    bool prefetches;
} strips_plan;

static int64_t last_input(const pool_axis *width, const pool_span *span) {
    return span->input + (span->taps - 1) * width->window.dilation;
}

/* At a stride, or under a wide window, the columns of one vector fill too few of the output's. */
static int64_t input_lanes(const window_plan *plan) {
    const pool_axis *width = &plan->shape.axes[WIDTH];
    const int64_t inner = plan->shape.inner;
    const int64_t overlap = (width->window.kernel - 1) * width->window.dilation * inner;
    const bool pairs = moves_words(plan) && width->along.size * inner > plan->lanes &&
                       (width->window.stride > 1 || 3 * overlap > plan->lanes ||
                        plan->lane_size < word_size(plan));
    return pairs ? 2 * plan->lanes : plan->lanes;
}

/* How many outputs from `first` on one vector serves, and the input column where it starts. */
static int64_t strip_width(const window_plan *plan, int64_t first, int64_t *origin) {
    const pool_axis *width = &plan->shape.axes[WIDTH];
    const int64_t pixels = plan->lanes / plan->shape.inner;
    int64_t low = INT64_MAX;
    int64_t high = 0;
    int64_t count = 0;
    for (; count < pixels && first + count < width->outputs; count++) {
        const pool_span span = span_at(width, first + count);
        high = max64(high, last_input(width, &span));
        if (high - min64(low, span.input) >= input_lanes(plan) / plan->shape.inner) {
            break;
        }
        low = min64(low, span.input);
    }
    *origin = low;
    return count;
}

static bool can_use_strips(const window_plan *plan) {
    const pool_axis *axes = plan->shape.axes;
    const rb_window *height = &axes[HEIGHT].window;
#define IS_THIS_WINDOW(SIDE, STRIDE) || (height->kernel == (SIDE) && height->stride == (STRIDE))
    const bool has_loop = (false EACH_STRIP_WINDOW(IS_THIS_WINDOW)) && height->dilation == 1 &&
                          axes[WIDTH].window.kernel == height->kernel && is_flat(plan);
    /* A byte average has one divisor for all windows, and takes padding for stored zeros. */
    bool has_one_divider = true;
    for (int i = HEIGHT; i <= WIDTH; i++) {
        const span_list *spans = &plan->spans[i];
        has_one_divider &= spans->has_one_divisor && spans->spans->divisor == height->kernel &&
                           (plan->fold.zero_point == 0 ||
                            (spans->count == 1 && spans->spans->taps == height->kernel));
    }
    return has_loop && !plan->is_mapped && is_native_fold(plan->fold.kind) &&
           !has_empty_windows(plan) && 2 * plan->shape.inner <= plan->lanes &&
           axes[WIDTH].src_stride == plan->shape.inner &&
           axes[WIDTH].dst_stride == plan->shape.inner &&
           (has_one_divider || !sums_bytes(plan->fold.kind));
}

int64_t count_strips(const window_plan *plan, int *vectors) {
    *vectors = (int)(input_lanes(plan) / plan->lanes);
    if (!can_use_strips(plan)) {
        return 0;
    }
    int64_t strips = 0;
    for (int64_t first = 0, origin = 0; first < plan->shape.axes[WIDTH].outputs; strips++) {
        const int64_t count = strip_width(plan, first, &origin);
        if (count == 0 || strips == MOST_STRIPS) {
            return 0;
        }
        first += count;
    }
    return strips;
}

/* A tap on padding takes one that is on the input instead, which a sum then masks. */
static void fill_lane(const strips_plan *plan, pool_strip *strip, int lane, int64_t output) {
    const window_plan *window = plan->window;
    const pool_axis *width = &window->shape.axes[WIDTH];
    const int64_t inner = window->shape.inner;
    const pool_span span = span_at(width, output);
    /* In a short row the second vector overlaps the first. */
    const int overlap = window->lanes - (int)(plan->layout.second_offset / window->src_size);
    const bool in_words = plan->layout.second_offset || window->lane_size >= word_size(window);
    const int unit = in_words ? word_size(window) : 1;
    if (takes_weights(window->fold.kind)) {
        strip->weights[lane] = 1 / (float)span.divisor;
    }
    for (int tap = 0; tap < plan->layout.side; tap++) {
        const int64_t column = span.input + min64(tap, span.taps - 1) * width->window.dilation;
        const int from =
            (int)(column * inner + lane % inner - strip->src_offset / window->src_size);
        set_shuffle(window, unit, strip->taps[tap].sources, lane,
                    from < window->lanes ? from : from + overlap);
        memset((char *)strip->taps[tap].keeps + lane * window->lane_size,
               tap < span.taps ? 0xff : 0, (size_t)window->lane_size);
    }
}

static void fill_strips(const strips_plan *plan, pool_strip *strips) {
    const window_plan *window = plan->window;
    const pool_axis *width = &window->shape.axes[WIDTH];
    const int64_t inner = window->shape.inner;
    for (int64_t i = 0, first = 0, origin = 0; i < plan->layout.strip_count; i++) {
        const int64_t count = strip_width(window, first, &origin);
        /* The last vectors start early, so as to end with the row. */
        const int64_t start =
            max64(min64(origin * inner, width->along.size * inner - input_lanes(window)), 0);
        strips[i].src_offset = start * window->src_size;
        strips[i].dst_offset = first * inner * window->dst_size;
        strips[i].outputs = (int)(count * inner);
        strips[i].has_room = (width->outputs - first) * inner >= window->lanes;
        for (int lane = 0; lane < strips[i].outputs; lane++) {
            fill_lane(plan, &strips[i], lane, first + lane / inner);
        }
        first += count;
    }
}

static void run_share(const void *context, const share *work) {
    const strips_plan *plan = context;
    const window_plan *window = plan->window;
    const strip_layout *layout = &plan->layout;
    const int64_t rows = window->shape.axes[HEIGHT].outputs;
    const int64_t even = common_run(&window->src_planes, &window->dst_planes);
    pool_block job = {.layout = layout};
    for (int64_t unit = work->begin; unit < work->end;) {
        const int64_t plane = unit / rows;
        const int64_t count = min64(work->end - unit, plan->block_rows);
        job.row_begin = unit % rows;
        job.row_end = min64(job.row_begin + count, rows);
        job.planes = job.row_begin == 0 ? max64(min64(count / rows, even - plane % even), 1) : 1;
        job.src = (const char *)window->owner->buffers[RB_SRC] +
                  view_offset(&window->src_planes, plane) * window->src_size;
        job.dst = (char *)*window->dst + view_offset(&window->dst_planes, plane) * window->dst_size;
        const int64_t done = job.planes * (job.row_end - job.row_begin);
        if (plan->prefetches) {
            const int64_t ahead = max64(done, plan->block_rows);
            job.src_ahead = ahead * layout->input_rows / rows * layout->src_row;
            job.dst_ahead = ahead * layout->dst_row;
        }
        window->owner->loops->pool_strips(&job);
        unit += done;
    }
}

static strip_layout layout_of(const window_plan *window) {
    const pool_axis *height = &window->shape.axes[HEIGHT];
    const int64_t row = window->shape.axes[WIDTH].along.size * window->shape.inner;
    const int size = window->src_size;
    int vectors = 0;
    const int64_t strips = count_strips(window, &vectors);
    return (strip_layout){.fold = &window->fold,
                          .side = (int)height->window.kernel,
                          .stride = (int)height->window.stride,
                          .inputs = (int)min64(row, window->lanes),
                          .second_offset =
                              vectors > 1 ? min64(window->lanes, row - window->lanes) * size : 0,
                          .strip_count = strips,
                          .input_rows = height->along.size,
                          .pad_top = height->window.pad_begin,
                          .src_row = height->src_stride * size,
                          .dst_row = height->dst_stride * size,
                          .src_plane = window->src_planes.dims[0].stride * size,
                          .dst_plane = window->dst_planes.dims[0].stride * size};
}

bool add_strips_stage(const window_plan *window, bool prefetches) {
    kernel *k = window->owner;
    const pool_axis *height = &window->shape.axes[HEIGHT];
    const strip_layout layout = layout_of(window);
    strips_plan *plan = kernel_allocate(k, sizeof *plan);
    pool_strip *strips = kernel_allocate(k, (size_t)layout.strip_count * sizeof *strips);
    float *weights = kernel_allocate(k, (size_t)height->outputs * sizeof *weights);
    if (!plan || !strips || !weights) {
        return false;
    }
    const int64_t row_bytes = layout.stride * layout.src_row + layout.dst_row;
    const int64_t fitting = max64((int64_t)k->request->caches.l1 / 4 / max64(row_bytes, 1), 8);
    const int64_t even_rows = divide_up(height->outputs, divide_up(height->outputs, fitting));
    *plan = (strips_plan){
        window, layout, fitting < height->outputs ? even_rows : fitting - fitting % height->outputs,
        prefetches};
    plan->layout.strips = strips;
    plan->layout.row_weights = weights;
    fill_strips(plan, strips);
    for (int64_t row = 0; row < height->outputs; row++) {
        weights[row] = 1 / (float)span_at(height, row).divisor;
    }
    kernel_add_stage(k, (stage){run_share, plan,
                                space_size(&window->shape.planes) * height->outputs, 1, ON_TEAM});
    return true;
}
