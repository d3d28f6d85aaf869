#include "check/state.h"

#include <stdlib.h>

checker *checker_create(const suite_entry *entry, data_kind kind, uint64_t seed) {
    checker *state = calloc(1, sizeof *state);
    if (!state) {
        return nullptr;
    }
    state->entry = entry;
    state->problem = &entry->problem;
    state->kind = kind;
    data_plan(&state->data, entry, kind, seed);
    state->safe_calls = count_safe_calls(state);
    /* Poison depends on the answers. An output that has none can wait until it is verified. */
    for (int arg = 0; kind != DATA_UNCHECKED && arg < RB_ARG_COUNT; arg++) {
        if (is_output(state->problem, arg) && !is_fed_back(state->problem, arg) &&
            !find_answers(state, arg)) {
            checker_free(state);
            return nullptr;
        }
    }
    return state;
}

void checker_free(checker *state) {
    for (int arg = 0; state && arg < RB_ARG_COUNT; arg++) {
        free(state->outputs[arg].nearest);
        free(state->outputs[arg].poison);
    }
    free(state);
}

int64_t checker_safe_calls(const checker *state) {
    return state->safe_calls;
}
