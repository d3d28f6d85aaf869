/* Pooling as XNNPACK's pooling operators, and as reduce_nd where the windows tile the input. */
#include "plan.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* One spatial axis. Pooling of fewer than three has axes of one element in front. */
typedef struct {
    uint32_t inputs, outputs, kernel, stride, dilation, pad_begin, pad_end;
} extent;

/* A tensor as [images][D][H][W][channels]. A planar one is many images of one channel. */
typedef struct {
    size_t images;
    size_t channels;
    size_t src_pixel_stride;
    size_t dst_pixel_stride;
    extent d, h, w;
} geometry;

/* The distance between pixels if the tensor is evenly spaced pixels of `channels`, else 0. */
static size_t pixel_stride(const rb_tensor *tensor, int64_t channels) {
    const int64_t groups = tensor->dims[1] / channels;
    int64_t sizes[RB_MAX_RANK] = {tensor->dims[0], groups};
    int64_t strides[RB_MAX_RANK] = {tensor->strides[0], tensor->strides[1]};
    for (int axis = 2; axis < tensor->rank; axis++) {
        sizes[axis] = tensor->dims[axis];
        strides[axis] = tensor->strides[axis];
    }
    int64_t pixel = 0;
    int64_t pixels = 1;
    bool even = channels == 1 || rb_tensor_axis_offset(tensor, 1, channels - 1) == channels - 1;
    for (int axis = tensor->rank - 1; axis >= 0; axis--) {
        pixel = pixel == 0 && sizes[axis] > 1 ? strides[axis] : pixel;
        even = even && (sizes[axis] == 1 || strides[axis] == pixel * pixels);
        pixels *= sizes[axis];
    }
    const bool has_channel_block = tensor->block_count == 1 && tensor->blocks[0].axis == 1 &&
                                   tensor->blocks[0].size == channels;
    const bool blocks_fit =
        tensor->block_count == 0 ? channels == 1 || groups == 1 : has_channel_block;
    if (!even || !blocks_fit || groups * channels != tensor->dims[1]) {
        return 0;
    }
    return (size_t)(pixel == 0 ? channels : pixel);
}

static extent extent_of(const rb_problem *problem, int axes_from_last) {
    const int axis = problem->tensors[RB_SRC].rank - 1 - axes_from_last;
    if (axis < 2) {
        return (extent){1, 1, 1, 1, 1, 0, 0};
    }
    const rb_window *window = &problem->windows[axis - 2];
    const int64_t overhang = window_overhang(problem, axis - 2);
    return (extent){(uint32_t)problem->tensors[RB_SRC].dims[axis],
                    (uint32_t)problem->tensors[RB_DST].dims[axis],
                    (uint32_t)window->kernel,
                    (uint32_t)window->stride,
                    (uint32_t)window->dilation,
                    (uint32_t)window->pad_begin,
                    (uint32_t)(overhang > 0 ? overhang : 0)};
}

static bool find_geometry(const rb_problem *problem, geometry *out) {
    const rb_tensor *src = &problem->tensors[RB_SRC];
    const int64_t choices[] = {src->dims[1], rb_tensor_tile(src, 1)};
    for (int i = 0; i < 2; i++) {
        *out = (geometry){(size_t)(src->dims[0] * src->dims[1] / choices[i]),
                          (size_t)choices[i],
                          pixel_stride(src, choices[i]),
                          pixel_stride(&problem->tensors[RB_DST], choices[i]),
                          extent_of(problem, 2),
                          extent_of(problem, 1),
                          extent_of(problem, 0)};
        if (out->src_pixel_stride > 0 && out->dst_pixel_stride > 0) {
            return true;
        }
    }
    return false;
}

#define WINDOW(g)                                                                                  \
    (g)->h.pad_begin, (g)->w.pad_end, (g)->h.pad_end, (g)->w.pad_begin, (g)->h.kernel,             \
        (g)->w.kernel, (g)->h.stride, (g)->w.stride
#define DILATED_WINDOW(g) WINDOW(g), (g)->h.dilation, (g)->w.dilation

typedef enum xnn_status (*reshaper)(xnn_operator_t, size_t, size_t, size_t, size_t, size_t, size_t,
                                    size_t *, size_t *, pthreadpool_t);

