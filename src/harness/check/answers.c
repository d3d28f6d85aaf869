/* Runs the reference once over an output and keeps the nearest answers, laid out as a kernel would
 * leave them. An element with the same bits then needs no second look. */
#include "check/state.h"

#include <stdlib.h>

/* Whether some right answer is within the suite's tolerance of the value that it expects. */
static bool meets_expectation(const suite_entry *entry, rb_type type, const ref_answer *answer,
                              double expected) {
    const bool is_integer = rb_type_is_integer(type);
    const double stored = ref_convert(type, expected);
    if ((!is_integer || stored == expected) && ref_accepts(answer, stored)) {
        return true;
    }
    const double room = entry->atol + entry->rtol * fabs(expected);
    return isfinite(expected) && answer->low <= answer->high &&
           fabs(ref_clamp(stored, answer->low, answer->high) - expected) <= room;
}

static bool is_saturated(const rb_problem *problem, rb_type type, double value) {
    const ref_format *format = &ref_formats[type];
    return !(value > format->lowest && value < format->highest) ||
           (problem->has_clamp && (value == problem->clamp_low || value == problem->clamp_high));
}

static void record_answer(survey_slice *part, const cursor *element, uint32_t bits,
                          const ref_answer *answer) {
    const rb_type type = element->tensor->type;
    const given_values *expected = &part->state->entry->expect[part->arg];
    void *poison = part->state->outputs[part->arg].poison;
    findings *found = &part->found;
    store_bits(part->buffer, type, element->offset, bits);
    if (poison) {
        store_bits(poison, type, element->offset, poison_for(type, answer));
    }
    note_error(found, answer->nearest, answer);
    found->needs_reference |=
        answer->may_be_nan || (rb_type_is_integer(type) && answer->high - answer->low >= 64);
    found->saturated += is_saturated(part->state->problem, type, answer->nearest);
    if (expected->count > 0) {
        const double value = expected->values[expected->count == 1 ? 0 : element->index];
        if (!meets_expectation(part->state->entry, type, answer, value)) {
            note_fault(found, element->index, value, answer);
        }
    }
}

static void record_answers(survey_slice *part, cursor *walk) {
    uint32_t previous = 0;
    for (bool is_first = true; walk->left > 0;) {
        const int count = walk->left < REF_BATCH ? (int)walk->left : REF_BATCH;
        ref_answer answers[REF_BATCH];
        ref_elements(part->ref, part->arg, walk->index, count, answers);
        for (int i = 0; i < count; i++, cursor_next(walk), is_first = false) {
            const uint32_t bits = encoded(walk->tensor->type, answers[i].nearest);
            record_answer(part, walk, bits, &answers[i]);
            part->found.changes += bits != previous && !(is_first && walk->left > 1);
            previous = bits;
        }
    }
}

bool find_answers(checker *state, rb_arg arg) {
    output_state *output = &state->outputs[arg];
    if (output->nearest) {
        return !output->of_nearest.out_of_memory;
    }
    output->nearest = malloc(rb_tensor_span(&state->problem->tensors[arg]));
    if (!output->nearest) {
        return false;
    }
    fill_gaps(state->problem, arg, output->nearest);
    output->poison = begin_kept_poison(state, arg);
    output->of_nearest = survey(
        (survey_slice){.state = state, .arg = arg, .buffer = output->nearest}, record_answers);
    return !output->of_nearest.out_of_memory;
}
