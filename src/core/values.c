/* Readers of the values that many fields share. */
#include "operator.h"

#include <inttypes.h>

bool reject_too_large(builder *state) {
    if (state->values->text[state->current] == nullptr || state->current == FIELD_LAYOUT) {
        state->current = FIELD_SHAPE;
    }
    return reject(state, "makes a tensor too large; the limit is 2^48 elements");
}

bool read_name(builder *state, slice value, name_kind kind, uint64_t allowed, int *result) {
    static const char *const nouns[] = {"an operator", "an algorithm here", "a direction", "a type",
                                        "a tensor here"};
    *result = name_find(kind, value);
    if (*result >= 0 && (allowed & NAME_BIT(*result))) {
        return true;
    }
    return reject(state, "'%.*s' is not %s; %s", SLICE_ARGS(value), nouns[kind],
                  name_suggest(kind, value, allowed).text);
}

bool read_flag(builder *state, slice value, bool *result) {
    return value.start == nullptr || slice_to_flag(value, result) ||
           reject(state, "'%.*s' is neither true nor false", SLICE_ARGS(value));
}

bool read_layout_tag(builder *state, slice value, layout *result) {
    const char *fault = layout_parse(value, state->problem->tensors[RB_SRC].rank, result);
    return fault == nullptr || reject(state, "'%.*s' %s", SLICE_ARGS(value), fault);
}

int read_axes(builder *state, slice value, int64_t least, int64_t most,
              int64_t values[RB_MAX_RANK]) {
    const int count = slice_to_axes(value, values);
    if (count == 0) {
        return reject(state, "'%.*s' is not whole numbers joined by x; expected %s",
                      SLICE_ARGS(value), field_infos[state->current].help);
    }
    for (int axis = 0; axis < count && axis < RB_MAX_RANK; axis++) {
        if (values[axis] < least || values[axis] > most) {
            return reject(state,
                          "'%.*s' is too %s; each number must be from %" PRId64 " to %" PRId64,
                          SLICE_ARGS(value), values[axis] < least ? "small" : "large", least, most);
        }
    }
    return count;
}

bool means_none(slice value) {
    return value.length == 0 || slice_is(value, "none") || slice_is(value, "null") ||
           slice_is(value, "~");
}

bool keep_if_forward(builder *state, slice *value) {
    const bool backward = state->problem->dir == RB_BACKWARD;
    if (means_none(*value) || (backward && state->values->is_default[state->current])) {
        *value = (slice){nullptr, 0};
        return true;
    }
    return !backward || reject(state, "does not apply to a backward pass; remove it, or list the "
                                      "backward problem on its own");
}

FIELD_READER(alg) {
    const operator_info *info = operators[state->problem->op];
    int alg = (int)info->default_alg;
    if (value.start != nullptr && !read_name(state, value, NAMES_ALG, info->algs, &alg)) {
        return false;
    }
    state->problem->alg = (rb_alg)alg;
    return true;
}

FIELD_WRITER(alg) {
    text_add(text, alg_name(problem->alg));
}

FIELD_READER(dir) {
    int dir = RB_FORWARD;
    if (value.start != nullptr && !read_name(state, value, NAMES_DIR, ALL_NAMES, &dir)) {
        return false;
    }
    state->problem->dir = (rb_dir)dir;
    return true;
}

FIELD_WRITER(dir) {
    if (problem->dir != RB_FORWARD) {
        text_add(text, dir_name(problem->dir));
    }
}
