/* Writes a run's buffers. */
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

void fill_gaps(const rb_problem *problem, rb_arg arg, void *buffer) {
    const rb_tensor *tensor = &problem->tensors[arg];
    if (!is_dense(tensor)) {
        memset(buffer, tensor->block_count > 0 ? 0 : gap_byte(problem, arg),
               rb_tensor_span(tensor));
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
