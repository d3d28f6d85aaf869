/* Lays out a row's work: its chunks, their stretches, and the steps of each pass. */
#include "pool/window.h"

/* Padding in scratch lets a row of few channels run as one stretch, borders and all. */
static bool wants_borders(const window_plan *plan) {
    const pool_axis *width = &plan->shape.axes[WIDTH];
    const span_list *spans = &plan->spans[WIDTH];
    const fold_kind kind = plan->fold.kind;
    const bool needs_tap_counts = sums_bytes(kind) && plan->fold.zero_point != 0;
    return plan->method == WINDOW_STAGED && plan->shape.inner < plan->lanes && spans->count > 1 &&
           !spans->has_empty && !needs_tap_counts &&
           window_extent(width, width->outputs) <= 4 * width->along.size + 16 &&
           (!traits_of(kind).sums || spans->has_one_divisor ||
            (takes_weights(kind) && plan->dst_strides[WIDTH] == plan->shape.inner));
}

static pool_pass source_pass(const window_plan *plan, bool groups) {
    const pool_axis *axes = plan->shape.axes;
    const rb_window *height = &axes[HEIGHT].window;
    const int64_t src_row = axes[HEIGHT].src_stride * plan->src_size;
    const int64_t src_column = axes[WIDTH].src_stride * plan->src_size;
    return (pool_pass){.plane_step =
                           axes[DEPTH].src_stride * axes[DEPTH].window.dilation * plan->src_size,
                       .line_step = src_row * height->dilation,
                       .tap_step = src_column * axes[WIDTH].window.dilation,
                       .src_row = src_row,
                       .row_step = src_row * height->stride,
                       .src_pixel = src_column * axes[WIDTH].window.stride,
                       .groups = groups,
                       .row_lines = row_lines(plan),
                       .slides = plan->method != WINDOW_ARGMAX && slides(plan)};
}

/* The size of an element that the pass which makes the results reads. */
static int read_size(const window_plan *plan) {
    return plan->method == WINDOW_STAGED ? plan->lane_size : plan->src_size;
}

/* Channels to a section. A row of wide pixels is walked once for each section, so that a window's
 * inputs are still in the first-level cache when the next window wants them. */
static int64_t section_width(const window_plan *plan) {
    const pool_axis *axes = plan->shape.axes;
    const rb_window *height = &axes[HEIGHT].window;
    const int64_t inner = plan->shape.inner;
    const int64_t rows = plan->results.groups ? GROUP_ROWS : 1;
    const int64_t lines = height->kernel + (rows - 1) * min64(height->stride, height->kernel);
    const int64_t pixels = axes[DEPTH].window.kernel * lines * axes[WIDTH].window.kernel + rows;
    const int64_t fitting = (int64_t)plan->owner->request->caches.l1 / pixels / plan->src_size;
    const int64_t tile = 2 * GROUP_ROWS * plan->lanes;
    if (plan->method != WINDOW_DIRECT || axes[WIDTH].window.kernel <= axes[WIDTH].window.stride ||
        (slides(plan) && is_cramped(plan, plan->owner->threads))) {
        return inner;
    }
    return inner <= fitting || inner < 2 * tile
               ? inner
               : min64(max64(fitting / 2 / tile, 1), inner / tile / 2) * tile;
}

/* Whether neighbouring pixels share a vector, and with which shuffle. */
static bool join_pixels(window_plan *plan) {
    pool_pass *pass = &plan->results;
    const int64_t inner = plan->shape.inner;
    const int64_t step = pass->src_pixel / read_size(plan);
    pass->in_lanes = pass->out_lanes = plan->lanes;
    if (plan->section < inner) {
        return false;
    }
    if (pass->dst_pixel != inner * plan->dst_size || step == inner) {
        return pass->dst_pixel == inner * plan->dst_size;
    }
    /* Gaps between the source's pixels are not there to be read. */
    const bool is_dense =
        plan->method == WINDOW_STAGED || plan->shape.axes[WIDTH].src_stride == inner;
    if (inner >= plan->lanes || !is_dense || step > INT16_MAX) {
        return false;
    }
    const int64_t pixels = (plan->lanes - inner) / step + 1;
    if (pixels == 1 && plan->method == WINDOW_DIRECT && !pass->slides &&
        plan->owner->loops->masked_tails) {
        return false;
    }
    pass->in_lanes = (int)(pixels * step);
    pass->out_lanes = (int)(pixels * inner);
    pass->shuffles = pixels > 1;
    pass->moves_words = moves_words(plan);
    pass->slides = false;
    for (int lane = 0; lane < pass->out_lanes; lane++) {
        set_shuffle(plan, pass->moves_words ? word_size(plan) : 1, pass->shuffle, lane,
                    (int)(lane / inner * step + lane % inner));
    }
    return true;
}

