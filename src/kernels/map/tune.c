/* The choices for a map that is a kernel's main work: a table, threads, streaming and prefetch. */
#include "common/tuning.h"
#include "map/map.h"

#include <math.h>

enum { SHORTEST_LOOKUP = 1536 }; /* elements that repay making a table */

static bool is_constant_for_long(const map_operand *input) {
    const view_dim *row = &input->where.dims[0];
    return input->is_real && dim_has_stride(row, 0) && row->size >= SHORTEST_LOOKUP;
}

/* From one byte to another, a chain of any length is a table while its other inputs stand still. */
void plan_table(map_plan *plan) {
    map_table table = {.segment = space_size(&plan->order)};
    int varying = 0;
    for (int i = 0; i < plan->program.input_count; i++) {
        if (is_constant_for_long(&plan->inputs[i])) {
            table.segment = common_divisor(table.segment, plan->inputs[i].where.dims[0].size);
        } else {
            table.input = i;
            varying++;
        }
    }
    const map_operand *input = &plan->inputs[table.input];
    const bool is_fixed = plan->program.input_count == 1;
    /* Where narrow lanes shuffle slowly, fused integers outrun a table. */
    const bool is_fast = plan->engine == ENGINE_FUSED && rb_type_is_integer(input->type) &&
                         plan->owner->loops->word > 2;
    if (!takes_reals(plan) || is_fast || plan->gives_terms || varying != 1 || input->is_real ||
        element_size(input->type) != 1 || element_size(plan->output.type) != 1 ||
        (table.segment < SHORTEST_LOOKUP && !is_fixed)) {
        return;
    }
    char *every_byte = kernel_allocate(plan->owner, 256);
    for (int i = 0; every_byte && i < 256; i++) {
        every_byte[i] = (char)i;
    }
    table.looking = (map_native){RB_U8, STEP_LOOK_UP, .inputs = {table.input}};
    table.every_byte = every_byte;
    table.scratch = kernel_reserve_scratch(plan->owner, 256);
    plan->table = table;
    read_patterns_as_stairs(&plan->program.chain);
    uint8_t *fixed = is_fixed && every_byte ? kernel_allocate(plan->owner, 256) : nullptr;
    if (fixed) {
        map_fill_table(plan, &(map_cursor){}, fixed);
        plan->table.fixed = fixed;
    }
}

static double step_cycles(int alg) {
    return is_transcendental(alg) ? .33 : alg == RB_DIV ? .16 : .04;
}

static double program_cycles(const map_plan *plan) {
    static const double loading[TYPE_F64 + 1] = {[RB_F8_E5M2] = .05, [RB_F8_E4M3] = .07};
    static const double storing[TYPE_F64 + 1] = {
        [RB_F16] = .06, [RB_BF16] = .08,    [RB_S32] = .1,     [RB_S8] = .08,
        [RB_U8] = .08,  [RB_F8_E5M2] = .16, [RB_F8_E4M3] = .16};
    double cycles = storing[plan->output.type];
    bool is_folded = false; /* into a comparison */
    for (int i = 0; i < plan->program.step_count; i++) {
        const map_step *step = &plan->program.steps[i];
        if (step->input != NO_INPUT && !plan->inputs[step->input].is_real) {
            cycles += loading[plan->inputs[step->input].type];
        }
        is_folded &= step->input == NO_INPUT;
        cycles += is_folded ? 0 : step_cycles(step->alg);
        is_folded |= is_comparison(step->alg);
    }
    return cycles;
}

double loop_cycles(const map_plan *plan) {
    if (plan->table.segment) { /* narrower vectors take many shuffles to look one up */
        return plan->owner->loops->vector_bytes == WIDEST_VECTOR ? .04 : .2;
    }
    if (plan->engine == ENGINE_NATIVE) {
        return .04 * plan->output.size;
    }
    return fmax(program_cycles(plan), .18) * (plan->engine == ENGINE_EXACT ? 4 : 1);
}

static double feed_cycles(const map_plan *plan) {
    double cycles = plan->output.cycles;
    for (int i = 0; i < plan->program.input_count; i++) {
        cycles += plan->inputs[i].cycles;
    }
    return cycles;
}

