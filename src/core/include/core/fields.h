/* A problem as keys and text values: the one door through which every front end makes problems. */
#ifndef CORE_FIELDS_H
#define CORE_FIELDS_H

#include "core/id.h"

#include <stdio.h>

/* A sweep varies the last of these fastest. */
typedef enum {
    FIELD_OP,
    FIELD_ALG,
    FIELD_ALPHA,
    FIELD_BETA,
    FIELD_DIR,
    FIELD_SHAPE,
    FIELD_SHAPE1,
    FIELD_KERNEL,
    FIELD_STRIDE,
    FIELD_DILATION,
    FIELD_PAD,
    FIELD_PAD_END,
    FIELD_CEIL,
    FIELD_DTYPE,
    FIELD_DTYPE1,
    FIELD_DST_DTYPE,
    FIELD_LAYOUT,
    FIELD_LAYOUT1,
    FIELD_DST_LAYOUT,
    FIELD_SRC_STRIDES,
    FIELD_SRC1_STRIDES,
    FIELD_DST_STRIDES,
    FIELD_QUANT,
    FIELD_POST_OPS,
    FIELD_CLAMP,
    FIELD_INPLACE,
    FIELD_BATCH,
    FIELD_CHANNELS,
    FIELD_COUNT
} field;

/* How one value is built, which tells a front end what a list under the key means. */
typedef enum {
    FORM_WORD,
    FORM_SIZE,   /* 32 */
    FORM_AXES,   /* 3x2 */
    FORM_BOUNDS, /* 0:6 */
    FORM_CHAIN,  /* relu+add:f32 */
    FORM_QUANT   /* src:0.5:3+dst:0.25, each TENSOR:SCALE[:ZERO_POINT] */
} field_form;

typedef struct {
    const char *key;
    field_form form;
    const char *help;
} field_info;

extern const field_info field_infos[FIELD_COUNT];

/* FIELD_COUNT if there is no such key. */
field field_find(const char *key);

typedef struct {
    const char *text[FIELD_COUNT]; /* Null where not given */
    /* A suite's default is dropped where it does not apply; any other value is an error there. */
    bool is_default[FIELD_COUNT];
} field_values;

typedef struct {
    field culprit; /* it may be one that was not given */
    char text[768];
} field_fault;

/* Validates the values and works out every shape and layout. Bytes that mean nothing are zero. */
bool problem_build(const field_values *values, rb_problem *problem, field_fault *fault);
bool problem_from_id(const char *id, rb_problem *problem, field_fault *fault);

bool problems_equal(const rb_problem *a, const rb_problem *b);

/* Whether the text starts as an id does: with an operator's name and a slash. */
bool looks_like_id(const char *text);

/* One field as the id spells it. False if the id leaves it out. */
bool problem_field_text(const rb_problem *problem, field key, char text[PROBLEM_TEXT_SIZE]);

bool op_has_field(rb_op op, field key);

typedef struct {
    uint64_t algs; /* a bit for each rb_alg that the operator takes */
    int min_rank;
    int max_rank;
} op_range;

op_range op_range_of(rb_op op);

/* Each operator with its algorithms and keys, then what each key takes. */
void print_field_help(FILE *stream);

#endif
