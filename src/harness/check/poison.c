/* Starts each element of an output with a value that is wrong for it. */
#include "check/state.h"

#include <stdlib.h>

/* Small beside the memory that any problem may take. */
enum { MOST_KEPT_BYTES = 16 << 20 };

/* NaN, or an integer about half the range away. Not just half, which is what a flipped sign gives,
 * or a zero that saturates. Every byte is treated alike. */
static uint32_t usual_poison(rb_type type, uint32_t nearest_bits) {
    const uint32_t all_bits = 2 * sign_bit(type) - 1;
    return rb_type_is_integer(type) ? nearest_bits ^ (0xA5A5A5A5 & all_bits) : all_bits;
}

uint32_t poison_for(rb_type type, const ref_answer *answer) {
    const uint32_t usual = usual_poison(type, encoded(type, answer->nearest));
    if (!ref_accepts(answer, decoded(type, usual))) {
        return usual;
    }
    const double others[] = {ref_formats[type].highest, ref_formats[type].lowest, 1, 2};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        if (!ref_accepts(answer, others[i])) {
            return encoded(type, others[i]);
        }
    }
    return usual; /* every value is right */
}

static void poison_each_element(survey_slice *part, cursor *walk) {
    const rb_type type = walk->tensor->type;
    const output_state *output = &part->state->outputs[part->arg];
    for (; walk->left > 0; cursor_next(walk)) {
        uint32_t poison = usual_poison(type, load_bits(output->nearest, type, walk->offset));
        if (output->of_nearest.needs_reference) {
            const ref_answer answer = ref_element(part->ref, part->arg, walk->at, 0);
            poison = poison_for(type, &answer);
        }
        store_bits(part->buffer, type, walk->offset, poison);
    }
}

/* Every place in the buffer, elements or not. */
static void write_usual_poison(const rb_tensor *tensor, const void *nearest, void *buffer) {
    const size_t span = rb_tensor_span(tensor);
    const unsigned char kept = rb_type_is_integer(tensor->type) ? 0xFF : 0;
    const unsigned char flipped = (unsigned char)usual_poison(tensor->type, 0);
    const unsigned char *from = nearest;
    unsigned char *to = buffer;
#pragma omp parallel for schedule(static) if (span > 64 * (size_t)PARALLEL_WORK)
    for (size_t i = 0; i < span; i++) {
        to[i] = (from[i] & kept) ^ flipped;
    }
}

/* Block padding is poisoned too, for the kernel must zero it. Gaps must stay as they are. */
static bool has_gaps(const rb_tensor *tensor) {
    return !is_dense(tensor) && tensor->block_count == 0;
}

/* With edge data some NaN is nearly always right, which would cost a pass of the reference a run.
 */
void *begin_kept_poison(const checker *state, rb_arg arg) {
    const rb_tensor *tensor = &state->problem->tensors[arg];
    const size_t span = rb_tensor_span(tensor);
    const bool pays = state->kind == DATA_EDGE && !is_fed_back(state->problem, arg);
    void *poison = pays && span <= MOST_KEPT_BYTES ? malloc(span) : nullptr;
    if (poison && has_gaps(tensor)) {
        fill_gaps(state->problem, arg, poison);
    } else if (poison) {
        memset(poison, (unsigned char)usual_poison(tensor->type, 0), span);
    }
    return poison;
}

void write_poison(checker *state, rb_arg arg, void *buffer) {
    const rb_tensor *tensor = &state->problem->tensors[arg];
    const output_state *output = &state->outputs[arg];
    if (output->poison) {
        memcpy(buffer, output->poison, rb_tensor_span(tensor));
        return;
    }
    if (has_gaps(tensor)) {
        fill_gaps(state->problem, arg, buffer);
    } else {
        write_usual_poison(tensor, output->nearest, buffer);
    }
    if (has_gaps(tensor) || output->of_nearest.needs_reference) {
        survey((survey_slice){.state = state, .arg = arg, .buffer = buffer}, poison_each_element);
    }
}
