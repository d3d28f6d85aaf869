/* Recognises the programs of fused.h, and rewrites their scales into the form that it asks for. */
#include "map/fused.h"
#include "map/map.h"

#include <math.h>

static bool has_fused_loop(rb_type type, int alg) {
#define IS_THIS(TYPE, ALG) || LOOP_KEY(type, alg) == LOOP_KEY(TYPE, ALG)
    return false EACH_FUSED(IS_THIS);
}

/* Small enough that no product of bytes leaves s32, and large enough to lose no precision. */
static bool is_moderate(double scale) {
    return fabs(scale) > 0x1p-100 && fabs(scale) < 0x1p14;
}

static bool fold_scales(int *alg, map_scaling *a, map_scaling *b, double output_scale) {
    if (*alg == RB_SUB) {
        *alg = RB_ADD;
        b->scale = -b->scale;
    }
    const double first = a->scale / output_scale;
    const double second = b->scale * (*alg == RB_MUL   ? first
                                      : *alg == RB_ADD ? 1 / output_scale
                                                       : 1);
    if (!is_moderate(first) || !is_moderate(second) ||
        (*alg == STEP_PRELU && (first < 0 || !is_moderate(first * second)))) {
        return false;
    }
    b->scale = (float)second;
    a->scale = (float)first;
    b->bias = *alg == RB_ADD ? (float)(-a->zero_point * a->scale) : 0;
    return true;
}

bool fuse_program(map_plan *plan, float output_scale) {
    map_program *program = &plan->program;
    const int last = program->step_count - 1;
    int alg = program->steps[last].alg;
    const bool holds = alg == STEP_PRELU_GRADIENT;
    if (last != 1 + holds) {
        return false;
    }
    const rb_type type = program->output.type;
    if (program->input_count == 1) {
        return has_fused_loop(type, alg) && plan->inputs[0].type == type &&
               !plan->inputs[0].is_real && !is_scaled(&program->scalings[0]) && output_scale == 1 &&
               program->output.zero_point == 0;
    }
    const bool commutes = alg == RB_ADD || alg == RB_MUL || alg == RB_MIN || alg == RB_MAX;
    const bool swaps = plan->inputs[0].is_real && commutes;
    const map_operand first = plan->inputs[swaps];
    const map_operand second = plan->inputs[swaps ? 0 : last];
    map_scaling a = program->scalings[swaps];
    map_scaling b = program->scalings[swaps ? 0 : last];
    const bool takes_any_real = second.is_real && element_size(type) > 1;
    const bool has_types =
        first.type == type && !first.is_real &&
        (second.type == type || takes_any_real || (second.is_real && is_byte_integer(type)));
    /* Only bytes bound the second input's size. */
    const bool has_scales =
        is_byte_integer(type)
            ? is_byte_integer(second.type) && fabs(b.zero_point) < 256 &&
                  fold_scales(&alg, &a, &b, output_scale)
            : !is_scaled(&a) && (!is_scaled(&b) || takes_any_real) && output_scale == 1;
    const bool suits_held = !holds || (plan->inputs[1].type == type && !plan->inputs[1].is_real);
    if (!has_types || !suits_held || !has_scales || !has_fused_loop(type, alg)) {
        return false;
    }
    program->steps[last].alg = alg;
    plan->inputs[0] = first;
    plan->inputs[last] = second;
    program->scalings[0] = a;
    program->scalings[last] = b;
    return true;
}
