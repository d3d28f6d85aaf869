/* Recognises the programs of native.h. */
#include "map/native.h"
#include "map/map.h"

#include <math.h>

static bool has_native_loop(const map_native *native) {
#define IS_THIS(TYPE, ALG) || LOOP_KEY(native->type, native->alg) == LOOP_KEY(TYPE, ALG)
    return false EACH_NATIVE(IS_THIS);
}

static bool has_form(const map_plan *plan, int input, rb_type type, map_scaling scaling) {
    const map_scaling own = plan->program.scalings[input];
    return plan->inputs[input].type == type && own.zero_point == scaling.zero_point &&
           own.scale == scaling.scale && own.bias == 0;
}

/* Takes the load and the one algorithm after it, if there is one. Returns how many steps that is.
 */
static int take_steps(const map_program *program, map_native *native) {
    const bool holds = program->step_count > 2 && program->steps[1].alg == STEP_HOLD;
    const map_step *step = &program->steps[1 + holds];
    if (program->step_count == 1 || (step->input == NO_INPUT && step->alg != RB_ABS)) {
        native->alg = STEP_LOAD;
        return 1;
    }
    const bool swaps = step->alg == RB_GT || step->alg == RB_GE;
    native->inputs[!swaps] = step->input == NO_INPUT ? 0 : step->input;
    native->inputs[2] = holds;
    native->alg = step->alg == RB_GT   ? RB_LT
                  : step->alg == RB_GE ? RB_LE
                  : step->alg == RB_NE ? RB_EQ
                                       : step->alg;
    return 2 + holds;
}

/* Any functions may follow a comparison, and a clip anything that gives an integer. */
static bool folds_into_codes(const map_program *program, int first, bool compares, bool is_whole) {
    for (int i = first; i < program->step_count; i++) {
        const map_step *step = &program->steps[i];
        if (step->input != NO_INPUT || !(compares || (is_whole && step->alg == RB_CLIP))) {
            return false;
        }
    }
    return true;
}

static bool suits_operands(const map_plan *plan, const map_native *native, const rb_tensor *output,
                           bool compares) {
    const rb_type type = plan->inputs[0].type;
    const map_scaling scaling = plan->program.scalings[0];
    const int alg = native->alg;
    const bool selects = alg == STEP_LOAD || alg == RB_SELECT || alg == RB_MIN || alg == RB_MAX;
    const bool is_like_output = type == output->type && scaling.scale == output->scale &&
                                scaling.zero_point == output->zero_point &&
                                (selects || !is_scaled(&scaling));
    return scaling.scale > 0 && has_form(plan, native->inputs[0], type, scaling) &&
           has_form(plan, native->inputs[1], type, scaling) &&
           (alg == RB_SELECT || has_form(plan, native->inputs[2], type, scaling)) &&
           (compares ? element_size(type) == element_size(output->type) : is_like_output);
}

bool make_native(map_plan *plan, const rb_tensor *output) {
    const map_program *program = &plan->program;
    const rb_type type = plan->inputs[0].type;
    const bool is_narrow_float = element_size(type) < 4 && !rb_type_is_integer(type);
    map_native native = {.type = type, .largest = is_narrow_float ? greatest_code(type) : 0};
    const int taken = take_steps(program, &native);
    const bool compares = is_comparison(native.alg);
    native.clamps = program->output.clamps || taken < program->step_count;
    if (native.alg == STEP_LOAD && !native.clamps) {
        native.type = native_type_of_size(element_size(output->type));
    } else if (native.largest) {
        native.type = element_size(type) == 1 ? RB_F8_E5M2 : RB_F16;
    }
    /* 0 / 0 is NaN, which a clip does not treat as the zero that is stored for it. */
    const bool is_whole =
        rb_type_is_integer(type) && !is_scaled(&program->scalings[0]) && native.alg != RB_DIV;
    if (!has_native_loop(&native) || !suits_operands(plan, &native, output, compares) ||
        !folds_into_codes(program, taken, compares, is_whole)) {
        return false;
    }
    const bool inverts = program->steps[taken - 1].alg == RB_NE;
    map_program rest = *program;
    rest.steps[rest.step_count++] = (map_step){STEP_DIVIDE, NO_INPUT, output->scale, 0};
    evaluate_functions(
        plan->owner->loops, rest.steps + taken, rest.step_count - taken, &program->output,
        (float[2]){compares ? (float)inverts : -INFINITY, compares ? (float)!inverts : INFINITY},
        native.codes);
    plan->native = native;
    return true;
}
