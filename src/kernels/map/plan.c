/* Builds a map's program, step by step. */
#include "common/tuning.h"
#include "map/map.h"

#include <math.h>

bool is_integer_problem(const rb_problem *problem) {
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        const rb_tensor *tensor = &problem->tensors[arg];
        if (tensor->access != RB_UNUSED &&
            (!rb_type_is_integer(tensor->type) || tensor->scale != 1)) {
            return false;
        }
    }
    return problem->post_op_count == 0;
}

map_plan *map_begin(kernel *k, const space *order, bool is_exact) {
    map_plan *plan = kernel_allocate(k, sizeof *plan);
    if (plan) {
        plan->owner = k;
        plan->order = *order;
        plan->is_exact = is_exact;
        plan->keeps_zeros = true;
    }
    return plan;
}

static map_operand *add_input(map_plan *plan, int alg, rb_type type, map_scaling scaling) {
    map_program *program = &plan->program;
    const int input = program->input_count++;
    program->steps[program->step_count++] = (map_step){.alg = alg, .input = input};
    program->scalings[input] = scaling;
    plan->inputs[input].type = type;
    return &plan->inputs[input];
}

static bool takes_zeros_to_zero(int alg) {
    return alg == STEP_LOAD || alg == STEP_PRELU || alg == RB_ADD || alg == RB_SUB ||
           alg == RB_MUL || alg == RB_MIN || alg == RB_MAX || alg == STEP_ONE_IF_POSITIVE ||
           alg == STEP_TIMES_UNLESS_POSITIVE;
}

static void add_tensor(map_plan *plan, int alg, const rb_tensor *tensor, void *const *buffer,
                       map_scaling scaling) {
    map_operand *input = add_input(plan, alg, tensor->type, scaling);
    input->buffer = buffer;
    input->where = view_of(plan->owner, &plan->order, tensor, true);
    feed_input(plan, input);
    plan->keeps_zeros &= takes_zeros_to_zero(alg) && scaling.zero_point == 0 && !input->where.limit;
    for (int axis = 0; axis < tensor->rank; axis++) {
        plan->broadcast_axes |= (unsigned)(tensor->dims[axis] == 1) << axis;
    }
}

void map_input(map_plan *plan, int alg, const rb_tensor *tensor, void *const *buffer) {
    add_tensor(plan, alg, tensor, buffer, (map_scaling){tensor->zero_point, tensor->scale, 0});
}

void map_argument(map_plan *plan, int alg, rb_arg arg) {
    map_input(plan, alg, &plan->owner->problem->tensors[arg], &plan->owner->buffers[arg]);
}

void map_tile_input(map_plan *plan, rb_type type, map_scaling scaling) {
    map_operand *input = add_input(plan, STEP_LOAD, type, scaling);
    input->feed = FEED_TILE;
    input->segment = INT64_MAX;
    plan->keeps_zeros = false;
}

void map_function(map_plan *plan, int alg, float alpha, float beta) {
    plan->program.steps[plan->program.step_count++] = (map_step){alg, NO_INPUT, alpha, beta};
    plan->keeps_zeros &= alg == RB_RELU;
}

void map_post_ops(map_plan *plan) {
    const rb_problem *problem = plan->owner->problem;
    const rb_tensor *dst = &problem->tensors[RB_DST];
    for (int i = 0; i < problem->post_op_count; i++) {
        const rb_post_op op = problem->post_ops[i];
        if (op.alg == RB_SUM) {
            add_tensor(plan, RB_ADD, dst, &plan->owner->buffers[RB_DST],
                       (map_scaling){(double)dst->zero_point + op.beta, op.alpha * dst->scale, 0});
        } else if (rb_alg_is_binary(op.alg)) {
            map_argument(plan, (int)op.alg, (rb_arg)(RB_POST_OPERAND + i));
        } else {
            map_function(plan, (int)op.alg, op.alpha, op.beta);
        }
    }
}

output_format problem_output_format(const rb_problem *problem, const rb_tensor *tensor,
                                    bool ends_in_relu) {
    output_format format = output_format_of(tensor->type, tensor->zero_point);
    if (ends_in_relu) {
        output_clamp(&format, tensor->zero_point, INFINITY);
    }
    if (problem->has_clamp) {
        output_clamp(&format, problem->clamp_low, problem->clamp_high);
    }
    return format;
}

/* A last plain relu is a clamp at the zero point, which costs less. */
static void set_format(map_plan *plan, const rb_tensor *tensor) {
    const rb_problem *problem = plan->owner->problem;
    map_program *program = &plan->program;
    const map_step *last = &program->steps[program->step_count - 1];
    const bool ends_in_relu = last->alg == RB_RELU && last->alpha == 0;
    program->step_count -= ends_in_relu;
    program->output = problem_output_format(problem, tensor, ends_in_relu);
}

