/* Chooses which of a pass's results share a vector, by drafting a few vectors of each choice. */
#include "box/shape.h"

#include <math.h>

enum { SAMPLES = 6 };

/* Roughly how many of the tile's vectors have the same pattern as one that masks or shuffles. */
static int64_t count_repeats(const pass_shape *shape, packing cut) {
    const box_plan *plan = shape->plan;
    int64_t repeats = 1;
    for (int axis = 0; axis < cut.axis; axis++) {
        const int64_t size = shape->to.sizes[axis];
        const int64_t phases = plan->is_backward ? shape->windows[axis].stride : 1;
        repeats *= pools_axis(shape, axis) ? max64((size - 1) / phases, 1) : size;
    }
    const int64_t period = lanes_inside(plan, shape->to.sizes, cut.axis) *
                           (plan->is_backward ? shape->windows[cut.axis].stride : 1);
    const int64_t phases = period / common_divisor(period, cut.width);
    return repeats * max64((cut.length / cut.width - 2) / phases, 1);
}

/* It stops counting at `most`. */
static double packing_cycles(drafter *desk, const pass_shape *shape, packing cut, double most) {
    const int64_t stretches = lanes_inside(shape->plan, shape->to.sizes, -1) / cut.length;
    const int64_t per_stretch = divide_up(cut.length, cut.width);
    const int64_t steps = stretches * per_stretch;
    const int64_t repeats = count_repeats(shape, cut);
    const int64_t samples = min64(steps, SAMPLES);
    double cycles = 0;
    for (int64_t i = 0; i < samples && cycles * (double)steps < most * (double)samples; i++) {
        /* The golden ratio keeps the samples out of step with any rows. */
        const int64_t stretch = (int64_t)(fmod((double)i * .618 + .4, 1) * (double)stretches);
        const int64_t step = (2 * i + 1) * per_stretch / (2 * samples);
        const int64_t position =
            stretch * cut.length + min64(step * cut.width, cut.length - cut.width);
        const pattern_draft *draft =
            draft_pattern(desk, shape, place_of(shape, position), cut.width);
        const double alike = (double)(draft->vector_count > 0 ? repeats : steps);
        /* A batch is made whole even if it is not, and a pattern has to be fetched. */
        cycles += ((draft->cycles + result_cycles(shape, cut.width)) * ceil(alike / BATCH) * BATCH +
                   (double)draft->vector_count) /
                  alike;
    }
    return cycles * (double)steps / (double)samples;
}

/* Whole steps of the axis, few enough that their sources fit a pair of vectors, or that they have
 * the same phases as the next ones. */
static int64_t fitting_steps(const pass_shape *shape, int axis, int64_t steps) {
    const rb_window *window = &shape->windows[axis];
    if (shape->plan->is_backward) {
        return steps - steps % window->stride;
    }
    const int64_t sources = 2 * shape->plan->lanes / max64(shape->from.pitches[axis], 1);
    return min64(divide_down(sources - window_reach(window), window->stride) + 1, steps);
}

packing choose_packing(drafter *desk, const pass_shape *shape, double most) {
    const box_plan *plan = shape->plan;
    const int lanes = plan->lanes;
    int64_t longest = 0;
    const int outermost = (int)min64(
        contiguous_axis(plan, shape->to.sizes, shape->to.pitches, &longest), plan->list.count - 1);
    packing best = {.cycles = lanes_inside(plan, shape->to.sizes, -1) > 0 ? INFINITY : 0};
    for (int axis = plan->list.count - 1; axis >= outermost && best.cycles > 0; axis--) {
        const int64_t inner = lanes_inside(plan, shape->to.sizes, axis);
        const int64_t length = inner * shape->to.sizes[axis];
        const int64_t steps = min64(lanes, length) / inner;
        const int64_t widths[] = {min64(lanes, length), steps * inner,
                                  fitting_steps(shape, axis, steps) * inner};
        const bool is_slight = (length == inner || 8 * length < lanes) && axis > outermost;
        for (int i = 0; i < 3 && !is_slight; i++) {
            packing cut = {axis, (int)widths[i], length, INFINITY};
            if (cut.width > 0 && (i == 0 || widths[i] != widths[i - 1])) {
                cut.cycles = packing_cycles(desk, shape, cut, fmin(best.cycles, most));
            }
            best = cut.cycles < fmin(best.cycles, most) ? cut : best;
        }
        if (!is_slight && (length % lanes == 0 || length > 12 * lanes)) {
            break; /* a longer stretch would not waste fewer lanes */
        }
    }
    return best;
}
