/* A problem's plan: every way in which oneDNN can do it. */
#ifndef ONEDNN_PLAN_H
#define ONEDNN_PLAN_H

#include "answer.h"
#include "race.h"

#include <oneapi/dnnl/dnnl.h>

/* The tensors of a problem, and two constants. */
enum { MAX_INPUTS = RB_ARG_COUNT + 2 };

/* One argument of a primitive: a buffer of the host's, or else a constant. */
typedef struct {
    int name; /* DNNL_ARG_... */
    bool is_constant;
    rb_arg arg;
    float constant;
} argument;

typedef struct {
    int count;
    argument items[MAX_INPUTS];
} argument_list;

/* A primitive with its memory objects. args[i] is for sources.items[i]; the rest are scratch. */
typedef struct {
    char name[96];
    dnnl_primitive_t primitive;
    bool follows_first_pass;
    argument_list sources;
    int arg_count;
    dnnl_exec_arg_t args[MAX_INPUTS + 3];
} way;

typedef struct {
    rb_request request;
    const rb_problem *problem;
    dnnl_engine_t engine;
    dnnl_stream_t stream;
    dnnl_memory_desc_t layouts[RB_ARG_COUNT];
    dnnl_memory_desc_t scalar; /* one f32, at the problem's rank */
    dnnl_memory_desc_t scale;  /* one f32, as oneDNN wants a scale */
    way ways[MAX_WAYS];
    int way_count;
    int chosen;
    way first_pass;      /* timed, before each way that follows it */
    way workspace_maker; /* untimed: the forward pass that backward max pooling needs */
} plan;

/* What a primitive descriptor is made from: attributes, and the arguments that they bring. */
typedef struct {
    dnnl_primitive_attr_t attributes;
    dnnl_post_ops_t chain;
    argument_list arguments;
    double pending_scale; /* a linear step that is not yet in the chain, so that the next can */
    double pending_shift; /* merge with it */
    bool failed;
} recipe;

/* layout.c: null if oneDNN has no such layout. */
dnnl_memory_desc_t describe_tensor(const rb_tensor *tensor);

/* chain.c. A step that oneDNN refuses sets `failed`. */
recipe recipe_start();
void recipe_free(recipe *draft);
void add_buffer(recipe *draft, int name, rb_arg arg);
void add_constant(recipe *draft, int name, float value);
void add_scale(recipe *draft, int name, float scale);
void add_linear(recipe *draft, double scale, double shift);
void add_dequantization(recipe *draft, const rb_tensor *tensor);
void add_function(recipe *draft, rb_post_op function);
void add_binary_post_op(recipe *draft, const plan *owner, rb_alg alg, rb_arg operand);
void add_sum(recipe *draft, const rb_post_op *sum, const rb_tensor *dst);
/* Adds the problem's post-ops, output scale, zero point and clamp. False if any step failed. */
bool recipe_finish(recipe *draft, const plan *owner);
dnnl_alg_kind_t algorithm_of(rb_alg alg);

/* binary.c: a binary of the source and zero, into the output. It carries post-ops and conversions
 * for primitives that have none. */
recipe start_against_zero();
dnnl_primitive_desc_t describe_against_zero(const plan *owner, rb_alg alg, const recipe *draft);

/* way.c. add_ways adds the descriptor's tuned implementations, and destroys it. */
void add_ways(plan *owner, const char *label, dnnl_primitive_desc_t descriptor,
              const recipe *draft);
bool way_create(way *out, const plan *owner, const_dnnl_primitive_desc_t descriptor,
                const recipe *draft);
bool way_bind(way *bound, void *const buffers[RB_ARG_COUNT]);
bool way_run(const way *bound, dnnl_stream_t stream);
/* Makes `reader` use the workspace that `writer` fills. */
bool way_share_workspace(way *reader, const way *writer);
void way_free(way *done);

/* Each adds its operator's ways, or returns why oneDNN cannot express the problem. */
const char *plan_pool(plan *owner);
const char *plan_binary(plan *owner);
const char *plan_prelu(plan *owner);
const char *plan_eltwise(plan *owner);

#endif