/* `origin` is the input column, and `first` the output column, at which the pass's rows start. */
static pool_stretch stretch_of(const window_plan *plan, pool_span span, int64_t origin,
                               int64_t first, bool is_joined) {
    const pool_pass *pass = &plan->results;
    const int64_t inner = plan->shape.inner;
    const int64_t joined = is_joined ? span.count : 1;
    const int64_t column = pass->src_pixel / plan->shape.axes[WIDTH].window.stride;
    return (pool_stretch){.src_offset = span.taps > 0 ? (span.input - origin) * column : 0,
                          .dst_offset = (span.first - first) * pass->dst_pixel,
                          .pixels = span.count / joined,
                          .length = joined * inner,
                          .reach = (joined - 1) * pass->src_pixel / read_size(plan) + inner,
                          .first_tap = span.first_tap,
                          .taps = span.taps,
                          .divisor = span.divisor};
}

/* Returns the input column at which a row of scratch starts. */
static int64_t plan_columns(const window_plan *plan, pool_chunk *chunk) {
    const pool_axis *width = &plan->shape.axes[WIDTH];
    const int64_t start = chunk->first * width->window.stride - width->window.pad_begin;
    const int64_t begin = max64(start, 0);
    const int64_t count =
        min64(start + window_extent(width, chunk->count), width->along.size) - begin;
    const int64_t origin = plan->has_borders ? start : begin;
    const int64_t joined = width->src_stride == plan->shape.inner ? count : 1;
    if (count > 0) {
        chunk->columns = (pool_stretch){.src_offset = begin * plan->columns.src_pixel,
                                        .dst_offset = (begin - origin) * plan->columns.dst_pixel,
                                        .pixels = count / joined,
                                        .length = joined * plan->shape.inner,
                                        .reach = joined * plan->shape.inner,
                                        .taps = 1};
    }
    return origin;
}

static const float *weights_of(const window_plan *plan, const pool_chunk *chunk) {
    const int64_t inner = plan->shape.inner;
    float *weights = kernel_allocate(plan->owner, (size_t)(chunk->count * inner) * sizeof(float));
    for (int64_t i = 0; weights && i < chunk->count * inner; i++) {
        const int64_t divisor =
            span_holding(&plan->spans[WIDTH], chunk->first + i / inner)->divisor;
        weights[i] = 1 / (float)divisor;
    }
    return weights;
}

static void plan_chunk(const window_plan *plan, pool_chunk *chunk, bool is_joined,
                       pool_stretch *stretches) {
    const pool_axis *width = &plan->shape.axes[WIDTH];
    const int64_t origin = plan->method == WINDOW_STAGED ? plan_columns(plan, chunk) : 0;
    const int64_t first = plan->epilogue ? chunk->first : 0;
    const int64_t end = chunk->first + chunk->count;
    chunk->stretches = stretches;
    for (int64_t output = chunk->first; output < end;) {
        pool_span span = span_at(width, output);
        span.count = min64(span.count, end - output);
        if (plan->has_borders) {
            const bool has_weights = traits_of(plan->fold.kind).sums && span.count < chunk->count &&
                                     !plan->spans[WIDTH].has_one_divisor;
            chunk->weights = has_weights ? weights_of(plan, chunk) : nullptr;
            span = (pool_span){output, chunk->count,         origin,
                               0,      width->window.kernel, has_weights ? 1 : span.divisor};
        }
        stretches[chunk->stretch_count++] = stretch_of(plan, span, origin, first, is_joined);
        output += span.count;
    }
}

/* Repeats a chunk's stretches for each section. The last also takes the channels left over. */
static void cut_sections(const window_plan *plan, pool_chunk *chunk, pool_stretch *stretches) {
    const int64_t width = plan->section;
    const int64_t sections = plan->shape.inner / width;
    for (int64_t i = sections * chunk->stretch_count - 1; i >= 0; i--) {
        const int64_t section = i / chunk->stretch_count;
        pool_stretch part = stretches[i % chunk->stretch_count];
        part.src_offset += section * width * plan->src_size;
        part.dst_offset += section * width * plan->dst_size;
        part.length = part.reach = section < sections - 1 ? width : part.length - section * width;
        stretches[i] = part;
    }
    chunk->stretch_count *= sections;
}

/* Output columns to a chunk: as many as scratch allows, and few enough to give every thread rows.
 */
static int64_t chunk_width(const window_plan *plan) {
    const pool_axis *axes = plan->shape.axes;
    const int64_t outputs = axes[WIDTH].outputs;
    int64_t chunks = 1;
    if (plan->method == WINDOW_STAGED || plan->epilogue) {
        const int64_t pixel = plan->shape.inner * plan->lane_size * axes[WIDTH].window.stride;
        const int64_t fitting = (int64_t)plan->owner->request->caches.l1 / 2 / GROUP_ROWS / pixel;
        /* Neighbouring chunks fold the columns that they share twice. */
        chunks = divide_up(outputs, max64(fitting, 4 * window_extent(&axes[WIDTH], 1)));
    }
    const int64_t rows = output_rows(plan);
    const int64_t threads = plan->owner->threads;
    /* A last resort: threads that share a row take cache lines from each other. */
    if (rows * chunks < 2 * threads && rows * chunks % threads != 0) {
        const int64_t longest = divide_up(outputs * plan->shape.inner, 4 * plan->lanes);
        chunks = max64(chunks, min64(divide_up(8 * threads, rows), longest));
    }
    return divide_up(outputs, chunks);
}

