/* The passes that take a box of sources to a tile of results, and what they cost. */
#include "box/box.h"

#include <math.h>

int64_t lanes_inside(const box_plan *plan, const int64_t sizes[], int axis) {
    int64_t lanes = 1;
    for (int inner = axis + 1; inner < plan->list.count; inner++) {
        lanes *= sizes[inner];
    }
    return lanes;
}

int64_t pass_results(const box_plan *plan, const pass_plan *pass) {
    return lanes_inside(plan, pass->sizes, -1);
}

int64_t largest_box(const box_plan *plan) {
    int64_t lanes = plan->from.size;
    for (int i = 0; i < plan->pass_count; i++) {
        lanes = max64(lanes, pass_results(plan, &plan->passes[i]));
    }
    return lanes * form_size(plan->form);
}

/* `sizes` are the box's, before and after. */
static pass_plan *add_pass(box_plan *plan, int64_t sizes[], int axis, int64_t results) {
    const bool is_first = plan->pass_count == 0;
    pass_plan *pass = &plan->passes[plan->pass_count++];
    *pass = (pass_plan){.axis = axis,
                        .pooled = plan->list.axes[axis].pooled,
                        .number_step = plan->has_numbers ? number_step(&plan->list, axis) : 0};
    for (int i = 0; i < plan->list.count; i++) {
        pass->pitches[i] = is_first ? plan->from.pitches[i] : lanes_inside(plan, sizes, i);
        pass->sizes[i] = i == axis ? results : sizes[i];
    }
    sizes[axis] = results;
    return pass;
}

/* A lone window over few channels would leave most lanes idle. So it is first folded onto as many
 * pixels as fill the vectors, and those onto a quarter as many, until one is left. */
static void add_steps(box_plan *plan, int64_t sizes[], int axis) {
    const int64_t inner = lanes_inside(plan, sizes, axis);
    const int64_t filling = (plan->lanes % inner == 0 ? 1 : 2) * plan->lanes / inner;
    for (int64_t left = sizes[axis]; left > 1; left = sizes[axis]) {
        const int64_t kept = left >= 2 * filling ? filling : divide_up(left, 4);
        pass_plan *pass = add_pass(plan, sizes, axis, kept);
        pass->is_step = true;
        pass->pooled =
            (pool_axis){{divide_up(left, kept), 1, kept, 0, 0}, {0, left, 1}, .outputs = kept};
        pass->number_step *= kept;
    }
}

/* Outer axes move whole vectors, so they go where the box is largest. */
void list_passes(box_plan *plan) {
    const int count = plan->list.count;
    int64_t sizes[MAX_DIGITS] = {0};
    for (int axis = 0; axis < count; axis++) {
        sizes[axis] = plan->cuts[axis].extent;
    }
    plan->pass_count = 0;
    for (int i = 0; i < count; i++) {
        const int axis = plan->is_backward ? count - 1 - i : i;
        const pool_axis *pooled = &plan->list.axes[axis].pooled;
        const bool is_lone = !plan->is_backward && is_lone_run(&plan->list.axes[axis]);
        if (is_lone && sizes[axis] > 4 && lanes_inside(plan, sizes, axis) < plan->lanes) {
            add_steps(plan, sizes, axis);
        } else if (is_pooled(pooled)) {
            add_pass(plan, sizes, axis, plan->cuts[axis].tile);
        }
    }
    if (plan->pass_count == 0 && plan->from.size != plan->to.size) { /* only to close gaps */
        add_pass(plan, sizes, count - 1, sizes[count - 1]);
    }
}

double pass_cycles(const box_plan *plan, const pass_plan *pass) {
    const rb_window *window = &pass->pooled.window;
    const int64_t inner = lanes_inside(plan, pass->sizes, pass->axis);
    const bool is_dense = window->stride == 1;
    const int64_t unit = is_dense ? inner * pass->sizes[pass->axis] : inner;
    const double steps = ceil((double)pass_results(plan, pass) / plan->lanes);
    const double taps =
        (double)(plan->is_backward ? divide_up(window->kernel, window->stride) : window->kernel);
    const double shuffle = plan->owner->loops->shuffles ? 1.2 : plan->lanes;
    if (unit >= plan->lanes) {
        return 30 + steps * (2 + taps) * (double)round_up(unit, plan->lanes) / (double)unit;
    }
    const double spread = plan->is_backward                            ? 1
                          : pass->pooled.outputs == 1 || pass->is_step ? taps
                                                                       : (double)window->stride;
    const double pairs = fmin(spread / 2 + .5, (double)plan->lanes / (double)unit + 1);
    return 30 + steps * (2 + pairs * (2 + taps * shuffle));
}
