#include "run/workbench.h"

#include "check/digest.h"

#include <core/cost.h>
#include <math.h>
#include <string.h>

bool workbench_open(workbench *bench, greeting *hello) {
    const run_options *options = &bench->options;
    bench->memory =
        (memory_policy){&bench->machine, !options->small_pages, options->numa, PRIVATE_MEMORY};
    for (int i = 0; i < options->backend_count; i++) {
        bench->backends[i] = backend_load(options->backends[i], i, hello);
        if (!bench->backends[i]) {
            return false;
        }
    }
    return true;
}

bool workbench_form_team(workbench *bench, error *out) {
    return bench->team.threads == bench->job.threads ||
           (placement_choose(&bench->machine, &bench->options.pin, bench->job.threads, &bench->team,
                             out) &&
            team_start(&bench->machine, &bench->team, out));
}

/* 0 unless there is a larger team, and enough work to pay for starting it. */
static int wider_team_size(const workbench *bench) {
    const int largest = bench->options.thread_counts[bench->options.thread_count_count - 1];
    const int64_t worth_it = 1 << 20;
    return largest > bench->team.threads && problem_cost(&bench->entry.problem).bytes > worth_it
               ? largest
               : 0;
}

void workbench_widen_team(workbench *bench) {
    const int threads = wider_team_size(bench);
    error ignored; /* the work is done all the same, and that team's own job will tell */
    contenders_yield();
    if (threads > 0 &&
        placement_choose(&bench->machine, &bench->options.pin, threads, &bench->widest, &ignored)) {
        team_start(&bench->machine, &bench->widest, &ignored);
    }
}

void workbench_restore_team(workbench *bench) {
    if (wider_team_size(bench) > 0) {
        team_start(&bench->machine, &bench->team, &bench->report.failure);
    }
}

/* 0 for any other argument. */
static size_t input_bytes(const rb_problem *problem, int arg) {
    const rb_tensor *tensor = &problem->tensors[arg];
    const bool only_read = (tensor->access == RB_READ || tensor->access == RB_READ_AT_BIND) &&
                           !(arg == RB_SRC && problem->inplace);
    return only_read ? rb_tensor_span(tensor) : 0;
}

uint64_t digest_inputs(const rb_problem *problem, void *const buffers[]) {
    uint64_t digest = 0;
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        if (input_bytes(problem, arg) > 0) {
            digest = digest_bytes(buffers[arg], input_bytes(problem, arg), digest);
        }
    }
    return digest;
}

static bool copy_inputs(const workbench *bench, const judge *source, void *const buffers[]) {
    const rb_problem *problem = &bench->entry.problem;
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        const void *from = source->last_filled[arg];
        const size_t bytes = input_bytes(problem, arg);
        if (bytes == 0) {
            continue;
        }
        if (!region_holds(&bench->guarded[arg], from, bytes) &&
            !region_holds(&bench->timed, from, bytes)) {
            return false;
        }
        memmove(buffers[arg], from, bytes);
    }
    return digest_inputs(problem, buffers) == source->input_digest;
}

void workbench_fill(workbench *bench, checker *filler, void *const buffers[]) {
    judge *owner = bench->judges;
    while (owner < bench->judges + DATA_KINDS && owner->checker != filler) {
        owner++;
    }
    contenders_yield();
    if (owner == bench->judges + DATA_KINDS) {
        checker_fill(filler, buffers);
        return;
    }
    if (owner->input_digest && copy_inputs(bench, owner, buffers)) {
        checker_reset_outputs(filler, buffers);
    } else {
        workbench_widen_team(bench);
        checker_fill(filler, buffers);
        owner->input_digest = digest_inputs(&bench->entry.problem, buffers);
        workbench_restore_team(bench);
    }
    memcpy(owner->last_filled, buffers, sizeof owner->last_filled);
}

contender *workbench_add_contender(workbench *bench, contender_key key) {
    contender *added = &bench->contenders[bench->contender_count++];
    *added = (contender){.backend = bench->backends[key.backend],
                         .request = {.problem = &bench->entry.problem,
                                     .threads = bench->team.threads,
                                     .isa = bench->options.isas[key.isa],
                                     .variant = key.variant,
                                     .caches = bench->team.caches,
                                     .cold = bench->job.cold,
                                     .pin_thread = team_pin_thread},
                         .result = {.key = key, .max_error = NAN}};
    return added;
}
