/* Writes inputs and poisons outputs. */
#include "check/digest.h"
#include "check/state.h"

/* Small enough to share out evenly, large enough to hide the cost of starting a cursor. */
enum { FILL_SLICE = 2048 };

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

/* NaN, or an integer about half the range away. Every byte is treated alike. */
static uint32_t usual_poison(rb_type type, uint32_t nearest_bits) {
    const uint32_t all_bits = 2 * sign_bit(type) - 1;
    return rb_type_is_integer(type) ? nearest_bits ^ (0x80808080 & all_bits) : all_bits;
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

static void poison_each_element(slice *part, cursor *walk) {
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

/* Writes along the fastest axis, as far as it runs in even steps, and moves on past that. */
static void write_run(const tensor_data *data, cursor *walk, void *buffer) {
    const rb_tensor *tensor = data->tensor;
    const rb_type type = tensor->type;
    const int axis = walk->axes[0];
    int64_t count = rb_tensor_tile(tensor, axis) > 1 ? 1 : tensor->dims[axis] - walk->at[axis];
    count = count < walk->left ? count : walk->left;
    double values[FILL_SLICE];
    data_values(data, walk->index, walk->index_steps[axis], count, values);
    for (int64_t i = 0, offset = walk->offset, step = tensor->strides[axis]; i < count; i++) {
        store_bits(buffer, type, offset + i * step, encoded(type, values[i]));
    }
    cursor_move(walk, axis, walk->at[axis] + count - 1);
    walk->left -= count - 1;
    cursor_next(walk);
}

/* The first so many, in memory order. */
static void write_elements(const tensor_data *data, void *buffer, int64_t elements) {
#pragma omp parallel for schedule(static) if (elements > PARALLEL_WORK)
    for (int64_t first = 0; first < elements; first += FILL_SLICE) {
        const int64_t count = elements - first < FILL_SLICE ? elements - first : FILL_SLICE;
        cursor walk = cursor_over(data->tensor, MEMORY_ORDER, first, count);
        while (walk.left > 0) {
            write_run(data, &walk, buffer);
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
        write_elements(&state->data.tensors[arg], buffer, REPEATED_PART);
        repeat_start(buffer, REPEATED_PART * rb_type_size(tensor->type), rb_tensor_span(tensor));
        return;
    }
    fill_gaps(state->problem, arg, buffer);
    write_elements(&state->data.tensors[arg], buffer, elements);
}

static void write_poison(checker *state, rb_arg arg, void *buffer) {
    const rb_tensor *tensor = &state->problem->tensors[arg];
    const output_state *output = &state->outputs[arg];
    /* Block padding is poisoned too, for the kernel must zero it. Gaps must stay as they are. */
    const bool has_gaps = !is_dense(tensor) && tensor->block_count == 0;
    if (has_gaps) {
        fill_gaps(state->problem, arg, buffer);
    } else {
        write_usual_poison(tensor, output->nearest, buffer);
    }
    if (has_gaps || output->of_nearest.needs_reference) {
        survey((slice){.state = state, .arg = arg, .buffer = buffer}, poison_each_element);
    }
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
            state->input_digests[arg] =
                state->kind == DATA_UNCHECKED
                    ? 0
                    : digest_bytes(buffers[arg], rb_tensor_span(&state->problem->tensors[arg]), 0);
        }
    }
    checker_reset_outputs(state, buffers);
}
