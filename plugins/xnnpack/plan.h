/* A problem's plan: every way in which a short sequence of XNNPACK operators can do it. */
#ifndef XNNPACK_PLAN_H
#define XNNPACK_PLAN_H

#include "answer.h"
#include "race.h"
#include "threads.h"

#include <xnnpack.h>

typedef enum { STEP_MAX_POOL, STEP_AVG_POOL, STEP_REDUCE, STEP_BINARY, STEP_UNARY } step_kind;

/* A place in one of the host's buffers. */
typedef struct {
    rb_arg arg;
    size_t offset; /* in bytes */
} place;

/* One operator, created and reshaped. */
typedef struct {
    step_kind kind;
    xnn_operator_t handle;
    place inputs[2];
    place output;
    void *workspace;
} step;

/* The steps of one slice run in order. A way of one slice gives each operator the whole pool; a
 * way of several gives each slice to one thread, so that its later steps find it in cache. */
typedef struct {
    char name[96];
    step *steps;
    size_t step_count;
    size_t slice_count;
    uint32_t relaxations;
    bool failed; /* XNNPACK refused a step */
} way;

typedef struct {
    rb_request request;
    const rb_problem *problem;
    team *members;
    way ways[MAX_WAYS];
    int way_count;
    int chosen;
} plan;

/* XNNPACK's tensors are dense and row-major, so a view lists the output's axes in memory order.
 * sizes[arg] has 1 on an axis along which that input is broadcast. */
typedef struct {
    size_t rank;
    size_t sizes[RB_ARG_COUNT][RB_MAX_RANK + RB_MAX_BLOCKS];
} view;

/* A run of indices along a view's first axis, and the pool that is to work on it. */
typedef struct {
    const view *whole;
    size_t first;
    size_t count;
    pthreadpool_t pool;
} slice;

/* view.c. False unless the tensors from `first` on are all dense, and in the output's order. */
bool view_tensors(const rb_problem *problem, rb_arg first, view *out);
size_t slice_shape(const slice *part, rb_arg arg, size_t shape[]); /* returns the element count */
place slice_place(const slice *part, const rb_problem *problem, rb_arg arg);

/* step.c. A step that cannot be made marks its way as failed, and keep_way drops such a way. */
enum xnn_datatype datatype_of(rb_type type);
struct xnn_quantization_params quantization_of(const rb_tensor *tensor);
void add_step(way *draft, step made, enum xnn_status status);
void keep_way(plan *owner, way *draft);
bool way_bind(const way *bound, rb_type type, void *const buffers[RB_ARG_COUNT]);
bool way_run(const way *bound, pthreadpool_t pool);
void way_free(way *done);

/* map.c: a binary step that writes the slice of the output. */
void add_binary_step(way *draft, const rb_problem *problem, const slice *part, rb_alg alg,
                     rb_arg first, rb_arg second);

/* function.c */
typedef struct {
    float low;
    float high;
} bounds;
bool is_bound(const rb_post_op *function); /* a clip or a plain relu */
bounds bounds_of(const rb_post_op *function);
bool has_function(const rb_post_op *function);
/* Writes the slice of the output. With the output as its input too, it works on stored values. */
void add_function_step(way *draft, const rb_problem *problem, const slice *part,
                       const rb_post_op *function, rb_arg input);

/* tail.c: post-ops and the clamp, as further steps on the output in place. */
const char *tail_obstacle(const rb_problem *problem);
/* The stored range that the clamp, and the post-ops that are clamps just before it, come to. */
bounds final_bounds(const rb_problem *problem);
/* `clamped`: the first step has applied final_bounds already. */
void add_tail(way *draft, const rb_problem *problem, const slice *part, bool clamped);
bool tail_is_only_bounds(const rb_problem *problem);

/* Each adds its operators' ways, or returns why XNNPACK cannot express the problem. */
const char *plan_pool(plan *owner);
const char *plan_map(plan *owner);

#endif
