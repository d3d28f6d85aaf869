/* Draws fields as a user might write them, and lets the core refuse the few that make no sense. No
 * expression draws twice, since C leaves the order of its parts to the compiler. */
#include "random_problem.h"

#include "core/fields.h"
#include "core/layout.h"
#include "core/names.h"
#include "scramble.h"

typedef struct {
    uint64_t key;
    uint64_t draws; /* so far */
    bool plain;
    field_values values;
    char storage[FIELD_COUNT][PROBLEM_TEXT_SIZE];
    rb_problem *problem; /* as of the last `build` */
} draft;

/* From `low` to `high` inclusive. */
static int64_t between(draft *draw, int64_t low, int64_t high) {
    return low + (int64_t)(scrambled(draw->key, ++draw->draws) % (uint64_t)(high - low + 1));
}

static bool one_in(draft *draw, int odds) {
    return between(draw, 1, odds) == 1;
}

/* Only in problems that are not plain. */
static bool rarely(draft *draw, int odds) {
    return !draw->plain && one_in(draw, odds);
}

static int bit_length(int64_t value) {
    return 64 - __builtin_clzll((unsigned long long)value);
}

/* Each power of two in the range is as likely as the next. */
static int64_t any_magnitude(draft *draw, int64_t low, int64_t high) {
    const int64_t least = INT64_C(1) << (between(draw, bit_length(low), bit_length(high)) - 1);
    return between(draw, least > low ? least : low, 2 * least <= high ? 2 * least - 1 : high);
}

#define PICK(draw, words) (words)[between(draw, 0, sizeof(words) / sizeof *(words) - 1)]

static text_buffer begin_field(draft *draw, field key) {
    draw->values.text[key] = draw->storage[key];
    return text_begin(draw->storage[key]);
}

static void set_axes(draft *draw, field key, const int64_t values[], int count) {
    text_buffer text = begin_field(draw, key);
    text_add_axes(&text, values, count);
}

static bool build(draft *draw) {
    field_fault fault;
    return problem_build(&draw->values, draw->problem, &fault);
}

static layout shuffled_axes(draft *draw, int rank) {
    layout result = layout_row_major(rank);
    for (int place = 1; place < rank; place++) {
        const int64_t other = between(draw, 0, place);
        result.order[place] = result.order[other];
        result.order[other] = place;
    }
    return result;
}

/* Shares the size out among the axes, and sometimes rounds the channels to whole vectors. */
static void draw_dims(draft *draw, int64_t size, int rank, int64_t dims[]) {
    const layout turns = shuffled_axes(draw, rank);
    for (int turn = 0; turn < rank; turn++) {
        const int axis = turns.order[turn];
        const int64_t twice_fair = INT64_C(1)
                                   << (2 * bit_length(size) / (rank - turn + (axis == 0)));
        dims[axis] =
            turn == rank - 1 ? size : any_magnitude(draw, 1, twice_fair < size ? twice_fair : size);
        if (axis == 1 && dims[axis] > 16 && one_in(draw, 3)) {
            dims[axis] -= dims[axis] % 16;
        }
        size /= dims[axis];
    }
}

static void draw_window(draft *draw, int axes) {
    static const char *const pad_words[] = {"valid", "same_upper", "same_lower"};
    int64_t kernel[RB_MAX_SPATIAL], stride[RB_MAX_SPATIAL], dilation[RB_MAX_SPATIAL],
        pad[RB_MAX_SPATIAL], pad_end[RB_MAX_SPATIAL];
    for (int axis = 0; axis < axes; axis++) {
        kernel[axis] = one_in(draw, 4) ? between(draw, 1, axes < 3 ? 18 : 5) : between(draw, 2, 3);
        stride[axis] = between(draw, 1, rarely(draw, 3) ? 5 : 2);
        dilation[axis] = rarely(draw, 4) ? between(draw, 2, 3) : 1;
        pad[axis] = between(draw, 0, rarely(draw, 4) ? kernel[axis] + 1 : kernel[axis] / 2);
        pad_end[axis] = between(draw, -2, kernel[axis]);
    }
    const int count = one_in(draw, 2) ? 1 : axes;
    set_axes(draw, FIELD_KERNEL, kernel, count);
    set_axes(draw, FIELD_STRIDE, stride, count);
    set_axes(draw, FIELD_DILATION, dilation, count);
    set_axes(draw, FIELD_PAD, pad, count);
    if (one_in(draw, 4)) {
        draw->values.text[FIELD_PAD] = PICK(draw, pad_words);
    } else if (rarely(draw, 3)) {
        set_axes(draw, FIELD_PAD_END, pad_end, count);
    }
    draw->values.text[FIELD_CEIL] = one_in(draw, 4) ? "true" : nullptr;
}

