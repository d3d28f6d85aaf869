/* Ends a map that is a kernel's main work. Where the output is mostly repeats or block padding, the
 * steps run on a smaller tensor, and a second stage spreads their results over the output. */
#include "map/map.h"

#include <string.h>

enum { SHARED_CYCLES = 2000 }; /* the fewest that are worth a barrier */

rb_tensor shrunk_tensor(const rb_tensor *like, const int64_t dims[]) {
    rb_tensor shrunk = {.type = like->type, .rank = like->rank, .scale = 1};
    memcpy(shrunk.dims, dims, sizeof shrunk.dims);
    int64_t stride = 1;
    for (int b = 0; b < like->block_count; b++) {
        if (dims[like->blocks[b].axis] > 1) {
            shrunk.blocks[shrunk.block_count++] = like->blocks[b];
            stride *= like->blocks[b].size;
        }
    }
    const space order = space_of(like);
    for (int i = order.count - 1; i >= 0; i--) {
        const digit along = order.digits[i];
        if (dims[along.axis] > 1 && along.weight == rb_tensor_tile(like, along.axis)) {
            shrunk.strides[along.axis] = stride;
            stride *= along.size;
        }
    }
    return shrunk;
}

/* Unblocked and dense. Each axis lies where its innermost digit does in `like`. */
static rb_tensor unpadded_tensor(const rb_tensor *like) {
    rb_tensor unpadded = plain_tensor(like);
    const space order = space_of(like);
    int64_t stride = 1;
    for (int i = order.count - 1; i >= 0; i--) {
        const digit along = order.digits[i];
        if (along.weight == 1) {
            unpadded.strides[along.axis] = stride;
            stride *= like->dims[along.axis];
        }
    }
    return unpadded;
}

/* Often enough to repay writing and reading the results once more. */
static bool only_repeats(const map_plan *plan, const rb_tensor *output) {
    return plan->program.input_count == 1 &&
           2 * element_size(output->type) * rb_tensor_elements(&plan->inputs[0].tensor) <=
               rb_tensor_elements(output);
}

/* Whether the steps that the padding would take outlast gathering and spreading. */
static bool skips_padding(const map_plan *plan, const rb_tensor *output) {
    const double padding =
        1 - (double)rb_tensor_elements(output) / (double)space_size(&plan->order);
    if (padding < .4 || !takes_reals(plan) || plan->table.segment) {
        return false;
    }
    double moving = (plan->padding.values ? .06 : .09) * plan->output.size;
    for (int i = 0; i < plan->program.input_count; i++) {
        moving += plan->inputs[i].feed == FEED_DIRECT ? .04 * plan->inputs[i].size : 0;
    }
    return kernel_choose(plan->owner, 2, padding * loop_cycles(plan) > moving);
}

/* `results` has the output's type, and the shape that the steps are to run on. */
static bool end_by_spreading(map_plan *plan, rb_tensor results, rb_arg output) {
    kernel *k = plan->owner;
    const rb_tensor *tensor = &k->problem->tensors[output];
    results.scale = tensor->scale;
    results.zero_point = tensor->zero_point;
    plan->order = space_of(&results);
    plan->results = kernel_allocate(k, rb_tensor_span(&results));
    map_plan *copy = map_end(plan, &results, &plan->results)
                         ? plan_copy(k, &results, &plan->results, tensor, &k->buffers[output])
                         : nullptr;
    if (!copy) {
        return false;
    }
    const double cycles = map_cycles(plan);
    name_map(plan);
    kernel_name(k, "spread");
    map_tune(copy, tensor, cycles);
    map_add_stage(plan, cycles < SHARED_CYCLES ? ON_CALLER : ON_TEAM);
    map_add_stage(copy, ON_TEAM);
    return true;
}

bool map_end_as_kernel(map_plan *plan, rb_arg output) {
    kernel *k = plan->owner;
    const rb_tensor *tensor = &k->problem->tensors[output];
    map_post_ops(plan);
    if (only_repeats(plan, tensor)) {
        return end_by_spreading(plan, shrunk_tensor(tensor, plan->inputs[0].tensor.dims), output);
    }
    const map_plan unfinished = *plan;
    if (!map_end(plan, tensor, &k->buffers[output])) {
        return false;
    }
    if (skips_padding(plan, tensor)) {
        *plan = unfinished;
        return end_by_spreading(plan, unpadded_tensor(tensor), output);
    }
    name_map(plan);
    map_tune(plan, tensor, 0);
    map_add_stage(plan, ON_TEAM);
    return true;
}
