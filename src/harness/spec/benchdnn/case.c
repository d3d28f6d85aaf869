#include "case.h"

#include "core/fields.h"
#include "core/layout.h"
#include "core/names.h"
#include "skips.h"

#include <string.h>

void case_write_options(const benchdnn_case *given, swept first, bool canonical,
                        text_buffer *text) {
    for (swept key = first; key < SWEPT_COUNT; key++) {
        const char *value = given->values[key];
        if (value == nullptr || value[0] == '\0' || key == SWEPT_MB) {
            continue;
        }
        if (canonical || (given->owner->always_shown & MEMBER_BIT(key)) ||
            strcmp(value, given->owner->defaults[key]) != 0) {
            text_format(text, "--%s=%s ", swept_options[key].name, value);
        }
    }
}

void case_write(const benchdnn_case *given, bool canonical, text_buffer *text) {
    text_format(text, "--%s %s", given->owner->name, canonical ? "--canonical=true " : "");
    case_write_options(given, 0, canonical, text);
    descriptor_write(given->owner, &given->shape, canonical, text);
}

/* The fields of a problem, and the option from which each came. */
typedef struct {
    const benchdnn_case *given;
    field_values values;
    swept sources[FIELD_COUNT];
    char storage[FIELD_COUNT][PROBLEM_TEXT_SIZE];
} translator;

static text_buffer begin_field(translator *state, field key, swept source) {
    state->sources[key] = source;
    state->values.text[key] = state->storage[key];
    return text_begin(state->storage[key]);
}

static void set_axes(translator *state, field key, const int64_t values[], int count) {
    text_buffer text = begin_field(state, key, SWEPT_COUNT);
    text_add_axes(&text, values, count);
}

/* Gives each part of a value such as `s8:f32` to its field. FIELD_COUNT ends the list. */
static void spread(translator *state, swept source, const field keys[]) {
    if (state->given->values[source] == nullptr) {
        return;
    }
    slice rest = slice_of(state->given->values[source]);
    for (const field *key = keys; *key != FIELD_COUNT; key++) {
        const slice part = key[1] == FIELD_COUNT ? rest : slice_cut(&rest, ':');
        if (part.length > 0) {
            text_buffer text = begin_field(state, *key, source);
            text_format(&text, "%.*s", (int)part.length, part.start);
        }
    }
}

#define SPREAD(state, source, ...) spread(state, source, (const field[]){__VA_ARGS__, FIELD_COUNT})

static void set_options(translator *state) {
    SPREAD(state, SWEPT_DIR, FIELD_DIR);
    SPREAD(state, SWEPT_DT, FIELD_DTYPE);
    SPREAD(state, SWEPT_DT_PAIR, FIELD_DTYPE, FIELD_DST_DTYPE);
    SPREAD(state, SWEPT_SDT, FIELD_DTYPE, FIELD_DTYPE1);
    SPREAD(state, SWEPT_DDT, FIELD_DST_DTYPE);
    SPREAD(state, SWEPT_TAG, FIELD_LAYOUT);
    SPREAD(state, SWEPT_STAG, FIELD_LAYOUT, FIELD_LAYOUT1);
    SPREAD(state, SWEPT_DTAG, FIELD_DST_LAYOUT);
    SPREAD(state, SWEPT_STRIDES, FIELD_SRC_STRIDES, FIELD_SRC1_STRIDES, FIELD_DST_STRIDES);
    SPREAD(state, SWEPT_ALPHA, FIELD_ALPHA);
    SPREAD(state, SWEPT_BETA, FIELD_BETA);
    SPREAD(state, SWEPT_INPLACE, FIELD_INPLACE);
    SPREAD(state, SWEPT_POST_OPS, FIELD_POST_OPS);
    for (int i = 0; i < 3; i++) {
        if (state->values.text[FIELD_SRC_STRIDES + i] != nullptr) {
            state->values.text[FIELD_LAYOUT + i] = nullptr;
        }
    }
    if (state->given->values[SWEPT_ALG] != nullptr) {
        text_buffer alg = begin_field(state, FIELD_ALG, SWEPT_ALG);
        text_add(&alg, alg_name((rb_alg)forward_alg(state->given->values[SWEPT_ALG])));
    }
    /* benchdnn ignores these where they mean nothing, as a suite does its defaults. */
    state->values.is_default[FIELD_DIR] = true;
    state->values.is_default[FIELD_ALPHA] = state->values.is_default[FIELD_BETA] = true;
}

static void set_scales(translator *state) {
    text_buffer quant = begin_field(state, FIELD_QUANT, SWEPT_SCALES);
    for (slice rest = slice_of(state->given->values[SWEPT_SCALES]); rest.length > 0;) {
        slice link = slice_cut_link(&rest);
        const slice tensor = slice_cut(&link, ':');
        slice_cut(&link, ':');
        text_format(&quant, "%.*s:%.*s%s", SLICE_ARGS(tensor), (int)link.length, link.start,
                    rest.length > 0 ? "+" : "");
    }
}

static void set_shapes(translator *state) {
    static const field keys[] = {FIELD_KERNEL, FIELD_STRIDE, FIELD_DILATION, FIELD_PAD,
                                 FIELD_PAD_END};
    const rb_op op = state->given->owner->op;
    const descriptor *shape = &state->given->shape;
    set_axes(state, FIELD_SHAPE, shape->dims, shape->rank);
    if (op_has_field(op, FIELD_SHAPE1)) {
        set_axes(state, FIELD_SHAPE1, shape->dims1, shape->rank);
    }
    for (size_t i = 0; op == RB_POOL && i < sizeof keys / sizeof *keys; i++) {
        int64_t values[RB_MAX_SPATIAL];
        for (int axis = 0; axis < shape->rank - 2; axis++) {
            const rb_window *w = &shape->windows[axis];
            values[axis] =
                (int64_t[]){w->kernel, w->stride, w->dilation, w->pad_begin, w->pad_end}[i];
        }
        set_axes(state, keys[i], values, shape->rank - 2);
    }
}

static bool build(translator *state, rb_problem *problem, translation *result, error *out) {
    field_fault fault;
    const char *inplace = state->values.text[FIELD_INPLACE];
    const bool is_inplace = inplace != nullptr && strcmp(inplace, "true") == 0;
    state->values.text[FIELD_INPLACE] = nullptr;
    if (!problem_build(&state->values, problem, &fault)) {
        result->culprit = state->values.text[fault.culprit] != nullptr
                              ? state->sources[fault.culprit]
                              : SWEPT_COUNT;
        return fail(out, "%s", fault.text);
    }
    result->skip_reason = skip_for_problem(problem, is_inplace);
    state->values.text[FIELD_INPLACE] = inplace;
    if (result->skip_reason == nullptr && is_inplace &&
        !problem_build(&state->values, problem, &fault)) {
        result->skip_reason = "Invalid case: in place with another destination type or tag";
    }
    return true;
}

bool case_to_problem(const benchdnn_case *given, rb_problem *problem, translation *result,
                     error *out) {
    *result = (translation){skip_for_options(given), SWEPT_COUNT};
    if (result->skip_reason == nullptr) {
        translator state;
        state.given = given;
        state.values = (field_values){.text[FIELD_OP] = op_name(given->owner->op)};
        state.sources[FIELD_OP] = SWEPT_COUNT;
        set_options(&state);
        set_scales(&state);
        set_shapes(&state);
        if (!build(&state, problem, result, out)) {
            return false;
        }
    }
    if (result->skip_reason != nullptr) {
        memset(problem, 0, sizeof *problem);
    }
    return true;
}
