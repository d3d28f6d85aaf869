#include "operator.h"

#include <stdarg.h>
#include <string.h>

const operator_info *const operators[RB_OP_COUNT] = {
#define OPERATOR(op, info) [op] = &(info),
#include "operators.def"
#undef OPERATOR
};

const field_info field_infos[FIELD_COUNT] = {
    [FIELD_OP] = {"op", FORM_WORD, "the operator"},
    [FIELD_ALG] = {"alg", FORM_WORD, "its algorithm"},
    [FIELD_ALPHA] = {"alpha", FORM_WORD,
                     "of relu (0), linear (1), clip (-inf), swish (1), hardswish (1/6)"},
    [FIELD_BETA] = {"beta", FORM_WORD, "of linear (0), clip (inf), hardswish (0.5)"},
    [FIELD_DIR] = {"dir", FORM_WORD, "forward (default), train or backward"},
    [FIELD_SHAPE] = {"shape", FORM_AXES, "logical sizes, N x C x spatial, such as 1x64x56x56"},
    [FIELD_SHAPE1] = {"shape1", FORM_AXES,
                      "a shape, same, scalar, channel, batch_channel, spatial, width, sample"},
    [FIELD_KERNEL] = {"kernel", FORM_AXES, "window size: 3 for all spatial axes, or one each: 3x2"},
    [FIELD_STRIDE] = {"stride", FORM_AXES, "step between windows (1)"},
    [FIELD_DILATION] = {"dilation", FORM_AXES, "step between taps (1, dense)"},
    [FIELD_PAD] = {"pad", FORM_AXES, "padding (0), or valid, same_upper, same_lower"},
    [FIELD_PAD_END] = {"pad_end", FORM_AXES, "trailing padding (as pad); may be negative"},
    [FIELD_CEIL] = {"ceil", FORM_WORD, "true rounds the output size up"},
    [FIELD_DTYPE] = {"dtype", FORM_WORD, "f32 (default), f16, bf16, s32, s8, u8, f8_e5m2, f8_e4m3"},
    [FIELD_DTYPE1] = {"dtype1", FORM_WORD, "type of the second operand (as dtype)"},
    [FIELD_DST_DTYPE] = {"dst_dtype", FORM_WORD, "type of the output (as dtype)"},
    [FIELD_LAYOUT] = {"layout", FORM_WORD, "nchw (default), nhwc, nChw8c, nChw16c or a oneDNN tag"},
    [FIELD_LAYOUT1] = {"layout1", FORM_WORD, "layout of the second operand (as layout)"},
    [FIELD_DST_LAYOUT] = {"dst_layout", FORM_WORD, "layout of the output (as layout)"},
    [FIELD_SRC_STRIDES] = {"src_strides", FORM_AXES,
                           "strides in elements, one per axis, in place of a layout"},
    [FIELD_SRC1_STRIDES] = {"src1_strides", FORM_AXES, "the same for the second operand"},
    [FIELD_DST_STRIDES] = {"dst_strides", FORM_AXES, "the same for the output"},
    [FIELD_QUANT] = {"quant", FORM_QUANT,
                     "{src: {scale: 0.5, zero_point: 3}, src1: ..., dst: ...}"},
    [FIELD_POST_OPS] = {"post_ops", FORM_CHAIN, "a chain, such as relu+add:f32:per_oc"},
    [FIELD_CLAMP] = {"clamp", FORM_BOUNDS, "[low, high] on the stored output"},
    [FIELD_INPLACE] = {"inplace", FORM_WORD, "true writes the output over the first operand"},
    [FIELD_BATCH] = {"batch", FORM_SIZE, "replaces N; takes a range: {from: 1, to: 8, step: 1}"},
    [FIELD_CHANNELS] = {"channels", FORM_SIZE, "replaces C; takes a range"},
};

field field_find(const char *key) {
    field found = 0;
    while (found < FIELD_COUNT && strcmp(field_infos[found].key, key) != 0) {
        found++;
    }
    return found;
}

static const field_row *row_of(rb_op op, field key) {
    for (size_t row = 0; row < operators[op]->row_count; row++) {
        if (operators[op]->rows[row].key == key) {
            return &operators[op]->rows[row];
        }
    }
    return nullptr;
}

bool op_has_field(rb_op op, field key) {
    return key == FIELD_OP || row_of(op, key) != nullptr;
}