static bool needs_padding_mask(const map_plan *plan, const rb_tensor *tensor) {
    const output_format *format = &plan->program.output;
    bool is_safe =
        plan->keeps_zeros && format->zero_point == 0 && format->low <= 0 && format->high >= 0;
    for (int axis = 0; axis < tensor->rank; axis++) {
        is_safe &= !(plan->broadcast_axes >> axis & 1) ||
                   rb_tensor_padded_dim(tensor, axis) == tensor->dims[axis];
    }
    return !is_safe && has_padding(tensor);
}

/* Holds a small constant tensor that is 1 on the output's elements and 0 on its padding. */
static void add_padding_mask(map_plan *plan, const rb_tensor *tensor) {
    rb_tensor mask = {.type = RB_U8, .rank = tensor->rank, .scale = 1};
    for (int axis = 0; axis < tensor->rank; axis++) {
        const int64_t padded = rb_tensor_padded_dim(tensor, axis);
        mask.dims[axis] = padded == tensor->dims[axis] ? 1 : padded;
    }
    mask = plain_tensor(&mask);
    const int64_t elements = rb_tensor_elements(&mask);
    uint8_t *values = kernel_allocate(plan->owner, (size_t)elements);
    for (int64_t i = 0; values && i < elements; i++) {
        values[i] = 1;
        for (int axis = 0; axis < mask.rank; axis++) {
            values[i] &= i / mask.strides[axis] % mask.dims[axis] < tensor->dims[axis];
        }
    }
    plan->padding_mask = values;
    map_input(plan, STEP_HOLD, &mask, &plan->padding_mask);
    plan->program.masks_padding = true;
}

static void add_output_scale(map_plan *plan, float scale) {
    if (scale == 1) {
        return;
    }
    if (isnormal(1 / scale)) {
        map_function(plan, RB_LINEAR, 1 / scale, 0);
    } else {
        map_function(plan, STEP_DIVIDE, scale, 0);
    }
}

bool map_end(map_plan *plan, const rb_tensor *tensor, void *const *buffer) {
    const isa_loops *loops = plan->owner->loops;
    plan->output = (map_operand){.type = tensor->type, .buffer = buffer, .segment = INT64_MAX};
    if (buffer) {
        plan->output.where = view_of(plan->owner, &plan->order, tensor, false);
        feed_output(plan);
    }
    set_format(plan, tensor);
    const bool is_masked = needs_padding_mask(plan, tensor);
    if (!plan->is_exact && !is_masked && fuse_program(plan, tensor->scale)) {
        plan->loop = loops->map_fused;
    } else {
        add_output_scale(plan, tensor->scale);
        if (is_masked) {
            add_padding_mask(plan, tensor);
        }
        plan->loop = plan->is_exact ? loops->map_exact : loops->map_chain;
    }
    return plan->owner->status == RB_OK;
}

static const char *loop_name(const map_plan *plan) {
    if (plan->loop == plan->owner->loops->map_fused) {
        return "map.fused";
    }
    return plan->is_exact ? "map.exact" : "map.chain";
}

/* Narrow types are widened to f32, so a byte of them is more work. */
static double effort_of(const map_plan *plan) {
    const double widening =
        element_size(plan->output.type) == 4 ? 1 : 2.8 / element_size(plan->output.type);
    const bool is_fused = plan->loop == plan->owner->loops->map_fused;
    double effort =
        widening * (is_fused ? 1 : (plan->is_exact ? 2. : .7) * (plan->program.step_count + 1));
    for (int i = 0; i < plan->program.input_count; i++) {
        effort += plan->inputs[i].feed == FEED_STAGED   ? 3
                  : plan->inputs[i].feed == FEED_STAIRS ? .3
                                                        : 0;
    }
    return fmax(effort, 1);
}

/* Their branches keep the CPU from running far enough ahead to hide the last-level cache. */
static bool has_stairs(const map_plan *plan) {
    for (int i = 0; i < plan->program.input_count; i++) {
        if (plan->inputs[i].feed == FEED_STAIRS) {
            return true;
        }
    }
    return false;
}

bool map_end_as_kernel(map_plan *plan, rb_arg output) {
    kernel *k = plan->owner;
    const rb_tensor *tensor = &k->problem->tensors[output];
    map_post_ops(plan);
    if (!map_end(plan, tensor, &k->buffers[output])) {
        return false;
    }
    kernel_name(k, loop_name(plan));
    choose_threads(k, effort_of(plan));
    const bool can_stream = plan->output.feed == FEED_DIRECT && !plan->is_exact &&
                            plan->output.segment >= 2 * MAP_ALIGNED_RUN;
    plan->streams =
        can_stream && may_stream(k, tensor) && kernel_choose(k, 2, streaming_pays(k, tensor, 1));
    if (plan->streams) {
        kernel_name(k, "stream");
    }
    /* While plain stores still find room in the shared cache, prefetches only get in their way. */
    const bool is_far =
        has_stairs(plan) && !is_beyond_shared_cache(k)
            ? problem_bytes(k->problem) > 4 * (int64_t)k->request->caches.l2 * k->threads
            : is_beyond_shared_cache(k) && streaming_pays(k, tensor, 1);
    plan->program.prefetches = !plan->is_exact && choose_prefetch(k, is_far);
    map_add_stage(plan, ON_TEAM);
    return true;
}
