/* Judges each element of an output that differs from the nearest answer. */
#include "check/relaxations.h"
#include "check/state.h"

static bool is_excused(const survey_slice *part, const int64_t *at, double value,
                       uint32_t relaxations) {
    const ref_answer answer = ref_element(part->ref, part->arg, at, relaxations);
    return ref_accepts(&answer, value);
}

/* Adds to the slice's relaxations as few as will excuse the value. False if all of them won't. */
static bool find_excuse(survey_slice *part, const int64_t *at, double value) {
    uint32_t needed = part->relaxations;
    if (needed == part->found.relaxations || !is_excused(part, at, value, needed)) {
        return false;
    }
    for (int i = relaxation_count - 1; i >= 0; i--) {
        const uint32_t bit = relaxation_table[i].bit;
        if ((needed & ~part->found.relaxations & bit) &&
            is_excused(part, at, value, needed & ~bit)) {
            needed &= ~bit;
        }
    }
    part->found.relaxations = needed;
    return true;
}

static void judge_elements(survey_slice *part, cursor *walk) {
    const rb_type type = walk->tensor->type;
    const void *nearest = part->state->outputs[part->arg].nearest;
    findings *found = &part->found;
    for (; walk->left > 0; cursor_next(walk)) {
        const uint32_t bits = load_bits(part->buffer, type, walk->offset);
        if (bits == load_bits(nearest, type, walk->offset)) {
            continue;
        }
        const double value = decoded(type, bits);
        ref_answer answer = ref_element(part->ref, part->arg, walk->at, found->relaxations);
        found->differing++;
        note_error(found, value, &answer);
        if (!ref_accepts(&answer, value) && !find_excuse(part, walk->at, value)) {
            answer = ref_element(part->ref, part->arg, walk->at, 0);
            note_fault(found, walk->index, value, &answer);
            found->unwritten += bits == poison_for(type, &answer);
        }
    }
}

findings judge_output(checker *state, rb_arg arg, void *buffer, uint32_t relaxations) {
    const survey_slice job = {
        .state = state, .arg = arg, .buffer = buffer, .relaxations = relaxations};
    return survey(job, judge_elements);
}
