/* Turns a program's steps into the chain's instructions. */
#include "map/map.h"

#include <math.h>

static void emit(map_program *program, int code, int input, float alpha, float beta) {
    program->chain.code[program->chain.length++] = (map_step){code, input, alpha, beta};
}

/* One multiply-add where that rounds as subtracting first would. Adding -0 keeps the sign of a zero
 * that is about to be a divisor. */
static void emit_scaling(map_program *program, const map_scaling *scaling) {
    const double shift = -scaling->zero_point * scaling->scale;
    if (shift == (float)shift) {
        emit(program, RB_LINEAR, NO_INPUT, scaling->scale, (float)shift);
    } else {
        emit(program, RB_LINEAR, NO_INPUT, 1, (float)-scaling->zero_point);
        emit(program, RB_LINEAR, NO_INPUT, scaling->scale, -0.F);
    }
}

static void emit_load(map_program *program, const map_operand inputs[], int index) {
    const map_operand *input = &inputs[index];
    const int type = input->is_real ? RB_F32 : (int)input->type;
    emit(program, input->feed == FEED_STAIRS ? CHAIN_STAIRS : CHAIN_LOAD + type, index, 0, 0);
    if (!input->is_real && is_scaled(&program->scalings[index])) {
        emit_scaling(program, &program->scalings[index]);
    }
}

static bool is_ready_to_use(const map_operand *input, const map_scaling *scaling) {
    return input->is_real ? input->feed == FEED_PATTERN
                          : input->type == RB_F32 && !is_scaled(scaling);
}

void compile_chain(map_program *program, const map_operand inputs[]) {
    for (int i = 1; i < program->input_count; i++) {
        if (!is_ready_to_use(&inputs[i], &program->scalings[i])) {
            emit_load(program, inputs, i);
            emit(program, CHAIN_SAVE, i, 0, 0);
            program->chain.saved_inputs |= 1U << i;
        }
    }
    emit_load(program, inputs, 0);
    for (int i = 1; i < program->step_count; i++) {
        const map_step step = program->steps[i];
        if (step.alg == STEP_HOLD) {
            program->chain.held_input = step.input;
        } else if (step.alg == RB_RELU && step.alpha == 0) {
            emit(program, CHAIN_CLAMP, NO_INPUT, 0, INFINITY);
        } else {
            emit(program, step.alg, step.input, step.alpha, step.beta);
        }
    }
    const output_format *format = &program->output;
    if (format->clamps && !rb_type_is_integer(format->type)) {
        emit(program, CHAIN_CLAMP, NO_INPUT, format->float_low, format->float_high);
    }
    emit(program, CHAIN_STORE + (int)format->type, NO_INPUT, 0, 0);
}
