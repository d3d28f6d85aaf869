/* Turns a program's steps into the chain's instructions. */
#include "map/map.h"

#include <float.h>
#include <math.h>
#include <string.h>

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

/* Of an input's real values; infinite if they may not be finite. */
static double input_bound(const map_operand *input, const map_scaling *scaling) {
    return rb_type_is_integer(input->type)
               ? (0x1p31 + fabs(scaling->zero_point)) * fabsf(scaling->scale)
               : INFINITY;
}

/* By a generous bound on the size of each step's results. */
static bool gives_finite(const map_program *program, const map_operand inputs[]) {
    double bound = 0;
    for (int i = 0; i < program->step_count; i++) {
        const map_step *step = &program->steps[i];
        if (is_comparison(step->alg)) {
            bound = 1;
        } else if (step->alg == RB_DIV || step->alg == STEP_DIVIDE || step->alg == RB_EXP) {
            bound = INFINITY;
        } else if (step->input != NO_INPUT) {
            bound = (bound + 1) *
                    (input_bound(&inputs[step->input], &program->scalings[step->input]) + 1);
        } else {
            bound = (bound + 1) * (fabsf(step->alpha) + fabsf(step->beta) + 1);
        }
        bound = bound < FLT_MAX ? bound : INFINITY;
    }
    return isfinite(bound);
}

/* The functions that follow a comparison see only two values, so they are applied here, as is the
 * output's format if nothing else follows. Returns the number of the next step. */
static int emit_comparison(const isa_loops *loops, map_program *program, int index) {
    const map_step *step = &program->steps[index];
    int next = index + 1;
    while (next < program->step_count && program->steps[next].input == NO_INPUT) {
        next++;
    }
    const output_format format =
        next == program->step_count ? program->output : output_format_of(RB_F32, 0);
    int32_t codes[2];
    evaluate_functions(loops, step + 1, next - index - 1, &format, (float[2]){0, 1}, codes);
    float bits[2];
    memcpy(bits, codes, sizeof bits);
    emit(program, step->alg, step->input, bits[0], bits[1]);
    return next;
}

static void emit_store(map_program *program, const map_operand inputs[]) {
    const output_format *format = &program->output;
    const map_step last = program->chain.code[program->chain.length - 1];
    if (is_comparison(last.alg)) {
        const int size = element_size(format->type);
        const int code = size == 1   ? CHAIN_PACK_8
                         : size == 2 ? CHAIN_PACK_16
                                     : CHAIN_STORE + RB_F32;
        emit(program, code, NO_INPUT, 0, 0);
        return;
    }
    const bool scales = is_byte_integer(format->type) && last.alg == RB_LINEAR && last.beta == 0 &&
                        isnormal(last.alpha);
    program->chain.length -= scales;
    if (is_byte_integer(format->type) && !gives_finite(program, inputs)) {
        emit(program, CHAIN_ZERO_NANS, NO_INPUT, 0, 0);
    } else if (format->clamps && !rb_type_is_integer(format->type)) {
        emit(program, CHAIN_CLAMP, NO_INPUT, format->float_low, format->float_high);
    }
    emit(program, CHAIN_STORE + (int)format->type, NO_INPUT, scales ? last.alpha : 1, 0);
}

void compile_chain(const isa_loops *loops, map_program *program, const map_operand inputs[]) {
    for (int i = 1; i < program->input_count; i++) {
        if (!is_ready_to_use(&inputs[i], &program->scalings[i])) {
            emit_load(program, inputs, i);
            emit(program, CHAIN_SAVE, i, 0, 0);
            program->chain.saved_inputs |= 1U << i;
        }
    }
    emit_load(program, inputs, 0);
    for (int next = 1; next < program->step_count;) {
        const map_step step = program->steps[next++];
        if (step.alg == STEP_HOLD) {
            program->chain.held_input = step.input;
        } else if (is_comparison(step.alg)) {
            next = emit_comparison(loops, program, next - 1);
        } else if (step.alg == RB_RELU && step.alpha == 0) {
            emit(program, CHAIN_CLAMP, NO_INPUT, 0, INFINITY);
        } else if (step.alg != RB_LINEAR || step.alpha != 1 || step.beta != 0) {
            emit(program, step.alg, step.input, step.alpha, step.beta);
        }
    }
    emit_store(program, inputs);
}

void evaluate_functions(const isa_loops *loops, const map_step steps[], int count,
                        const output_format *format, const float values[2], int32_t codes[2]) {
    map_program program = {.steps = {{.alg = STEP_LOAD}},
                           .scalings = {{.scale = 1}},
                           .step_count = 1 + count,
                           .input_count = 1,
                           .output = *format};
    memcpy(program.steps + 1, steps, sizeof *steps * (size_t)count);
    compile_chain(loops, &program, &(map_operand){.type = RB_F32});
    char stored[2 * sizeof *codes];
    loops->map_chain(
        &(map_run){.program = &program,
                   .cursors = (map_cursor[]){linear_cursor(RB_F32, (const char *)values)},
                   .output = stored,
                   .count = 2});
    const size_t size = rb_type_size(format->type);
    for (size_t i = 0; i < 2; i++) {
        codes[i] = 0;
        memcpy(&codes[i], stored + i * size, size);
    }
}