/* Either a named pattern, or any axes of either operand. */
static void draw_broadcast(draft *draw, rb_op op, int rank, int64_t dims[]) {
    static const char *const patterns[] = {"same",    "same",   "channel",
                                           "channel", "scalar", "batch_channel",
                                           "spatial", "width",  "sample"};
    if (!one_in(draw, 3)) {
        draw->values.text[FIELD_SHAPE1] = PICK(draw, patterns);
        return;
    }
    int64_t dims1[RB_MAX_RANK];
    for (int axis = 0; axis < rank; axis++) {
        dims1[axis] = one_in(draw, 2) ? 1 : dims[axis];
        dims[axis] = op == RB_BINARY && dims1[axis] > 1 && rarely(draw, 2) ? 1 : dims[axis];
    }
    set_axes(draw, FIELD_SHAPE1, dims1, rank);
}

static void draw_shapes(draft *draw, rb_op op, int64_t size) {
    const op_range range = op_range_of(op);
    const int rank = one_in(draw, 2) ? 4 : (int)between(draw, range.min_rank, range.max_rank);
    int64_t dims[RB_MAX_RANK] = {};
    draw_dims(draw, size, rank, dims);
    if (op_has_field(op, FIELD_SHAPE1)) {
        draw_broadcast(draw, op, rank, dims);
    }
    set_axes(draw, FIELD_SHAPE, dims, rank);
    if (op_has_field(op, FIELD_KERNEL)) {
        draw_window(draw, rank - 2);
    }
    while (range.algs != 0 && draw->values.text[FIELD_ALG] == nullptr) {
        const int64_t alg = between(draw, 0, RB_ALG_COUNT - 1);
        draw->values.text[FIELD_ALG] = range.algs >> alg & 1 ? alg_name((rb_alg)alg) : nullptr;
    }
    if (op_has_field(op, FIELD_DIR) && one_in(draw, 2)) {
        draw->values.text[FIELD_DIR] = dir_name(one_in(draw, 3) ? RB_TRAIN : RB_BACKWARD);
    }
}

/* As a suite's defaults, so that each is dropped where the function has no use for it. */
static void draw_parameters(draft *draw) {
    static const char *const alphas[] = {nullptr, nullptr, "0.1", "-0.25", "1.702", "-20"};
    static const char *const betas[] = {nullptr, "0.5", "6", "100"};
    draw->values.text[FIELD_ALPHA] = PICK(draw, alphas);
    draw->values.text[FIELD_BETA] = PICK(draw, betas);
    draw->values.is_default[FIELD_ALPHA] = draw->values.is_default[FIELD_BETA] = true;
}

static const char *draw_type(draft *draw) {
    return type_name(one_in(draw, 6) ? RB_F32 : (rb_type)between(draw, 0, RB_TYPE_COUNT - 1));
}

static void draw_tag(draft *draw, text_buffer *text) {
    static const char *const usual[] = {"abx", "abx", "axb", "axb", "axb", "aBx8b", "aBx16b"};
    static const int32_t block_sizes[] = {2, 3, 4, 8, 16, 32};
    if (!rarely(draw, 3)) {
        text_add(text, PICK(draw, usual));
        return;
    }
    const int rank = draw->problem->tensors[RB_SRC].rank;
    layout drawn = one_in(draw, 2) ? shuffled_axes(draw, rank) : layout_row_major(rank);
    while (drawn.block_count < 3 && one_in(draw, 2)) {
        rb_block *block = &drawn.blocks[drawn.block_count++];
        block->axis = (int32_t)between(draw, 0, rank - 1);
        block->size = PICK(draw, block_sizes);
    }
    layout_add_tag(text, &drawn);
}

static void draw_strides(draft *draw, field key, const rb_tensor *tensor) {
    const layout order = one_in(draw, 4) ? shuffled_axes(draw, tensor->rank) : layout_of(tensor);
    int64_t strides[RB_MAX_RANK];
    int64_t step = one_in(draw, 8) ? 2 : 1;
    for (int place = tensor->rank - 1; place >= 0; place--) {
        strides[order.order[place]] = step;
        step =
            step * tensor->dims[order.order[place]] + (one_in(draw, 2) ? between(draw, 1, 9) : 0);
    }
    set_axes(draw, key, strides, tensor->rank);
}

static void draw_storage(draft *draw) {
    static const rb_arg args[] = {RB_SRC, RB_SRC1, RB_DST};
    for (int i = 0; i < 3; i++) {
        const rb_tensor *tensor = &draw->problem->tensors[args[i]];
        if (tensor->rank == 0) {
            continue;
        }
        if (args[i] == RB_SRC || rarely(draw, 4)) {
            draw->values.text[FIELD_DTYPE + i] = draw_type(draw);
        }
        if (rarely(draw, 6)) {
            draw_strides(draw, FIELD_SRC_STRIDES + i, tensor);
        } else if (args[i] == RB_SRC || rarely(draw, 5)) {
            text_buffer text = begin_field(draw, FIELD_LAYOUT + i);
            draw_tag(draw, &text);
        }
    }
}

