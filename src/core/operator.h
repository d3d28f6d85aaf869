/* What an operator tells the core, and the shared parts from which it builds its field table. To
 * add one, write a file that defines an `operator_info` and name it in operators.def. */
#ifndef CORE_OPERATOR_H
#define CORE_OPERATOR_H

#include "core/cost.h"
#include "core/fields.h"
#include "core/layout.h"
#include "core/lookup.h"

/* A problem part of the way through its operator's field table. */
typedef struct {
    rb_problem *problem;
    const field_values *values;
    field_fault *fault;
    field current;
    rb_arg arg;    /* the current row's */
    layout leader; /* the layout that tensors without their own follow */
} builder;

typedef struct {
    field key;
    rb_arg arg; /* the tensor that the field describes, for functions that serve several */
    /* Called in table order, and with a null start for a field that was not given. */
    bool (*read)(builder *state, slice value);
    /* Adds nothing if `read` would give the same without the field. Null if that is always so. */
    void (*write)(const rb_problem *problem, rb_arg arg, text_buffer *text);
} field_row;

typedef struct {
    const char *name;
    uint64_t algs; /* NAME_BITs */
    rb_alg default_alg;
    int min_rank;
    int max_rank;
    const field_row *rows;
    size_t row_count;
    /* Last: marks how the tensors are used. Null if RB_SRC is read, RB_DST written, and no more. */
    void (*assign_access)(rb_problem *problem);
    /* Sets `ops`, and amends the bytes, which start as each tensor whole. */
    void (*count)(const rb_problem *problem, cost *total);
} operator_info;

#define OPERATOR(op, info) extern const operator_info info;
#include "operators.def"
#undef OPERATOR

extern const operator_info *const operators[RB_OP_COUNT];

/* Blames the current field, and returns false. */
[[gnu::format(printf, 2, 3)]] bool reject(builder *state, const char *format, ...);
bool reject_too_large(builder *state);

/* Readers of common values; each rejects what is wrong. */
bool read_name(builder *state, slice value, name_kind kind, uint64_t allowed, int *result);
bool read_flag(builder *state, slice value, bool *result);
bool read_layout_tag(builder *state, slice value, layout *result);
/* Returns the count of axes, or 0. Each is from `least` to `most`. */
int read_axes(builder *state, slice value, int64_t least, int64_t most,
              int64_t values[RB_MAX_RANK]);

/* post_ops.c: how many of alpha and beta an algorithm uses, and whether the text is a value that
 * one of them can take. */
int parameter_count(rb_alg alg);
bool parse_parameter(slice text, rb_alg alg, float *parameter);

/* Empty, `none` or YAML's null: a way to switch off a default. */
bool means_none(slice value);
/* For a field that only a forward pass has: sets the value's start to null if there is nothing to
 * read, and rejects it if it was given for a backward pass. */
bool keep_if_forward(builder *state, slice *value);

/* Gives a tensor this shape, with scale 1. */
void shape_tensor(rb_tensor *tensor, int rank, const int64_t dims[]);
/* Gives `operand` the sizes of `full` along the axes whose bit is set, and 1 along the others. */
void shape_by_mask(rb_tensor *operand, const rb_tensor *full, unsigned mask);
bool has_mask_shape(const rb_tensor *operand, const rb_tensor *full, unsigned mask);
bool same_shape(const rb_tensor *a, const rb_tensor *b);

/* Turns a forward problem's RB_SRC and RB_DST into those of its backward pass. */
void assign_gradients(rb_problem *problem, rb_access source);

#define FIELD_READER(name) bool read_##name(builder *state, slice value)
#define FIELD_WRITER(name)                                                                         \
    void write_##name(const rb_problem *problem, [[maybe_unused]] rb_arg arg, text_buffer *text)
#define FIELD_FUNCTIONS(name)                                                                      \
    FIELD_READER(name);                                                                            \
    FIELD_WRITER(name)

FIELD_FUNCTIONS(alg);
FIELD_FUNCTIONS(dir);
FIELD_FUNCTIONS(shape); /* RB_DST starts with the same shape */
FIELD_READER(leading_size);
FIELD_FUNCTIONS(shape1);
FIELD_FUNCTIONS(kernel);
FIELD_FUNCTIONS(stride);
FIELD_FUNCTIONS(dilation);
FIELD_FUNCTIONS(pad);
FIELD_FUNCTIONS(pad_end);
FIELD_FUNCTIONS(ceil); /* last of the window's, since it shapes RB_DST */
FIELD_FUNCTIONS(type);
FIELD_FUNCTIONS(layout);
FIELD_FUNCTIONS(strides);
FIELD_FUNCTIONS(inplace);
FIELD_FUNCTIONS(quant);
FIELD_FUNCTIONS(post_ops);
FIELD_FUNCTIONS(clamp);

/* clang-format off */
#define ROW(key, arg, name) {key, arg, read_##name, write_##name}

#define SHAPE_ROWS                                    \
    ROW(FIELD_SHAPE, RB_SRC, shape),                  \
    {FIELD_BATCH, RB_SRC, read_leading_size, nullptr},   \
    {FIELD_CHANNELS, RB_SRC, read_leading_size, nullptr}

/* These follow the rows that settle every shape, in this order. `inplace` precedes RESULT_ROWS. */
#define SRC_ROWS                                      \
    ROW(FIELD_DTYPE, RB_SRC, type),                   \
    ROW(FIELD_LAYOUT, RB_SRC, layout),                \
    ROW(FIELD_SRC_STRIDES, RB_SRC, strides)

#define SRC1_ROWS                                     \
    ROW(FIELD_DTYPE1, RB_SRC1, type),                 \
    ROW(FIELD_LAYOUT1, RB_SRC1, layout),              \
    ROW(FIELD_SRC1_STRIDES, RB_SRC1, strides)

#define DST_ROWS                                      \
    ROW(FIELD_DST_DTYPE, RB_DST, type),               \
    ROW(FIELD_DST_LAYOUT, RB_DST, layout),            \
    ROW(FIELD_DST_STRIDES, RB_DST, strides)

#define RESULT_ROWS                                   \
    ROW(FIELD_QUANT, RB_DST, quant),                  \
    ROW(FIELD_POST_OPS, RB_DST, post_ops),            \
    ROW(FIELD_CLAMP, RB_DST, clamp)
/* clang-format on */

/* For operator_info.count: one operation for each element of the output. */
void count_one_step_each(const rb_problem *problem, cost *total);

/* Shared by the two pooling operators. */
void assign_pooling_access(rb_problem *problem);
void count_pooling(const rb_problem *problem, int64_t needed_inputs, cost *total);

#endif
