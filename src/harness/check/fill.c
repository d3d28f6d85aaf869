/* Writes inputs and poisons outputs. */
#include "check/state.h"

/* Small enough to share out evenly, large enough to hide the cost of starting a cursor. */
enum { FILL_SLICE = 4096 };

/* In elements: too many for a branch predictor to learn. */
enum { REPEATED_PART = 1 << 17 };

/* An input's gaps are NaN or a large integer, which would spoil any result. An output's are unlike
 * anything computed from those. */
static int gap_byte(const rb_problem *problem, rb_arg arg) {
    const rb_type type = problem->tensors[arg].type;
    if (is_output(problem, arg)) {
        return 0x5A;
    }
    return type == RB_S8 || type == RB_S32 ? 0x7F : 0xFF;
}

static bool is_dense(const rb_tensor *tensor) {
    return rb_tensor_span(tensor) ==
           (size_t)rb_tensor_elements(tensor) * rb_type_size(tensor->type);
}

void fill_gaps(const rb_problem *problem, rb_arg arg, void *buffer) {
    const rb_tensor *tensor = &problem->tensors[arg];
    if (!is_dense(tensor)) {
        memset(buffer, tensor->block_count > 0 ? 0 : gap_byte(problem, arg),
               rb_tensor_span(tensor));
    }
}

/* NaN, or an integer half the range away. */
static uint32_t usual_poison(rb_type type, uint32_t nearest_bits) {
    return rb_type_is_integer(type) ? nearest_bits ^ sign_bit(type) : 2 * sign_bit(type) - 1;
}

uint32_t poison_for(rb_type type, const ref_answer *answer) {
    const uint32_t usual = usual_poison(type, encoded(type, answer->nearest));
    const ref_format *format = &ref_formats[type];
    const double candidates[] = {decoded(type, usual), format->highest, format->lowest, 1, 2};
    for (size_t i = 0; i < sizeof candidates / sizeof *candidates; i++) {
        if (!ref_accepts(answer, candidates[i])) {
            return i == 0 ? usual : encoded(type, candidates[i]);
        }
    }
    return usual; /* every value is right */
}

static void poison_by_reference(slice *part, cursor *walk) {
    const rb_type type = walk->tensor->type;
    for (; walk->left > 0; cursor_next(walk)) {
        const ref_answer answer = ref_element(part->ref, part->arg, walk->at, 0);
        store_bits(part->buffer, type, walk->offset, poison_for(type, &answer));
    }
}

/* Gives an input its values; or, given an output's nearest answers, gives it the usual poison. */
static void write_elements(const checker *state, rb_arg arg, const void *nearest, void *buffer,
                           int64_t elements) {
    const rb_tensor *tensor = &state->problem->tensors[arg];
    const rb_type type = tensor->type;
#pragma omp parallel for schedule(static) if (elements > 2 * PARALLEL_WORK)
    for (int64_t first = 0; first < elements; first += FILL_SLICE) {
        const int64_t count = elements - first < FILL_SLICE ? elements - first : FILL_SLICE;
        cursor walk = cursor_over(tensor, MEMORY_ORDER, first, count);
        for (; walk.left > 0; cursor_next(&walk)) {
            store_bits(buffer, type, walk.offset,
                       nearest ? usual_poison(type, load_bits(nearest, type, walk.offset))
                               : encoded(type, data_value(&state->data.tensors[arg], walk.index)));
        }
    }
}

static void repeat_start(char *buffer, size_t part, size_t span) {
#pragma omp parallel for schedule(static)
    for (size_t done = part; done < span; done += part) {
        memcpy(buffer + done, buffer, span - done < part ? span - done : part);
    }
}

static void write_values(const checker *state, rb_arg arg, void *buffer) {
    const rb_tensor *tensor = &state->problem->tensors[arg];
    const int64_t elements = rb_tensor_elements(tensor);
    if (state->kind == DATA_UNCHECKED && is_dense(tensor) && elements > REPEATED_PART) {
        write_elements(state, arg, NULL, buffer, REPEATED_PART);
        repeat_start(buffer, REPEATED_PART * rb_type_size(tensor->type), rb_tensor_span(tensor));
        return;
    }
    fill_gaps(state->problem, arg, buffer);
    write_elements(state, arg, NULL, buffer, elements);
}

static void write_poison(checker *state, rb_arg arg, void *buffer) {
    const rb_tensor *tensor = &state->problem->tensors[arg];
    const output_state *output = &state->outputs[arg];
    if (!is_dense(tensor)) {
        /* Block padding too, for the kernel must zero it. */
        memset(buffer, gap_byte(state->problem, arg), rb_tensor_span(tensor));
    }
    write_elements(state, arg, output->nearest, buffer, rb_tensor_elements(tensor));
    if (output->of_nearest.needs_reference) {
        survey((slice){.state = state, .arg = arg, .buffer = buffer}, poison_by_reference);
    }
}

/* Any change to one word changes it; other changes go unseen once in 2^64. */
uint64_t hash_of(const rb_tensor *tensor, const void *buffer) {
    const unsigned char *bytes = buffer;
    const size_t span = rb_tensor_span(tensor);
    const size_t words = span / sizeof(uint64_t);
    uint64_t hash = 0;
    memcpy(&hash, bytes + words * sizeof hash, span % sizeof hash);
#pragma omp parallel for schedule(static) reduction(+ : hash) if (words > 4 * PARALLEL_WORK)
    for (size_t i = 0; i < words; i++) {
        uint64_t word;
        memcpy(&word, bytes + i * sizeof word, sizeof word);
        hash += scrambled(word, i);
    }
    return hash;
}

void checker_reset_outputs(checker *state, void *const buffers[RB_ARG_COUNT]) {
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        if (is_fed_back(state->problem, arg)) {
            write_values(state, arg, buffers[arg]);
        } else if (is_output(state->problem, arg) && state->kind != DATA_UNCHECKED) {
            write_poison(state, arg, buffers[arg]);
        }
    }
}

void checker_fill(checker *state, void *const buffers[RB_ARG_COUNT]) {
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        if (is_kept_input(state->problem, arg)) {
            write_values(state, arg, buffers[arg]);
            state->input_hashes[arg] = state->kind == DATA_UNCHECKED
                                           ? 0
                                           : hash_of(&state->problem->tensors[arg], buffers[arg]);
        }
    }
    checker_reset_outputs(state, buffers);
}