static void plan_scratch(window_plan *plan, int64_t width) {
    const pool_axis *axes = plan->shape.axes;
    const int64_t pixel = plan->shape.inner * plan->lane_size;
    const int64_t extent = window_extent(&axes[WIDTH], width);
    /* An odd number of cache lines spreads the rows of a group over the cache's sets. */
    const int64_t columns = plan->has_borders ? extent : min64(extent, axes[WIDTH].along.size);
    const int64_t pitch = (divide_up(columns * pixel, CACHE_LINE) | 1) * CACHE_LINE;
    const int64_t fitting = (int64_t)plan->owner->request->caches.l1 / 3 / pitch;
    const bool uses_scratch = plan->method == WINDOW_STAGED || plan->epilogue;
    plan->band_rows = uses_scratch ? min64(max64(fitting, GROUP_ROWS), axes[HEIGHT].outputs)
                                   : axes[HEIGHT].outputs;
    if (plan->method == WINDOW_STAGED) {
        plan->columns = plan->results;
        plan->columns.src_pixel = axes[WIDTH].src_stride * plan->src_size;
        plan->columns.dst_pixel = pixel;
        plan->columns.dst_row = pitch;
        plan->results = (pool_pass){.tap_step = pixel * axes[WIDTH].window.dilation,
                                    .row_step = pitch,
                                    .src_pixel = pixel * axes[WIDTH].window.stride,
                                    .groups = true};
        plan->columns_scratch = kernel_reserve_scratch(plan->owner, plan->band_rows * pitch);
    }
    plan->results.dst_pixel = plan->dst_strides[WIDTH] * plan->dst_size;
    plan->results.dst_row = plan->dst_strides[HEIGHT] * plan->dst_size;
    if (plan->epilogue) {
        plan->results.dst_row = width * plan->results.dst_pixel;
        plan->tile_scratch =
            kernel_reserve_scratch(plan->owner, plan->band_rows * plan->results.dst_row);
    }
}

/* Spreads the fetching of the next rows evenly over the vectors of a row. */
static void plan_prefetch(window_plan *plan) {
    const bool is_staged = plan->method == WINDOW_STAGED;
    pool_pass *pass = is_staged ? &plan->columns : &plan->results;
    const pool_chunk *chunk = plan->chunks;
    const pool_stretch *stretches = is_staged ? &chunk->columns : chunk->stretches;
    int64_t vectors = 0;
    for (int64_t i = 0; i < (is_staged ? 1 : chunk->stretch_count); i++) {
        vectors += stretches[i].pixels *
                   divide_up(stretches[i].length, is_staged ? plan->lanes : pass->out_lanes);
    }
    const rb_window *height = &plan->shape.axes[HEIGHT].window;
    if (plan->chunk_count == 1 && vectors > 0 && height->stride <= height->kernel) {
        pass->prefetch_bytes = min64(divide_up(pass->row_step, vectors), 32 * CACHE_LINE);
    }
}

bool plan_chunks(window_plan *plan, bool groups, bool streams, bool prefetches) {
    const int64_t outputs = plan->shape.axes[WIDTH].outputs;
    const int64_t width = chunk_width(plan);
    plan->has_borders = wants_borders(plan);
    plan->results = source_pass(plan, groups);
    plan_scratch(plan, width);
    plan->section = section_width(plan);
    const bool is_joined = join_pixels(plan);
    plan->results.streams = streams && plan->results.out_lanes == plan->lanes;
    plan->chunk_count = divide_up(outputs, width);
    pool_chunk *chunks = kernel_allocate(plan->owner, (size_t)plan->chunk_count * sizeof *chunks);
    const int64_t most_stretches =
        (plan->chunk_count + plan->spans[WIDTH].count) * (plan->shape.inner / plan->section);
    pool_stretch *stretches =
        kernel_allocate(plan->owner, (size_t)most_stretches * sizeof *stretches);
    if (!chunks || !stretches) {
        return false;
    }
    for (int64_t i = 0; i < plan->chunk_count; i++) {
        chunks[i] = (pool_chunk){.first = i * width, .count = min64(width, outputs - i * width)};
        plan_chunk(plan, &chunks[i], is_joined, stretches);
        if (plan->section < plan->shape.inner) {
            cut_sections(plan, &chunks[i], stretches);
        }
        stretches += chunks[i].stretch_count;
    }
    plan->chunks = chunks;
    if (prefetches) {
        plan_prefetch(plan);
    }
    return plan->owner->status == RB_OK;
}
