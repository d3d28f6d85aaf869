/* The passes that take a box of sources to a tile of results, and their shapes. */
#include "box/shape.h"

/* Of one step in folding a lone window. */
enum { MOST_STEP_TAPS = 64 };

int64_t lanes_inside(const box_plan *plan, const int64_t sizes[], int axis) {
    int64_t lanes = 1;
    for (int inner = axis + 1; inner < plan->list.count; inner++) {
        lanes *= sizes[inner];
    }
    return lanes;
}

int contiguous_axis(const box_plan *plan, const int64_t sizes[], const int64_t strides[],
                    int64_t *length) {
    int axis = plan->list.count;
    for (*length = 1; axis > 0 && (sizes[axis - 1] == 1 || strides[axis - 1] == *length);) {
        *length *= sizes[--axis];
    }
    return axis;
}

void size_results(const box_plan *plan, const pass_plan *pass, int64_t sizes[]) {
    for (int axis = 0; axis < plan->list.count; axis++) {
        if (pass->axes >> axis & 1) {
            sizes[axis] = pass->kept ? pass->kept : plan->cuts[axis].tile;
        }
    }
}

static void add_pass(box_plan *plan, int64_t sizes[], pass_plan pass) {
    plan->passes[plan->pass_count++] = pass;
    size_results(plan, &pass, sizes);
}

/* A lone window over few channels would leave most lanes idle. So it is first folded onto as many
 * pixels as fill some vectors, and those onto a quarter as many, until one is left. */
static void add_steps(box_plan *plan, int64_t sizes[], int axis) {
    const int64_t inner = lanes_inside(plan, sizes, axis);
    const int64_t filling =
        inner >= plan->lanes ? 1 : (plan->lanes % inner == 0 ? 1 : 2) * plan->lanes / inner;
    for (int64_t left = sizes[axis]; left > 1; left = sizes[axis]) {
        const int64_t kept = left >= 2 * filling
                                 ? round_up(divide_up(left, MOST_STEP_TAPS), filling)
                                 : divide_up(left, 4);
        add_pass(plan, sizes, (pass_plan){1U << axis, kept, .taps = divide_up(left, kept)});
    }
}

static int64_t most_taps(const box_plan *plan, int axis) {
    const pool_axis *pooled = &plan->list.axes[axis].pooled;
    const rb_window *window = &pooled->window;
    const int64_t apart = window->stride / common_divisor(window->stride, window->dilation);
    return plan->is_backward ? min64(divide_up(window->kernel, apart), pooled->outputs)
                             : window->kernel;
}

void list_passes(box_plan *plan) {
    const int count = plan->list.count;
    int64_t sizes[MAX_DIGITS] = {};
    for (int axis = 0; axis < count; axis++) {
        sizes[axis] = plan->cuts[axis].extent;
    }
    plan->pass_count = 0;
    if (plan->way.converts_first || weighs_sources(plan)) {
        add_pass(plan, sizes, (pass_plan){.taps = 1, .weighs = weighs_sources(plan)});
    }
    const int converting = plan->pass_count;
    pass_plan pass = {.taps = 1};
    for (unsigned i = 0, joins = plan->way.joins; i < (unsigned)count; i++) {
        const int axis = plan->way.inner_first ? count - 1 - (int)i : (int)i;
        if (!is_pooled(&plan->list.axes[axis].pooled)) {
            continue;
        }
        const bool is_lone =
            !pass.axes && !(joins & 1) && !plan->is_backward && is_lone_run(&plan->list.axes[axis]);
        if (is_lone && sizes[axis] > 4) {
            add_steps(plan, sizes, axis);
        } else {
            pass = (pass_plan){pass.axes | 1U << axis, .taps = pass.taps * most_taps(plan, axis)};
        }
        if (pass.axes && !(joins & 1)) {
            add_pass(plan, sizes, pass);
            pass = (pass_plan){.taps = 1};
        }
        joins >>= 1;
    }
    if (plan->pass_count == converting) {
        add_pass(plan, sizes, pass);
    }
}

static void lay_out(const box_plan *plan, box_layout *layout, const box_side *side) {
    for (int axis = 0; axis < plan->list.count; axis++) {
        layout->pitches[axis] = side && !side->is_mapped ? side->strides[axis]
                                                         : lanes_inside(plan, layout->sizes, axis);
    }
}

