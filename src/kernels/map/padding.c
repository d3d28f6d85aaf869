/* Keeps the block padding of a map's output zero. Where the steps might not, each run that holds
 * some is masked once it is written, by a small constant tensor that is all ones on the elements.
 */
#include "map/map.h"
#include "map/native.h"

#include <string.h>

static bool is_padded(const rb_tensor *tensor, int axis) {
    return rb_tensor_padded_dim(tensor, axis) != tensor->dims[axis];
}

static bool is_zero_on_padding(const map_plan *plan, int index, const rb_tensor *output) {
    const map_operand *input = &plan->inputs[index];
    const map_scaling *scaling = &plan->program.scalings[index];
    bool is_zero = input->feed != FEED_TILE && !input->where.limit && scaling->zero_point == 0 &&
                   scaling->bias == 0;
    for (int axis = 0; axis < output->rank; axis++) {
        is_zero &= input->tensor.dims[axis] > 1 || !is_padded(output, axis);
    }
    return is_zero;
}

/* Whether the step's result is zero, given which of its operands are. */
static bool gives_zero(const map_step *step, bool v, bool x) {
    switch (step->alg) {
    case STEP_LOAD:
        return x;
    case STEP_HOLD:
    case STEP_PRELU:
    case STEP_DIVIDE:
    case RB_RELU:
    case RB_ABS:
    case RB_ROUND:
    case RB_SWISH:
    case RB_TANH:
    case RB_GELU_TANH:
    case RB_GELU_ERF:
    case RB_HARDSWISH:
        return v;
    case RB_LINEAR:
        return v && step->beta == 0;
    case RB_CLIP:
        return v && step->alpha <= 0 && step->beta >= 0;
    case RB_DIV:
    case RB_GE:
    case RB_LE:
    case RB_EQ:
        return false;
    default:
        return v && x;
    }
}

static bool keeps_zeros(const map_plan *plan, const rb_tensor *output) {
    const map_program *program = &plan->program;
    bool is_zero = false;
    for (const map_step *step = program->steps; step < program->steps + program->step_count;
         step++) {
        is_zero =
            gives_zero(step, is_zero,
                       step->input != NO_INPUT && is_zero_on_padding(plan, step->input, output));
    }
    const output_format *format = &program->output;
    return is_zero && format->zero_point == 0 && format->low <= 0 && format->high >= 0;
}

/* With one padded axis, only the last step of its outermost digit holds padding. */
static void find_clear_stretch(map_plan *plan, const rb_tensor *output) {
    int padded_axes = 0;
    for (int axis = 0; axis < output->rank; axis++) {
        padded_axes += is_padded(output, axis);
    }
    int64_t inner = 1;
    for (int i = plan->order.count - 1; i >= 0 && padded_axes == 1; i--) {
        const digit along = plan->order.digits[i];
        const int64_t clear = output->dims[along.axis] / along.weight * inner;
        inner *= along.size;
        const bool is_outermost = along.size * along.weight > output->dims[along.axis];
        if (is_outermost && clear * element_size(output->type) >= MAP_TILE_BYTES / 2) {
            plan->padding.clear = clear;
            plan->padding.period = inner;
        }
    }
}

void plan_padding(map_plan *plan, const rb_tensor *output) {
    /* Padding that the output's gradient lacks reads as anything, which would spoil the terms. */
    plan->gives_terms &= is_zero_on_padding(plan, 0, output);
    if (!has_padding(output) || keeps_zeros(plan, output)) {
        return;
    }
    rb_tensor mask = {.type = output->type, .rank = output->rank};
    for (int axis = 0; axis < mask.rank; axis++) {
        mask.dims[axis] = is_padded(output, axis) ? rb_tensor_padded_dim(output, axis) : 1;
    }
    mask = plain_tensor(&mask);
    const size_t size = rb_type_size(mask.type);
    char *values = kernel_allocate(plan->owner, rb_tensor_span(&mask));
    for (int64_t i = 0; values && i < rb_tensor_elements(&mask); i++) {
        bool is_element = true;
        for (int axis = 0; axis < mask.rank; axis++) {
            is_element &= i / mask.strides[axis] % mask.dims[axis] < output->dims[axis];
        }
        memset(values + (size_t)i * size, is_element ? 0xff : 0, size);
    }
    plan->padding.masking = (map_native){native_type_of_size((int)size), STEP_AND,
                                         .inputs = {0, plan->program.input_count}};
    plan->padding.values = values;
    plan->padding.mask = operand_of(&mask, &plan->padding.values);
    view_operand(plan, &plan->padding.mask, output);
    feed_input(plan, &plan->padding.mask, nullptr);
    reserve_tiles(plan, &plan->padding.mask);
    find_clear_stretch(plan, output);
}
