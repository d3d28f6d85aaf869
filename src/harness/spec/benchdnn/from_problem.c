/* From a problem to the benchdnn line that computes the same thing. */
#include "case.h"

#include "core/fields.h"
#include "core/layout.h"
#include "core/names.h"
#include "skips.h"

#include <ctype.h>
#include <string.h>

static const char *obstacle_in_values(const rb_problem *problem) {
    const rb_tensor *tensors = problem->tensors;
    if (tensors[RB_SRC].zero_point != 0 || tensors[RB_SRC1].zero_point != 0 ||
        tensors[RB_DST].zero_point != 0 || tensors[RB_DST].scale != 1) {
        return "zero points or output scale";
    }
    for (int axis = 2; problem->alg == RB_AVG_PAD && axis < tensors[RB_SRC].rank; axis++) {
        const rb_window *window = &problem->windows[axis - 2];
        const int64_t last_tap = (tensors[RB_DST].dims[axis] - 1) * window->stride -
                                 window->pad_begin + (window->kernel - 1) * window->dilation;
        if (last_tap >= tensors[RB_SRC].dims[axis] + (window->pad_end > 0 ? window->pad_end : 0)) {
            return "average that counts padding but not the overhang of ceil";
        }
    }
    return nullptr;
}

/* What the problem has and the driver lacks; null if nothing. */
static const char *obstacle(const rb_problem *problem, const driver *owner) {
    const uint64_t lacking = MEMBER_BIT(FIELD_CLAMP) | owner->lacking;
    for (field key = 0; key < FIELD_COUNT; key++) {
        char unused[PROBLEM_TEXT_SIZE];
        if ((lacking & MEMBER_BIT(key)) && problem_field_text(problem, key, unused)) {
            return field_infos[key].key;
        }
    }
    return obstacle_in_values(problem);
}

static void add_tag(const rb_problem *problem, field key, rb_arg arg, text_buffer *text) {
    char name[PROBLEM_TEXT_SIZE];
    const layout found = layout_of(&problem->tensors[arg]);
    if (!problem_field_text(problem, key, name)) {
        text_add(text, arg == RB_SRC ? "abx" : "any");
    } else if (strcmp(name, "nchw") == 0 || strcmp(name, "nhwc") == 0) {
        text_add(text, name[1] == 'c' ? "abx" : "axb");
    } else {
        layout_add_tag(text, &found);
    }
}

static void add_strides(const rb_problem *problem, text_buffer *text) {
    char parts[3][PROBLEM_TEXT_SIZE];
    bool any = false;
    for (int i = 0; i < 3; i++) {
        any |= problem_field_text(problem, FIELD_SRC_STRIDES + i, parts[i]);
    }
    if (any) {
        text_format(text, "%s:%s:%s", parts[0], parts[1], parts[2]);
    }
}

static void add_scales(const rb_problem *problem, text_buffer *text) {
    for (rb_arg arg = RB_SRC; arg <= RB_SRC1; arg++) {
        if (problem->tensors[arg].rank > 0 && problem->tensors[arg].scale != 1) {
            text_format(text, "%s%s:common:", text->length > 0 ? "+" : "", arg_name(arg));
            text_add_real(text, problem->tensors[arg].scale, RB_F32);
        }
    }
}

static void spell_options(const rb_problem *problem, const driver *owner,
                          text_buffer text[SWEPT_COUNT]) {
    const rb_tensor *tensors = problem->tensors;
    const char *const dirs[] = {"FWD_I", "FWD_D", owner->backward};
    text_add(&text[SWEPT_DIR], dirs[problem->dir]);
    text_add(&text[SWEPT_DT], type_name(tensors[RB_SRC].type));
    text_format(&text[SWEPT_DT_PAIR], "%s:%s", type_name(tensors[RB_SRC].type),
                type_name(tensors[RB_DST].type));
    text_format(&text[SWEPT_SDT], "%s:%s", type_name(tensors[RB_SRC].type),
                type_name(tensors[RB_SRC1].type));
    text_add(&text[SWEPT_DDT], type_name(tensors[RB_DST].type));
    add_tag(problem, FIELD_LAYOUT, RB_SRC, &text[SWEPT_TAG]);
    text_format(&text[SWEPT_STAG], "%s:", text[SWEPT_TAG].start);
    add_tag(problem, FIELD_LAYOUT1, RB_SRC1, &text[SWEPT_STAG]);
    add_tag(problem, FIELD_DST_LAYOUT, RB_DST, &text[SWEPT_DTAG]);
    add_strides(problem, &text[SWEPT_STRIDES]);
    text_add(&text[SWEPT_ALG], benchdnn_alg_name(problem->alg));
    text_add_real(&text[SWEPT_ALPHA], problem->alpha, RB_F32);
    text_add_real(&text[SWEPT_BETA], problem->beta, RB_F32);
    text_add(&text[SWEPT_INPLACE], problem->inplace ? "true" : "false");
    add_scales(problem, &text[SWEPT_SCALES]);
    problem_field_text(problem, FIELD_POST_OPS, text[SWEPT_POST_OPS].start);
}

enum { NAME_SIZE = 128 };

/* The name is kept in `word`, and must stay one word, to a shell and in a batch file. */
static descriptor descriptor_of(const rb_problem *problem, const char *name, char word[NAME_SIZE]) {
    for (size_t i = 0; name[i] != '\0' && i + 1 < NAME_SIZE; i++) {
        word[i] =
            (char)(isalnum((unsigned char)name[i]) || strchr("./:-", name[i]) ? name[i] : '_');
    }
    descriptor shape = {.rank = problem->tensors[RB_SRC].rank, .name = word};
    memcpy(shape.dims, problem->tensors[RB_SRC].dims, sizeof shape.dims);
    memcpy(shape.dims1, problem->tensors[rb_is_pooling(problem) ? RB_DST : RB_SRC1].dims,
           sizeof shape.dims1);
    memcpy(shape.windows, problem->windows, sizeof shape.windows);
    return shape;
}

bool problem_to_benchdnn(const rb_problem *problem, const char *name, text_buffer *line,
                         error *out) {
    benchdnn_case made = {.owner = driver_for(problem)};
    if (made.owner == nullptr) {
        return fail(out, "no benchdnn driver is known for %s", op_name(problem->op));
    }
    const char *missing = obstacle(problem, made.owner);
    if (missing != nullptr) {
        return fail(out, "benchdnn's %s driver has no %s", made.owner->name, missing);
    }
    const char *invalid = skip_for_problem(problem, problem->inplace);
    if (invalid != nullptr) {
        return fail(out, "benchdnn would skip it (%s)", invalid);
    }
    char storage[SWEPT_COUNT][PROBLEM_TEXT_SIZE];
    text_buffer values[SWEPT_COUNT];
    for (swept key = 0; key < SWEPT_COUNT; key++) {
        values[key] = text_begin(storage[key]);
        made.values[key] = made.owner->defaults[key] != nullptr ? storage[key] : nullptr;
    }
    spell_options(problem, made.owner, values);

    char word[NAME_SIZE] = "";
    made.shape = descriptor_of(problem, name, word);
    case_write(&made, false, line);
    return true;
}
