/* What the parts of a pass take, in cycles for each vector of results. */
#include "box/shape.h"
#include "common/tuning.h"

#include <math.h>

/* Vector instructions that go in a cycle. */
static constexpr double pace = 3;
/* Those that settle a tie between winners, unless their order does. */
static constexpr double tie_steps = 3.5;

static double conversion_steps(lane_form form, rb_type type) {
    if (type == TYPE_LANES) {
        return 0;
    }
    const bool widens = element_size(type) < form_size(form);
    if (holds_keys(form)) {
        return widens + (rb_type_is_integer(type) ? 0 : holds_winners(form) ? 4.5 : 2.5);
    }
    static const double steps[TYPE_LANES + 1] = {
        [RB_F16] = 2.2, [RB_BF16] = 1.5,    [RB_S32] = 2.5,  [RB_S8] = 3.5,
        [RB_U8] = 3.5,  [RB_F8_E5M2] = 5.5, [RB_F8_E4M3] = 9};
    return (form == SUMS_16 ? 1.5 : steps[type]) + (form == ROUTES);
}

static double shuffle_steps(const pass_shape *shape) {
    const box_plan *plan = shape->plan;
    const isa_loops *loops = plan->owner->loops;
    const int size = form_size(plan->form);
    const double one = !loops->shuffles     ? 3. * plan->lanes
                       : loops->two_pieces  ? 1
                       : size < loops->word ? byte_shuffle_steps(loops)
                                            : 1.5;
    const bool has_two =
        plan->form == ROUTES || (holds_numbers(plan->form) && shape->type == TYPE_LANES);
    return has_two ? 2 * one : one;
}

static double cost_move(const pass_shape *shape, move_kind kind, bool is_aligned) {
    const lane_form form = shape->plan->form;
    const bool is_box = shape->type == TYPE_LANES;
    const int arrays = holds_numbers(form) && is_box ? 2 : 1;
    const bool is_narrow = !is_box && element_size(shape->type) < form_size(form);
    const double load = arrays * (is_aligned ? .75 : is_narrow ? .8 : 1.25);
    const double converting = conversion_steps(form, shape->type);
    const double taking = holds_winners(form) ? 7 + is_box : form == ROUTES ? 4.5 : 1.5;
    const double masking = form == ROUTES ? .5 : arrays + .5;
    switch (kind) {
    case MOVE_STRAIGHT:
        return fmax(load, (converting + taking - (shape->is_ordered ? tie_steps : 0)) / pace);
    case MOVE_MASKED:
        return fmax(load + .15, (converting + taking + masking) / pace);
    case MOVE_LOAD:
        return fmax(load, converting / pace) + (has_two_pieces(shape) ? .7 * arrays : 0);
    default:
        return (shuffle_steps(shape) + taking + masking) / pace;
    }
}

void cost_moves(pass_shape *shape) {
    for (move_kind kind = 0; kind < MOVE_KINDS; kind++) {
        shape->move_costs[kind][0] = cost_move(shape, kind, false);
        shape->move_costs[kind][1] = cost_move(shape, kind, true);
    }
}

double result_cycles(const pass_shape *shape, int width) {
    const box_plan *plan = shape->plan;
    const int arrays = holds_numbers(plan->form) ? 2 : 1;
    const bool is_part = width < plan->lanes && !plan->owner->loops->masked_tails;
    const double storing = 3 + arrays * (is_part ? 4 : .8);
    if (shape->pass != &plan->passes[plan->pass_count - 1]) {
        return storing + shape->pass->weighs;
    }
    const rb_type type = plan->to.type;
    static const double steps[TYPE_F64 + 1] = {
        [RB_F32] = 1, [RB_F16] = 3,      [RB_BF16] = 7,     [RB_S32] = 8,  [RB_S8] = 11,
        [RB_U8] = 11, [RB_F8_E5M2] = 11, [RB_F8_E4M3] = 12, [TYPE_F64] = 3};
    const double finishing = plan->recasts ? 6 + 32. / form_size(plan->form)
                             : holds_keys(plan->form)
                                 ? 2.5 * !rb_type_is_integer(type) + 4 * (arrays - 1)
                             : splits_words(plan->form, type) ? 14
                             : plan->form == SUMS_16          ? 2 * (steps[type] + 6)
                                                              : steps[type];
    return storing + finishing / pace;
}