/* Returns the function that reshapes the new operator; null if there is no such operator. */
static reshaper create_max_pool(rb_type type, const geometry *g, bounds range,
                                xnn_operator_t *out) {
    switch (type) {
    case RB_F32:
        xnn_create_max_pooling2d_nhwc_f32(DILATED_WINDOW(g), range.low, range.high, 0, out);
        return xnn_reshape_max_pooling2d_nhwc_f32;
    case RB_F16:
        xnn_create_max_pooling2d_nhwc_f16(DILATED_WINDOW(g), range.low, range.high, 0, out);
        return xnn_reshape_max_pooling2d_nhwc_f16;
    case RB_S8:
        xnn_create_max_pooling2d_nhwc_s8(DILATED_WINDOW(g), (int8_t)range.low, (int8_t)range.high,
                                         0, out);
        return xnn_reshape_max_pooling2d_nhwc_s8;
    case RB_U8:
        xnn_create_max_pooling2d_nhwc_u8(DILATED_WINDOW(g), (uint8_t)range.low, (uint8_t)range.high,
                                         0, out);
        return xnn_reshape_max_pooling2d_nhwc_u8;
    default:
        return nullptr;
    }
}

static reshaper create_avg_pool(rb_type type, const geometry *g, bounds range,
                                xnn_operator_t *out) {
    switch (type) {
    case RB_F32:
        xnn_create_average_pooling2d_nhwc_f32(WINDOW(g), range.low, range.high, 0, out);
        return xnn_reshape_average_pooling2d_nhwc_f32;
    case RB_F16:
        xnn_create_average_pooling2d_nhwc_f16(WINDOW(g), range.low, range.high, 0, out);
        return xnn_reshape_average_pooling2d_nhwc_f16;
    default:
        return nullptr;
    }
}

static const char *window_obstacle(const rb_problem *problem, const geometry *g) {
    if (g->d.inputs > 1 || g->d.outputs > 1) {
        return "XNNPACK's pooling has two spatial axes at most";
    }
    if (has_empty_window(problem)) {
        return "XNNPACK has no result for a window with no input under it";
    }
    if (problem->alg == RB_MAX) {
        return nullptr;
    }
    if (rb_type_is_integer(problem->tensors[RB_SRC].type)) {
        return "XNNPACK averages integers only over windows that tile a dense input";
    }
    if (problem->alg == RB_AVG_PAD && touches_padding(problem)) {
        return "XNNPACK's average never counts padding";
    }
    return g->h.dilation > 1 || g->w.dilation > 1 ? "XNNPACK's average has no dilation" : nullptr;
}

static void finish_way(plan *owner, way *draft, bool clamped) {
    const rb_problem *problem = owner->problem;
    view whole;
    if (view_tensors(problem, RB_DST, &whole)) {
        const slice all = {&whole, 0, whole.sizes[RB_DST][0], team_pool(owner->members)};
        add_tail(draft, problem, &all, clamped);
    } else if (!clamped && (problem->post_op_count > 0 || problem->has_clamp)) {
        draft->failed = true;
    }
    keep_way(owner, draft);
}

static void add_pooling(plan *owner, const geometry *g) {
    const rb_problem *problem = owner->problem;
    const rb_type type = problem->tensors[RB_SRC].type;
    const bool is_max = problem->alg == RB_MAX;
    const bool clamps = tail_is_only_bounds(problem);
    const bounds range = clamps ? final_bounds(problem) : (bounds){-INFINITY, INFINITY};
    step made = {.kind = is_max ? STEP_MAX_POOL : STEP_AVG_POOL, .output = {RB_DST, 0}};
    const reshaper reshape =
        (is_max ? create_max_pool : create_avg_pool)(type, g, range, &made.handle);
    size_t height = 0;
    size_t width = 0;
    enum xnn_status status = xnn_status_unsupported_parameter;
    if (made.handle != nullptr) {
        status = reshape(made.handle, g->images, g->h.inputs, g->w.inputs, g->channels,
                         g->src_pixel_stride, g->dst_pixel_stride, &height, &width,
                         team_pool(owner->members));
    }
    way draft = {.slice_count = 1, .failed = height != g->h.outputs || width != g->w.outputs};
    draft.relaxations = !is_max && type == RB_F16 ? RB_RELAX_F16_SUMS : 0;
    snprintf(draft.name, sizeof draft.name, "%s_pooling2d_nhwc", is_max ? "max" : "average");
    add_step(&draft, made, status);
    finish_way(owner, &draft, clamps);
}