static void draw_quant(draft *draw) {
    static const char *const scales[] = {"1", "0.5", "2", "0.047", "0.37", "1.3"};
    text_buffer text = begin_field(draw, FIELD_QUANT);
    for (rb_arg arg = RB_SRC; arg <= RB_DST; arg++) {
        const rb_tensor *tensor = &draw->problem->tensors[arg];
        if (arg == RB_COND || tensor->rank == 0 || one_in(draw, 4)) {
            continue;
        }
        text_format(&text, "%s%s:%s", text.length > 0 ? "+" : "", arg_name(arg),
                    PICK(draw, scales));
        if (rb_type_is_integer(tensor->type) && one_in(draw, 2)) {
            text_format(&text, ":%d", (int)between(draw, tensor->type == RB_U8 ? 0 : -100, 127));
        }
    }
}

static void draw_post_op(draft *draw, text_buffer *text) {
    static const char *const numbers[] = {"", ":0.5", ":-0.25:1", ":1:2", ":0.3:1"};
    const int64_t kind = between(draw, 0, 5);
    if (kind < 2) {
        text_add(text, alg_name((rb_alg)between(draw, RB_ADD, one_in(draw, 2) ? RB_MUL : RB_NE)));
        text_format(text, ":%s", draw_type(draw));
        text_format(text, ":%d", one_in(draw, 3) ? 2 : (int)between(draw, 0, 63));
        if (one_in(draw, 4)) {
            text_add(text, ":");
            draw_tag(draw, text);
        }
        return;
    }
    const rb_alg alg = kind == 2 ? RB_SUM : (rb_alg)between(draw, RB_RELU, RB_ALG_COUNT - 1);
    text_format(text, "%s%s", alg_name(alg), alg == RB_CLIP ? ":-2:5" : PICK(draw, numbers));
}

static void draw_results(draft *draw) {
    static const char *const clamps[] = {"0:6", "1:100", "-inf:20", "3:inf"};
    const bool integer = rb_type_is_integer(draw->problem->tensors[RB_SRC].type);
    if (integer ? one_in(draw, 3) : rarely(draw, 6)) {
        draw_quant(draw);
    }
    if (rarely(draw, 2)) {
        text_buffer text = begin_field(draw, FIELD_POST_OPS);
        for (int64_t left = any_magnitude(draw, 1, one_in(draw, 16) ? RB_MAX_POST_OPS : 3);
             left > 0; left--) {
            draw_post_op(draw, &text);
            text_add(&text, left > 1 ? "+" : "");
        }
    } else if (one_in(draw, 6)) {
        draw->values.text[FIELD_POST_OPS] = "relu";
    }
    draw->values.text[FIELD_CLAMP] = one_in(draw, 6) ? PICK(draw, clamps) : nullptr;
    if (op_has_field(draw->problem->op, FIELD_INPLACE) && one_in(draw, 5)) {
        draw->values.text[FIELD_INPLACE] = "true";
    }
}

/* Blocks and gaps may not blow a tensor up far past the size that was asked for. */
static bool fits(const rb_problem *problem, const random_options *options) {
    int64_t largest = 0;
    for (rb_arg arg = 0; arg < RB_ARG_COUNT; arg++) {
        const rb_tensor *tensor = &problem->tensors[arg];
        if (tensor->rank == 0) {
            continue;
        }
        largest = rb_tensor_elements(tensor) > largest ? rb_tensor_elements(tensor) : largest;
        if ((int64_t)(rb_tensor_span(tensor) / rb_type_size(tensor->type)) >
            4 * options->max_size + 4096) {
            return false;
        }
    }
    return largest >= options->min_size && largest <= options->max_size;
}

static bool attempt(draft *draw, rb_op op, const random_options *options) {
    draw->values = (field_values){.text[FIELD_OP] = op_name(op)};
    draw_shapes(draw, op, any_magnitude(draw, options->min_size, options->max_size));
    if (op_has_field(op, FIELD_ALPHA)) {
        draw_parameters(draw);
    }
    if (!build(draw)) {
        return false;
    }
    draw_storage(draw);
    if (!build(draw)) {
        return false;
    }
    if (draw->problem->dir != RB_BACKWARD) {
        draw_results(draw);
    }
    return build(draw) && fits(draw->problem, options);
}

void random_problem(const random_options *options, int64_t index, rb_problem *problem) {
    draft draw = {.key = (scrambled(options->seed, 1) % INT64_MAX) ^ (uint64_t)index,
                  .problem = problem};
    draw.plain = one_in(&draw, 2);
    /* Windows have the most ways to go wrong, so they get two shares. */
    const rb_op op = (rb_op)(between(&draw, 0, RB_OP_COUNT) % RB_OP_COUNT);
    while (!attempt(&draw, op, options)) {
    }
}
