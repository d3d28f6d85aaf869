/* A tensor cannot touch a guard page with both of its ends, so each contender runs twice: with
 * every tensor ending at one (and so unaligned), and with every tensor starting at one. */
#include "run/judge.h"

#include <core/names.h>
#include <string.h>

enum { SLACK_BYTE = 0xA5 };

typedef struct {
    data_kind kind;
    bool at_end;
    bool filled;  /* the buffers are in place, and their inputs are as the checker left them */
    size_t slack; /* readable bytes after each tensor */
    void *buffers[RB_ARG_COUNT];
} guarded_pass;

static unsigned char *slack_after(const rb_problem *problem, const guarded_pass *pass, int arg) {
    return (unsigned char *)pass->buffers[arg] + rb_tensor_span(&problem->tensors[arg]);
}

static bool place_and_fill(workbench *bench, guarded_pass *pass, size_t slack) {
    const rb_problem *problem = &bench->entry.problem;
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        if (!owns_buffer(problem, arg)) {
            continue;
        }
        const size_t span = rb_tensor_span(&problem->tensors[arg]);
        const size_t bytes = span + round_up(slack, rb_type_size(problem->tensors[arg].type));
        region *area = &bench->guarded[arg];
        if (!region_reserve(area, bytes, &bench->memory)) {
            retire_all(bench, STATUS_SKIP, "not enough memory for the tensors");
            return false;
        }
        pass->buffers[arg] = pass->at_end ? area->start + area->bytes - bytes : area->start;
    }
    if (problem->inplace) {
        pass->buffers[RB_DST] = pass->buffers[RB_SRC];
    }
    pass->slack = slack;
    pass->filled = true;
    workbench_fill(bench, bench->judges[pass->kind].checker, pass->buffers);
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        if (owns_buffer(problem, arg)) {
            memset(slack_after(problem, pass, arg), SLACK_BYTE, slack);
        }
    }
    return true;
}

/* Goes round again if `bind` asks for more slack than `create` did. */
static bool prepare(workbench *bench, guarded_pass *pass, contender *who) {
    do {
        const size_t slack = who->result.info.read_slack;
        contenders_yield();
        if (pass->filled && (pass->slack == slack || (!pass->at_end && pass->slack > slack))) {
            checker_reset_outputs(bench->judges[pass->kind].checker, pass->buffers);
        } else if (!place_and_fill(bench, pass, slack)) {
            return false;
        }
    } while (contender_bind(who, pass->buffers) && who->result.info.read_slack > pass->slack);
    /* A backend need not name its implementation until it is bound. */
    if (contender_in_play(who) && !impl_is_wanted(&bench->job.how.impls, who->result.info.impl)) {
        contender_retire(who, STATUS_SKIP, "Skip-impl option hit");
    }
    return contender_in_play(who);
}

static void check_slack(const rb_problem *problem, const guarded_pass *pass, contender *who) {
    for (int arg = 0; arg < RB_ARG_COUNT && pass->slack > 0; arg++) {
        if (problem->tensors[arg].access == RB_UNUSED) {
            continue;
        }
        const unsigned char *after = slack_after(problem, pass, arg);
        for (size_t i = 0; i < pass->slack; i++) {
            if (after[i] != SLACK_BYTE) {
                contender_retire(who, STATUS_FAIL, "wrote to byte %zu past the end of %s", i + 1,
                                 arg_name(arg));
                return;
            }
        }
    }
}

static bool takes_part(const workbench *bench, const contender *who, const guarded_pass *pass) {
    unsigned kinds = bench->options.data_kinds;
    if (kinds == 0) {
        const bool both = who->backend == &builtin_backend && !bench->options.timed;
        kinds = both ? CHECK_TYPICAL | CHECK_EDGE : CHECK_TYPICAL;
    }
    if (pass->kind == DATA_TYPICAL) {
        return kinds & CHECK_TYPICAL;
    }
    return pass->at_end ? kinds & CHECK_EDGE : kinds == CHECK_EDGE;
}

static void run_pass(workbench *bench, data_kind kind, bool at_end) {
    guarded_pass pass = {.kind = kind, .at_end = at_end};
    for (int i = 0; i < bench->contender_count; i++) {
        contender *who = &bench->contenders[i];
        if (!contender_in_play(who) || !takes_part(bench, who, &pass) ||
            !judge_checker(bench, kind)) {
            continue;
        }
        if (prepare(bench, &pass, who) &&
            judge_run(bench, who, kind, pass.buffers, kind == DATA_EDGE ? "on edge data: " : "")) {
            check_slack(&bench->entry.problem, &pass, who);
            if (at_end) {
                judge_dump(bench, who, kind, pass.buffers);
            }
        }
        pass.filled = pass.filled && contender_in_play(who);
    }
}

void check_contenders(workbench *bench) {
    run_pass(bench, DATA_TYPICAL, true);
    run_pass(bench, DATA_TYPICAL, false);
    run_pass(bench, DATA_EDGE, true);
    run_pass(bench, DATA_EDGE, false);
}
