/* Turns a program's steps into the chain's instructions. */
#include "map/map.h"

#include <float.h>
#include <math.h>
#include <string.h>

static chain_instruction *emit(map_program *program, map_step step, int reading) {
    chain_instruction *added = &program->chain.code[program->chain.length++];
    *added = (chain_instruction){CHAIN_CODE(step.alg, reading), .step = step};
    return added;
}

static void emit_function(map_program *program, int alg, float alpha, float beta) {
    emit(program, (map_step){alg, NO_INPUT, alpha, beta}, 0);
}

/* The input takes one multiply-add where that rounds as subtracting first would. Adding -0 keeps
 * the sign of a zero that is about to be a divisor. */
static void emit_reading(map_program *program, const map_operand inputs[], map_step step) {
    const map_operand *input = &inputs[step.input];
    if (input->is_real) {
        emit(program, step, input->feed == FEED_STAIRS ? READ_STAIRS : READ_PATTERN);
        return;
    }
    const map_scaling *scaling = &program->scalings[step.input];
    const double shift = -scaling->zero_point * scaling->scale;
    const bool subtracts = shift != (float)shift;
    emit(program, step, (int)input->type)->input =
        (chain_input){subtracts, is_scaled(scaling), (float)scaling->zero_point, scaling->scale,
                      subtracts ? -0.F : (float)shift};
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

static int end_of_functions(const map_program *program, int index) {
    while (index < program->step_count && program->steps[index].input == NO_INPUT) {
        index++;
    }
    return index;
}

/* The functions that follow a comparison see only two values, so they are applied here, as is the
 * output's format if nothing else follows. Returns the number of the next step. */
static int emit_comparison(const isa_loops *loops, map_program *program, const map_operand inputs[],
                           int index) {
    const map_step *step = &program->steps[index];
    const int next = end_of_functions(program, index + 1);
    const output_format format =
        next == program->step_count ? program->output : output_format_of(RB_F32, 0);
    int32_t codes[2];
    evaluate_functions(loops, step + 1, next - index - 1, &format, (float[2]){0, 1}, codes);
    float bits[2];
    memcpy(bits, codes, sizeof bits);
    emit_reading(program, inputs, (map_step){step->alg, step->input, bits[0], bits[1]});
    return next;
}

static void emit_store(map_program *program, const map_operand inputs[]) {
    const output_format *format = &program->output;
    const map_step last = program->chain.code[program->chain.length - 1].step;
    if (is_comparison(last.alg)) {
        const int size = element_size(format->type);
        if (size == 4) {
            emit(program, (map_step){CHAIN_STORE, .input = NO_INPUT}, RB_F32);
        } else {
            emit_function(program, size == 1 ? CHAIN_PACK_8 : CHAIN_PACK_16, 0, 0);
        }
        return;
    }
    const bool scales = is_byte_integer(format->type) && last.alg == RB_LINEAR && last.beta == 0 &&
                        isnormal(last.alpha);
    program->chain.length -= scales;
    if (is_byte_integer(format->type) && !gives_finite(program, inputs)) {
        emit_function(program, CHAIN_ZERO_NANS, 0, 0);
    } else if (format->clamps && !rb_type_is_integer(format->type)) {
        emit_function(program, CHAIN_CLAMP, format->float_low, format->float_high);
    }
    emit(program, (map_step){CHAIN_STORE, NO_INPUT, scales ? last.alpha : 1, 0}, (int)format->type);
}

static void emit_steps(const isa_loops *loops, map_program *program, const map_operand inputs[],
                       int next) {
    while (next < program->step_count) {
        const map_step step = program->steps[next++];
        if (is_comparison(step.alg)) {
            next = emit_comparison(loops, program, inputs, next - 1);
        } else if (step.input != NO_INPUT) {
            emit_reading(program, inputs, step);
        } else if (step.alg == RB_RELU && step.alpha == 0) {
            emit_function(program, CHAIN_CLAMP, 0, INFINITY);
        } else if (step.alg != RB_LINEAR || step.alpha != 1 || step.beta != 0) {
            emit(program, step, 0);
        }
    }
    emit_store(program, inputs);
}

/* Of the first `count` steps. */
static void fill_tables(const isa_loops *loops, map_program *program, const map_operand inputs[],
                        int count) {
    map_program first = *program;
    first.step_count = count;
    first.input_count = 1;
    first.output = output_format_of(RB_F32, 0);
    emit_steps(loops, &first, inputs, 0);
    uint8_t bytes[256];
    uint8_t results[256][4];
    for (int i = 0; i < 256; i++) {
        bytes[i] = (uint8_t)i;
    }
    map_cursor cursor = linear_cursor(inputs[0].type, (const char *)bytes);
    loops->map_chain(
        &(map_run){&first, .cursors = &cursor, .output = (char *)results, .count = 256});
    for (int i = 0; i < 4 * 256; i++) {
        program->chain.tables[i % 4][i / 4] = results[i / 4][i % 4];
    }
}

void compile_chain(const isa_loops *loops, map_program *program, const map_operand inputs[]) {
    const int end = end_of_functions(program, 1);
    bool is_costly = false;
    for (int i = 1; i < end; i++) {
        is_costly |= is_transcendental(program->steps[i].alg);
    }
    const bool looks_up = is_costly && inputs[0].size == 1 && !inputs[0].is_real &&
                          loops->vector_bytes == WIDEST_VECTOR;
    if (looks_up) {
        fill_tables(loops, program, inputs, end);
        emit_function(program, STEP_LOOK_UP, 0, 0);
    }
    emit_steps(loops, program, inputs, looks_up ? end : 0);
}

void read_patterns_as_stairs(map_chain_code *chain) {
    for (int i = 0; i < chain->length; i++) {
        chain_instruction *at = &chain->code[i];
        if (at->code == CHAIN_CODE(at->step.alg, READ_PATTERN)) {
            at->code = CHAIN_CODE(at->step.alg, READ_STAIRS);
        }
    }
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
