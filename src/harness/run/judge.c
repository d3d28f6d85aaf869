#include "run/judge.h"

#include "check/digest.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

void retire_all(workbench *bench, row_status status, const char *note) {
    for (int i = 0; i < bench->contender_count; i++) {
        if (contender_in_play(&bench->contenders[i])) {
            contender_retire(&bench->contenders[i], status, "%s", note);
        }
    }
}

checker *judge_checker(workbench *bench, data_kind kind) {
    judge *self = &bench->judges[kind];
    if (!self->checker) {
        workbench_widen_team(bench);
        self->checker = checker_create(&bench->entry, kind, bench->options.seed);
        workbench_restore_team(bench);
    }
    if (!self->checker) {
        retire_all(bench, STATUS_SKIP, "not enough memory for the reference");
    }
    return self->checker;
}

void judges_release(workbench *bench) {
    for (int kind = 0; kind < DATA_KINDS; kind++) {
        if (bench->judges[kind].checker) {
            checker_free(bench->judges[kind].checker);
        }
        bench->judges[kind].checker = nullptr;
        bench->judges[kind].input_digest = 0;
        bench->judges[kind].count = 0;
    }
}

static void find_verdict(workbench *bench, judge *self, void *const buffers[], uint32_t relaxations,
                         verdict *found) {
    const rb_problem *problem = &bench->entry.problem;
    uint64_t digest = 0;
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        if (owns_buffer(problem, arg)) {
            digest = digest_bytes(buffers[arg], rb_tensor_span(&problem->tensors[arg]), digest);
        }
    }
    /* A pass holds under any relaxations; a relaxed verdict only under the same ones. */
    const uint64_t relaxed_digest = digest_bytes(&relaxations, sizeof relaxations, digest);
    for (int i = 0; i < self->count && i < REMEMBERED_VERDICTS; i++) {
        if (self->digests[i] == digest || self->digests[i] == relaxed_digest) {
            *found = self->verdicts[i];
            return;
        }
    }
    workbench_widen_team(bench);
    checker_verify(self->checker, buffers, relaxations, found);
    workbench_restore_team(bench);
    if (found->kind != VERDICT_FAIL) {
        const int slot = self->count++ % REMEMBERED_VERDICTS;
        self->digests[slot] = found->kind == VERDICT_PASS ? digest : relaxed_digest;
        self->verdicts[slot] = *found;
    }
}

static void enter_verdict(contender *who, const verdict *found, const char *occasion) {
    outcome *result = &who->result;
    const bool first = result->checked_elements == 0;
    result->max_error = first ? found->max_error : fmax(result->max_error, found->max_error);
    result->wrong_elements = found->wrong_elements;
    result->checked_elements = found->checked_elements;
    if (found->kind == VERDICT_FAIL) {
        contender_retire(who, STATUS_FAIL, "%s%s", occasion, found->note);
        snprintf(result->detail, sizeof result->detail, "%s", found->detail);
    } else if (first || (found->kind == VERDICT_RELAXED && result->status == STATUS_PASS)) {
        result->status = found->kind == VERDICT_RELAXED ? STATUS_RELAXED : STATUS_PASS;
        snprintf(result->note, sizeof result->note, "%s", found->note);
    }
}

bool judge_run(workbench *bench, contender *who, data_kind kind, void *const buffers[],
               const char *occasion) {
    contender_run(who, 1);
    contenders_yield();
    if (!contender_in_play(who)) {
        return false;
    }
    verdict found;
    find_verdict(bench, &bench->judges[kind], buffers,
                 bench->options.strict ? 0 : who->result.info.relaxations, &found);
    enter_verdict(who, &found, occasion);
    if (found.kind == VERDICT_FAIL) {
        judge_dump(bench, who, kind, buffers);
    }
    return contender_in_play(who);
}

/* The id, or the start of a long one and a digest of the whole; then what tells the rows apart. */
static void name_dump(const workbench *bench, const contender *who, data_kind kind, char *name,
                      size_t size) {
    enum { LONGEST_ID = 140 };
    static const char *const kinds[DATA_KINDS] = {"typical", "edge", "timing"};
    const char *id = bench->entry.id;
    char rest[24] = "";
    if (strlen(id) > LONGEST_ID) {
        snprintf(rest, sizeof rest, "_%016" PRIx64, digest_bytes(id, strlen(id), 0));
    }
    snprintf(name, size, "%.*s%s.%.24s.%s.v%d.t%d.%s", LONGEST_ID, id, rest, who->backend->name,
             who->request.isa, who->request.variant, who->request.threads, kinds[kind]);
    for (char *slash = name; (slash = strchr(slash, '/'));) {
        *slash = '_';
    }
}

void judge_dump(workbench *bench, const contender *who, data_kind kind, void *const buffers[]) {
    if (bench->options.dump_folder[0] && !bench->report.failure.text[0]) {
        char name[NAME_MAX];
        char prefix[PATH_MAX + NAME_MAX];
        name_dump(bench, who, kind, name, sizeof name);
        snprintf(prefix, sizeof prefix, "%s/%s", bench->options.dump_folder, name);
        checker_dump(bench->judges[kind].checker, buffers, prefix, &bench->report.failure);
    }
}
