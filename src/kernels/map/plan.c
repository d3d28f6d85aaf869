/* Builds a map's program, step by step. */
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
        plan->engine = is_exact ? ENGINE_EXACT : ENGINE_CHAIN;
    }
    return plan;
}

map_operand operand_of(const rb_tensor *tensor, void *const *buffer) {
    return (map_operand){tensor->type, element_size(tensor->type), .tensor = *tensor,
                         .buffer = buffer};
}

static map_operand tile_operand(map_plan *plan, rb_type type) {
    plan->tile_element_size = element_size(type);
    return (map_operand){type, element_size(type), .feed = FEED_TILE};
}

static map_operand *add_input(map_plan *plan, int alg, map_scaling scaling) {
    map_program *program = &plan->program;
    const int input = program->input_count++;
    program->steps[program->step_count++] = (map_step){.alg = alg, .input = input};
    program->scalings[input] = scaling;
    return &plan->inputs[input];
}

static void add_tensor(map_plan *plan, int alg, const rb_tensor *tensor, void *const *buffer,
                       map_scaling scaling) {
    *add_input(plan, alg, scaling) = operand_of(tensor, buffer);
}

void map_input(map_plan *plan, int alg, const rb_tensor *tensor, void *const *buffer) {
    add_tensor(plan, alg, tensor, buffer, (map_scaling){tensor->zero_point, tensor->scale, 0});
}

void map_argument(map_plan *plan, int alg, rb_arg arg) {
    map_input(plan, alg, &plan->owner->problem->tensors[arg], &plan->owner->buffers[arg]);
}

void map_tile_input(map_plan *plan, rb_type type, map_scaling scaling) {
    *add_input(plan, STEP_LOAD, scaling) = tile_operand(plan, type);
}

void map_function(map_plan *plan, int alg, float alpha, float beta) {
    plan->program.steps[plan->program.step_count++] = (map_step){alg, NO_INPUT, alpha, beta};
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
    bool ends_in_relu = false;
    for (const map_step *last = &program->steps[program->step_count - 1];
         last->alg == RB_RELU && last->alpha == 0; last--) {
        ends_in_relu = true;
        program->step_count--;
    }
    program->output = problem_output_format(problem, tensor, ends_in_relu);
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

static void feed_inputs(map_plan *plan, map_engine engine) {
    plan->engine = engine;
    for (int i = 0; i < plan->program.input_count; i++) {
        feed_input(plan, &plan->inputs[i], &plan->program.scalings[i]);
    }
}

static void choose_engine(map_plan *plan, const rb_tensor *output) {
    const bool needs_reals = plan->gives_terms && plan->engine == ENGINE_CHAIN;
    if (!needs_reals && make_native(plan, output)) {
        feed_inputs(plan, ENGINE_NATIVE);
        plan->copies = plan->native.alg == STEP_LOAD && !plan->native.clamps;
    } else {
        feed_inputs(plan, plan->engine == ENGINE_EXACT ? ENGINE_EXACT : ENGINE_FUSED);
    }
    if (plan->engine == ENGINE_FUSED && !fuse_program(plan, output->scale)) {
        feed_inputs(plan, ENGINE_CHAIN);
        add_output_scale(plan, output->scale);
        compile_chain(plan->owner->loops, &plan->program, plan->inputs);
    }
    for (int i = 0; i < plan->program.input_count; i++) {
        reserve_tiles(plan, &plan->inputs[i]);
    }
    const isa_loops *loops = plan->owner->loops;
    plan->loop = plan->engine == ENGINE_CHAIN   ? loops->map_chain
                 : plan->engine == ENGINE_FUSED ? loops->map_fused
                 : plan->engine == ENGINE_EXACT ? loops->map_exact
                                                : loops->map_native;
    plan->gives_terms = needs_reals;
}

/* With the output's format already set. */
static bool finish(map_plan *plan, const rb_tensor *tensor, void *const *buffer) {
    plan->output = buffer ? operand_of(tensor, buffer) : tile_operand(plan, tensor->type);
    view_operand(plan, &plan->output, tensor);
    for (int i = 0; i < plan->program.input_count; i++) {
        view_operand(plan, &plan->inputs[i], tensor);
    }
    feed_output(plan);
    plan_padding(plan, tensor);
    choose_engine(plan, tensor);
    plan_table(plan);
    plan_walk(plan);
    return plan->owner->status == RB_OK;
}

bool map_end(map_plan *plan, const rb_tensor *tensor, void *const *buffer) {
    set_format(plan, tensor);
    return finish(plan, tensor, buffer);
}

map_plan *plan_copy(kernel *k, const rb_tensor *from, void *const *from_buffer, const rb_tensor *to,
                    void *const *to_buffer) {
    rb_tensor stored = *to;
    stored.scale = 1;
    stored.zero_point = 0;
    const space order = space_of(to);
    map_plan *plan = map_begin(k, &order, false);
    if (!plan) {
        return nullptr;
    }
    add_tensor(plan, STEP_LOAD, from, from_buffer, (map_scaling){0, 1, 0});
    plan->program.output = output_format_of(to->type, 0);
    return finish(plan, &stored, to_buffer) ? plan : nullptr;
}

bool map_copy(kernel *k, const rb_tensor *from, void *const *from_buffer, const rb_tensor *to,
              void *const *to_buffer, stage_kind kind) {
    const map_plan *plan = plan_copy(k, from, from_buffer, to, to_buffer);
    if (plan) {
        map_add_stage(plan, kind);
    }
    return plan != nullptr;
}