static void shape_axis(pass_shape *shape, int axis, int64_t tile) {
    const box_plan *plan = shape->plan;
    const range sources = tile_sources(plan, axis, tile);
    const range results = tile_results(&plan->cuts[axis], tile);
    const int64_t kept = shape->pass->kept;
    rb_window *window = &shape->windows[axis];
    shape->first_windows[axis] = plan->is_backward ? sources.first : results.first;
    shape->number_steps[axis] = holds_numbers(plan->form) ? number_step(&plan->list, axis) : 0;
    if (!pools_axis(shape, axis)) {
        *window = (rb_window){1, 1, 1, 0, 0};
        shape->to.sizes[axis] = shape->from.sizes[axis];
    } else if (kept) {
        *window = (rb_window){shape->pass->taps, 1, kept, 0, 0};
        shape->number_steps[axis] *= kept;
        shape->to.sizes[axis] = kept;
    } else {
        *window = plan->list.axes[axis].pooled.window;
        window->pad_begin += plan->is_backward ? results.first - sources.first * window->stride
                                               : sources.first - results.first * window->stride;
        shape->to.sizes[axis] = results.count;
    }
}

/* What lies in the tensor for every one of these tiles. Returns what shape_passes does. */
static int64_t find_room(pass_shape *first, const range tiles[]) {
    const box_plan *plan = first->plan;
    int64_t own = 1;
    range room = {0, plan->from.span};
    for (int axis = 0; axis < plan->list.count; axis++) {
        const int64_t stride = plan->from.strides[axis];
        const int64_t earliest = tile_sources(plan, axis, tiles[axis].first).first;
        const int64_t latest =
            tile_sources(plan, axis, tiles[axis].first + tiles[axis].count - 1).first;
        room.first -= earliest * stride;
        room.count -= (latest - earliest) * stride;
        own += (first->from.sizes[axis] - 1) * stride;
    }
    if (plan->from.is_mapped || lanes_inside(plan, first->from.sizes, -1) == 0) {
        first->room.first = 0;
        return 0;
    }
    first->room = room.count < plan->lanes ? (range){0, plan->lanes} : room;
    return room.count < plan->lanes ? own : 0;
}

/* Whether sources that lie later have later taps. Each axis that the pass pools must count for more
 * in a tap's number than those within it, and than any that an earlier pass has pooled. */
static bool keeps_tap_order(const box_plan *plan, const pass_plan *pass) {
    int least = RB_MAX_RANK; /* of the logical axes so far */
    for (const pass_plan *earlier = plan->passes; earlier <= pass; earlier++) {
        for (int axis = plan->list.count - 1; axis >= 0; axis--) {
            const int logical = plan->list.axes[axis].pooled.along.axis;
            if (!(earlier->axes >> axis & 1)) {
                continue;
            }
            if (earlier == pass && logical >= least) {
                return false;
            }
            least = (int)min64(least, logical);
        }
    }
    return true;
}

int64_t shape_passes(const box_plan *plan, const range tiles[], pass_shape shapes[]) {
    for (int i = 0; i < plan->pass_count; i++) {
        pass_shape *shape = &shapes[i];
        *shape = (pass_shape){plan, &plan->passes[i], i == 0 ? plan->from.type : TYPE_LANES,
                              holds_winners(plan->form) && keeps_tap_order(plan, &plan->passes[i]),
                              .room = {-plan->lanes, INT32_MAX}};
        for (int axis = 0; axis < plan->list.count; axis++) {
            shape->from.sizes[axis] = i == 0 ? tile_sources(plan, axis, tiles[axis].first).count
                                             : shapes[i - 1].to.sizes[axis];
            shape_axis(shape, axis, tiles[axis].first);
        }
        cost_moves(shape);
        lay_out(plan, &shape->from, i == 0 ? &plan->from : nullptr);
        lay_out(plan, &shape->to, i == plan->pass_count - 1 ? &plan->to : nullptr);
    }
    return find_room(shapes, tiles);
}

box_place place_of(const pass_shape *shape, int64_t position) {
    box_place place = {};
    for (int axis = shape->plan->list.count - 1; position > 0; axis--) {
        place.at[axis] = position % shape->to.sizes[axis];
        position /= shape->to.sizes[axis];
    }
    return place;
}

void advance_place(const pass_shape *shape, box_place *place) {
    for (int axis = shape->plan->list.count - 1;
         axis >= 0 && ++place->at[axis] == shape->to.sizes[axis]; axis--) {
        place->at[axis] = 0;
    }
}
