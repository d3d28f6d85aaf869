/* `run` and `check`, which differ only in whether they time. */
#include "cli/progress.h"
#include "cli/selection.h"
#include "cli/session.h"
#include "results/table.h"
#include "results/terminal.h"

#include <errno.h>
#include <string.h>

/* A check of more problems than this prints only the rows that are not a pass. */
enum { LONGEST_FULL_CHECK = 50 };

typedef struct {
    table_style style;
    progress line;
    unsigned shown; /* a bit for each row_status */
    bool header_printed;
    bool problem_printed;
    bool problem_ran;
} display;

static bool show_row(void *context, const result_row *row, error *out) {
    display *view = context;
    view->problem_ran = true;
    if (!(view->shown & 1U << row->status)) {
        return true;
    }
    progress_hide(&view->line);
    if (!view->header_printed) {
        table_print_header(&view->style);
    }
    if (!view->problem_printed) {
        table_print_problem(&view->style, row);
    }
    view->header_printed = view->problem_printed = true;
    table_print_row(&view->style, row);
    return fflush(view->style.stream) == 0 ||
           fail(out, "cannot write to standard output: %s", strerror(errno));
}

static display start_display(const settings *options, const run_plan *plan, int64_t problems) {
    const run_options *run = &plan->options;
    const bool csv_on_stdout = options->output && strcmp(options->output, "-") == 0;
    display view = {.style = {.stream = csv_on_stdout || options->quiet ? stderr : stdout,
                              .backend_width = (int)strlen("backend"),
                              .timed = run->timed,
                              .shows_cache = run->cache_modes != CACHE_WARM,
                              .shows_efficiency = run->thread_count_count > 1,
                              .marks_pick = run->all_variants},
                    .shown = 1U << STATUS_FAIL | 1U << STATUS_CRASH};
    for (int i = 0; i < run->backend_count; i++) {
        const int width = (int)strlen(plan->backends[i].name);
        view.style.backend_width =
            width > view.style.backend_width ? width : view.style.backend_width;
    }
    if (!options->quiet) {
        view.shown = run->timed || problems <= LONGEST_FULL_CHECK ? ~0U : ~(1U << STATUS_PASS);
    }
    view.line = progress_start(problems, !options->quiet);
    return view;
}

static bool run_all(session *state, const selection *chosen, display *view, error *out) {
    bool ok = true;
    for (int64_t index = 0; index < chosen->count && ok; index++) {
        suite_entry entry;
        selection_get(chosen, index, &entry);
        progress_show(&view->line, index);
        view->problem_printed = view->problem_ran = false;
        ok = session_run(state, &entry, show_row, view, out);
        view->line.resumed += !view->problem_ran;
    }
    progress_hide(&view->line);
    return ok;
}

static exit_status run_selection(const invocation *call, const selection *chosen, bool timed,
                                 error *out) {
    static settings options;
    options = call->shared;
    options.run.timed = timed;
    options.output = timed && !options.output ? "" : options.output;
    session *state = session_open(&options, call->argc, call->argv, out);
    if (!state) {
        return EXIT_BAD;
    }
    display view = start_display(&options, session_plan(state), chosen->count);
    const bool finished = run_all(state, chosen, &view, out);
    if (finished && !options.quiet) {
        session_print_summary(state, view.style.stream);
        fflush(view.style.stream);
    }
    return session_close(state, finished, out);
}

static exit_status run_suites(const invocation *call, bool timed, error *out) {
    selection chosen;
    if (!selection_load(call, &chosen, out)) {
        return EXIT_BAD;
    }
    exit_status status = EXIT_BAD;
    if (chosen.count > 0) {
        status = run_selection(call, &chosen, timed, out);
    } else {
        fail(out, "nothing ran: no problem is in this %s",
             call->shared.shard_count ? "shard" : "suite");
    }
    selection_free(&chosen);
    return status;
}

static exit_status run(const invocation *call, error *out) {
    return run_suites(call, true, out);
}

static exit_status check(const invocation *call, error *out) {
    return run_suites(call, false, out);
}

enum {
    CHECK_GROUPS = OPTIONS_OUTPUT | OPTIONS_SELECT | OPTIONS_PLACE | OPTIONS_BACKEND |
                   OPTIONS_CHECK | OPTIONS_SESSION
};

const command run_command = {
    .name = "run",
    .operands = "SUITE...",
    .summary = "Check, then time, every problem; print a table and write a CSV in results/.",
    .examples = "ridgebench run quick\n"
                "ridgebench run headline --backend all --threads 1,all -o headline.csv\n"
                "ridgebench run binary/add/1x256x56x56 --impl all --cache both\n"
                "ridgebench run evaluate --config evaluate -o %h.csv\n",
    .groups = CHECK_GROUPS | OPTIONS_TIME,
    .run = run};

const command check_command = {
    .name = "check",
    .operands = "SUITE...",
    .summary = "Check every problem against the reference, without timing it.",
    .examples = "ridgebench check quick --isa all --impl all\n"
                "ridgebench check quick --backend onednn --data edge --strict\n"
                "ridgebench check pool/max/1x8x6x6/kernel=3 --dump tensors\n",
    .groups = CHECK_GROUPS,
    .run = check};