op_range op_range_of(rb_op op) {
    return (op_range){operators[op]->algs, operators[op]->min_rank, operators[op]->max_rank};
}

bool reject(builder *state, const char *format, ...) {
    field_fault *fault = state->fault;
    fault->culprit = state->current;
    const int length =
        snprintf(fault->text, sizeof fault->text, "%s: ", field_infos[state->current].key);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault->text + length, sizeof fault->text - (size_t)length, format, arguments);
    va_end(arguments);
    return false;
}

static bool reject_foreign_key(builder *state) {
    char storage[PROBLEM_TEXT_SIZE];
    text_buffer owners = text_begin(storage);
    for (rb_op op = 0; op < RB_OP_COUNT; op++) {
        if (op_has_field(op, state->current)) {
            text_format(&owners, "%s%s", owners.length > 0 ? ", " : "", op_name(op));
        }
    }
    return reject(state, "does not apply to %s, only to %s; remove it", op_name(state->problem->op),
                  storage);
}

static bool read_op(builder *state) {
    const field_values *values = state->values;
    int op = 0;
    if (values->text[FIELD_OP] == nullptr) {
        return reject(state, "is missing; %s",
                      name_suggest(NAMES_OP, slice_of(""), ALL_NAMES).text);
    }
    if (!read_name(state, slice_of(values->text[FIELD_OP]), NAMES_OP, ALL_NAMES, &op)) {
        return false;
    }
    state->problem->op = (rb_op)op;
    for (state->current = 0; state->current < FIELD_COUNT; state->current++) {
        if (values->text[state->current] != nullptr && !values->is_default[state->current] &&
            !op_has_field((rb_op)op, state->current)) {
            return reject_foreign_key(state);
        }
    }
    return true;
}

bool problem_build(const field_values *values, rb_problem *problem, field_fault *fault) {
    memset(problem, 0, sizeof *problem);
    builder state = {.problem = problem, .values = values, .fault = fault, .current = FIELD_OP};
    if (!read_op(&state)) {
        return false;
    }
    problem->tensors[RB_SRC].access = RB_READ;
    problem->tensors[RB_DST].access = RB_WRITE;
    const operator_info *info = operators[problem->op];
    for (const field_row *row = info->rows; row < info->rows + info->row_count; row++) {
        const char *text = values->text[row->key];
        state.current = row->key;
        state.arg = row->arg;
        if (!row->read(&state, text != nullptr ? slice_of(text) : (slice){nullptr, 0})) {
            return false;
        }
    }
    if (info->assign_access != nullptr) {
        info->assign_access(problem);
    }
    return true;
}

bool problem_field_text(const rb_problem *problem, field key, char text[PROBLEM_TEXT_SIZE]) {
    text_buffer buffer = text_begin(text);
    const field_row *row = row_of(problem->op, key);
    if (key == FIELD_OP) {
        text_add(&buffer, op_name(problem->op));
    } else if (row != nullptr && row->write != nullptr) {
        row->write(problem, row->arg, &buffer);
    }
    return buffer.length > 0;
}

static void print_operator_help(FILE *stream, const operator_info *info) {
    fprintf(stream, "  %s, on %d to %d axes", info->name, info->min_rank, info->max_rank);
    if (info->algs != 0) {
        fprintf(stream, "\n    alg: %s (default)", alg_name(info->default_alg));
    }
    for (rb_alg alg = 0; alg < RB_ALG_COUNT; alg++) {
        if ((info->algs & NAME_BIT(alg)) && alg != info->default_alg) {
            fprintf(stream, " %s", alg_name(alg));
        }
    }
    for (size_t row = 0; row < info->row_count; row++) {
        const char *lead = row == 0 ? "\n    keys:" : "\n         ";
        fprintf(stream, "%s %s", row % 7 == 0 ? lead : "", field_infos[info->rows[row].key].key);
    }
    fputc('\n', stream);
}

void print_field_help(FILE *stream) {
    fputs("Operators:\n", stream);
    for (rb_op op = 0; op < RB_OP_COUNT; op++) {
        print_operator_help(stream, operators[op]);
    }
    fputs("\nKeys:\n", stream);
    for (field key = 0; key < FIELD_COUNT; key++) {
        fprintf(stream, "  %-13s %s\n", field_infos[key].key, field_infos[key].help);
    }
}