double map_cycles(const map_plan *plan) {
    return (loop_cycles(plan) + feed_cycles(plan)) * (double)space_size(&plan->order);
}

/* The time that the kernel takes over the time that streaming its bytes would. */
static double effort_of(const map_plan *plan, double other_cycles) {
    const double elements = (double)space_size(&plan->order);
    const double stream = 1.5 * (double)problem_bytes(plan->owner->problem) / WIDEST_VECTOR;
    return (fmax(LEAST_EFFORT * stream, loop_cycles(plan) * elements) +
            feed_cycles(plan) * elements + other_cycles) /
           stream;
}

/* Their branches keep a team from running far enough ahead to hide a shared cache that has room. */
static bool starves_stairs(const map_plan *plan) {
    const kernel *k = plan->owner;
    const size_t bytes = (size_t)problem_bytes(k->problem);
    if (k->threads == 1 || bytes <= 4 * k->request->caches.l2 * (size_t)k->threads ||
        2. * (double)bytes > shared_cache_bytes(k)) {
        return false;
    }
    for (int i = 0; i < plan->program.input_count; i++) {
        if (plan->inputs[i].feed == FEED_STAIRS && plan->inputs[i].where.count > 1) {
            return true;
        }
    }
    return false;
}

/* The chain reads in bursts, which the hardware does not fetch ahead for once the shared cache
 * begins to miss. Padding counts, since it is read and written like the rest. */
static bool starves_chain(const map_plan *plan) {
    int bytes = plan->output.size;
    for (int i = 0; i < plan->program.input_count; i++) {
        bytes += plan->inputs[i].feed == FEED_DIRECT ? plan->inputs[i].size : 0;
    }
    return plan->engine == ENGINE_CHAIN &&
           2. * bytes * (double)space_size(&plan->order) > shared_cache_bytes(plan->owner);
}

static bool wants_prefetch(const map_plan *plan) {
    const kernel *k = plan->owner;
    const map_operand *second = &plan->inputs[1];
    /* A second stream of 4-byte values keeps the hardware's prefetchers busy enough. */
    const bool has_two_streams = plan->engine == ENGINE_FUSED && plan->program.input_count == 2 &&
                                 second->size == 4 && second->feed == FEED_DIRECT;
    if (has_two_streams || hardware_fetches_ahead(k)) {
        return false;
    }
    /* While plain stores still find room in the shared cache, prefetches only get in their way,
     * unless a team has conversions to do between its loads. */
    const bool is_far = plan->output.size < 4 && k->threads > 1
                            ? crowds_shared_cache(k)
                            : is_beyond_shared_cache(k) && streaming_pays(k, 1);
    return is_far || plan->streams || starves_stairs(plan) || starves_chain(plan);
}

void name_map(const map_plan *plan) {
    static const char *const names[] = {[ENGINE_CHAIN] = "map.chain",
                                        [ENGINE_FUSED] = "map.fused",
                                        [ENGINE_NATIVE] = "map.native",
                                        [ENGINE_EXACT] = "map.exact"};
    kernel_name(plan->owner, plan->table.segment ? "map.table" : names[plan->engine]);
}

void map_tune(map_plan *plan, const rb_tensor *output, double other_cycles) {
    kernel *k = plan->owner;
    choose_threads(k, effort_of(plan, other_cycles));
    const bool is_exact = plan->engine == ENGINE_EXACT;
    const bool can_stream = plan->output.feed == FEED_DIRECT && !is_exact &&
                            plan->output.segment * element_size(output->type) >= 4096;
    plan->streams =
        can_stream && may_stream(k, output) && kernel_choose(k, 2, streaming_pays(k, 1));
    if (plan->streams) {
        kernel_name(k, "stream");
    }
    plan->program.prefetches = !is_exact && choose_prefetch(k, wants_prefetch(plan));
    for (int i = 0; i < plan->program.input_count; i++) {
        map_operand *input = &plan->inputs[i];
        input->route.prefetches =
            input->feed == FEED_STAGED && plan->program.prefetches && is_beyond_shared_cache(k);
    }
}
