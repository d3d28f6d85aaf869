/* A problem as a backend sees it: validated, with every shape and layout worked out, and free of
 * pointers. docs/arithmetic.md defines the results. */
#ifndef RIDGEBENCH_PROBLEM_H
#define RIDGEBENCH_PROBLEM_H

#include <ridgebench/tensor.h>

enum { RB_MAX_SPATIAL = 3, RB_MAX_POST_OPS = 12 };

typedef enum { RB_POOL, RB_GLOBAL_POOL, RB_BINARY, RB_PRELU, RB_ELTWISE, RB_OP_COUNT } rb_op;

/* RB_TRAIN is a forward pass that also keeps what the backward pass needs. */
typedef enum { RB_FORWARD, RB_TRAIN, RB_BACKWARD } rb_dir;

/* Algorithms of operators and of post-ops. RB_MAX is both a pooling and a binary algorithm. */
typedef enum {
    RB_NO_ALG, /* PReLU */
    RB_AVG,
    RB_AVG_PAD,
    /* Binary, from RB_ADD to RB_SELECT. All but RB_SELECT are post-ops too. */
    RB_ADD,
    RB_SUB,
    RB_MUL,
    RB_DIV,
    RB_MIN,
    RB_MAX,
    RB_GE,
    RB_GT,
    RB_LE,
    RB_LT,
    RB_EQ,
    RB_NE,
    RB_SELECT,
    /* v + alpha * dst.scale * (old stored dst - dst.zero_point - beta) */
    RB_SUM,
    /* Element-wise functions of v, from here to the end: post-ops, and RB_ELTWISE's algorithms. */
    RB_RELU,   /* v < 0 ? alpha * v : v; with alpha 0, minus infinity gives 0 too */
    RB_LINEAR, /* alpha * v + beta */
    RB_CLIP,   /* v held within [alpha, beta]; NaN becomes alpha */
    RB_ABS,
    RB_ROUND,    /* to nearest, ties to even */
    RB_SWISH,    /* v / (1 + exp(-alpha * v)) */
    RB_LOGISTIC, /* 1 / (1 + exp(-v)) */
    RB_EXP,
    RB_TANH,
    RB_GELU_TANH, /* v / 2 * (1 + tanh(sqrt(2 / pi) * (v + 0.044715 * v^3))) */
    RB_GELU_ERF,  /* v / 2 * (1 + erf(v / sqrt(2))) */
    RB_HARDSWISH, /* v * (alpha * v + beta held within [0, 1]) */
    RB_ALG_COUNT
} rb_alg;

/* The tensors of a problem, and the order of a backend's buffers. Post-op i's operand, if it has
 * one, is RB_POST_OPERAND + i. */
typedef enum {
    RB_SRC,
    RB_SRC1, /* a binary's second operand; PReLU's weights */
    RB_COND, /* select's s8 condition, shaped like RB_SRC */
    RB_DST,
    RB_DIFF_DST,
    RB_DIFF_SRC,
    RB_DIFF_SRC1,
    RB_POST_OPERAND,
    RB_ARG_COUNT = RB_POST_OPERAND + RB_MAX_POST_OPS
} rb_arg;

typedef struct {
    rb_alg alg;
    float alpha;
    float beta;
} rb_post_op;

/* One spatial axis of a pooling window. Tap k of output o is at o * stride - pad_begin +
 * k * dilation. RB_AVG_PAD counts the taps before `input size + max(pad_end, 0)`; under `ceil` the
 * last window may reach further. */
typedef struct {
    int64_t kernel;
    int64_t stride;
    int64_t dilation; /* 1 is dense */
    int64_t pad_begin;
    int64_t pad_end; /* as declared; may be negative */
} rb_window;

typedef struct {
    rb_op op;
    rb_alg alg;
    float alpha; /* RB_ELTWISE's parameters; 0 where its algorithm has none */
    float beta;
    rb_dir dir;
    /* All tensors in use have one rank. In binary, PReLU and post-ops, an input's axis of size 1
     * broadcasts. A backward pass describes RB_SRC and RB_DST even where they are RB_UNUSED; a
     * gradient has the shape, type and layout of the tensor that it belongs to. */
    rb_tensor tensors[RB_ARG_COUNT];
    /* Pooling: windows[i] is for axis 2 + i. Global pooling has windows as large as the input. */
    rb_window windows[RB_MAX_SPATIAL];
    bool ceil;
    bool inplace; /* RB_DST is RB_SRC's buffer, and they agree in type, shape and layout */
    bool has_clamp;
    double clamp_low; /* stored values that the output's type holds exactly, or infinite */
    double clamp_high;
    int32_t post_op_count;
    rb_post_op post_ops[RB_MAX_POST_OPS];
} rb_problem;

static inline bool rb_alg_is_binary(rb_alg alg) {
    return alg >= RB_ADD && alg <= RB_SELECT;
}

static inline bool rb_is_pooling(const rb_problem *problem) {
    return problem->op == RB_POOL || problem->op == RB_GLOBAL_POOL;
}

/* An RB_ELTWISE problem's function, in the form of a post-op. */
static inline rb_post_op rb_eltwise_function(const rb_problem *problem) {
    const rb_post_op function = {problem->alg, problem->alpha, problem->beta};
    return function;
}

#endif
