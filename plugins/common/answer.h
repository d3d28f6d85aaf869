/* What the plug-ins for other libraries ask of a problem, and how they answer `create`. */
#ifndef PLUGINS_ANSWER_H
#define PLUGINS_ANSWER_H

#include <ridgebench/backend.h>

/* Records the reason and returns the status. */
[[gnu::format(printf, 3, 4)]] rb_status answer(rb_kernel_info *info, rb_status status,
                                               const char *format, ...);

/* A backend's `create`, for a kernel that is `size` bytes and starts zeroed. `destroy` must take
 * one that `make_plan` left half made. */
typedef rb_status plan_maker(void *kernel, const rb_request *request, rb_kernel_info *info);
rb_status create_kernel(size_t size, plan_maker *make_plan, void (*destroy)(void *kernel),
                        const rb_request *request, void **kernel, rb_kernel_info *info);

static inline bool is_quantized(const rb_tensor *tensor) {
    return tensor->scale != 1 || tensor->zero_point != 0;
}

static inline bool same_quantization(const rb_tensor *a, const rb_tensor *b) {
    return a->scale == b->scale && a->zero_point == b->zero_point;
}

/* Whether the operator or a post-op needs exp, tanh or erf. */
bool uses_approximation(const rb_problem *problem);

/* How far the last window reaches past the input on a spatial axis; negative if it stops short. */
int64_t window_overhang(const rb_problem *problem, int spatial_axis);

/* Whether any window has a tap on declared padding, which is what sets avg_pad apart from avg. */
bool touches_padding(const rb_problem *problem);

/* Whether some window has no input under it. */
bool has_empty_window(const rb_problem *problem);

#endif