static bool tiles(const extent *axis) {
    return axis->pad_begin == 0 && axis->inputs == (uint64_t)axis->outputs * axis->kernel &&
           (axis->kernel == 1 || axis->dilation == 1) &&
           (axis->outputs == 1 || axis->stride == axis->kernel);
}

/* A shape whose odd axes are the ones to reduce. Returns its rank. */
static size_t reduction_shape(const geometry *g, size_t shape[2 * RB_MAX_SPATIAL + 1]) {
    const extent *axes[] = {&g->d, &g->h, &g->w};
    size_t last = 1;
    shape[0] = g->images;
    shape[1] = 1;
    for (int i = 0; i < RB_MAX_SPATIAL; i++) {
        if (shape[last] > 1 && axes[i]->outputs > 1) {
            last += 2;
            shape[last - 1] = shape[last] = 1;
        }
        shape[last - 1] *= axes[i]->outputs;
        shape[last] *= axes[i]->kernel;
    }
    shape[last + 1] = g->channels;
    return g->channels > 1 ? last + 2 : last + 1;
}

static void add_reduction(plan *owner, const geometry *g) {
    static const int64_t odd_axes[] = {1, 3, 5};
    const rb_problem *problem = owner->problem;
    const rb_type type = problem->tensors[RB_SRC].type;
    const bool is_max = problem->alg == RB_MAX;
    const struct xnn_quantization_params input = quantization_of(&problem->tensors[RB_SRC]);
    const struct xnn_quantization_params output = quantization_of(&problem->tensors[RB_DST]);
    step made = {.kind = STEP_REDUCE, .output = {RB_DST, 0}};
    enum xnn_status status =
        xnn_create_reduce_nd(is_max ? xnn_reduce_max : xnn_reduce_mean, datatype_of(type), &input,
                             &output, 0, &made.handle);
    size_t shape[2 * RB_MAX_SPATIAL + 1];
    const size_t rank = reduction_shape(g, shape);
    size_t workspace_bytes = 0;
    if (status == xnn_status_success) {
        status = xnn_reshape_reduce_nd(made.handle, rank / 2, odd_axes, rank, shape,
                                       &workspace_bytes, team_pool(owner->members));
    }
    /* It crashes if given a workspace that it has no use for: one is for sums in a wider type. */
    if (status == xnn_status_success && !is_max && type != RB_F32 &&
        posix_memalign(&made.workspace, 64, workspace_bytes) != 0) {
        status = xnn_status_out_of_memory;
    }
    way draft = {.name = "reduce_nd", .slice_count = 1};
    draft.relaxations = !is_max && rb_type_is_integer(type) ? RB_RELAX_TIES : 0;
    add_step(&draft, made, status);
    finish_way(owner, &draft, false);
}

const char *plan_pool(plan *owner) {
    const rb_problem *problem = owner->problem;
    const rb_tensor *src = &problem->tensors[RB_SRC];
    if (problem->alg == RB_MAX && problem->dir == RB_TRAIN) {
        return "XNNPACK keeps nothing for a backward pass";
    }
    if (problem->alg == RB_MAX && !same_quantization(src, &problem->tensors[RB_DST])) {
        return "XNNPACK's maximum does not requantize";
    }
    geometry g;
    if (!find_geometry(problem, &g)) {
        return "XNNPACK's pooling needs evenly spaced pixels, and one layout for input and output";
    }
    const char *reason = window_obstacle(problem, &g);
    if (reason == nullptr) {
        add_pooling(owner, &g);
    }
    if (tiles(&g.d) && tiles(&g.h) && tiles(&g.w) && g.src_pixel_stride == g.channels &&
        g.dst_pixel_stride == g.channels) {
        add_reduction(owner, &g);
    }
    return owner->way_count > 0 ? nullptr : reason;
}
