#include "cli/session.h"

#include "cli/method.h"
#include "machine/team.h"
#include "results/output.h"
#include "results/resume.h"
#include "results/terminal.h"
#include "run/interrupt.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct session {
    bool quiet;
    ceilings_effort ceilings;
    runner *runner;
    output csv;
    resume_index earlier;
    run_record record;
    double started;
    int64_t tally[STATUS_COUNT];
    int64_t most_bytes; /* of a timed row */
    bool any_cold;
    /* Of the problem in hand. */
    const suite_entry *entry;
    row_listener *on_row;
    void *context;
};

static void free_session(session *state) {
    error unused;
    output_close(&state->csv, &unused);
    runner_close(state->runner);
    resume_free(&state->earlier);
    summary_free(&state->record.results);
    free(state);
}

static bool count_row(session *state, const result_row *row, error *out) {
    state->tally[row->status]++;
    if (row_is_timed(row)) {
        state->most_bytes = row->bytes > state->most_bytes ? row->bytes : state->most_bytes;
        state->any_cold = state->any_cold || strcmp(row->cache, "cold") == 0;
    }
    return summary_add(&state->record.results, row) || fail(out, "out of memory");
}

static bool write_record(session *state, error *out) {
    state->record.seconds = seconds_now() - state->started;
    return !state->csv.is_file || meta_write(state->csv.path, &state->record, out);
}

static bool take_up_earlier_run(session *state, error *out) {
    if (!output_go_on(&state->csv, out) || !resume_load(&state->earlier, state->csv.path, out)) {
        return false;
    }
    const result_file *file = state->earlier.earlier.files;
    bool ok = check_same_method(file, session_plan(state), &state->record, out);
    for (size_t i = 0; i < file->count && ok; i++) {
        ok = count_row(state, &file->rows[i], out);
    }
    return ok && write_record(state, out);
}

/* The record comes first: an old one must never call new rows finished. */
static bool open_output(session *state, const settings *options, error *out) {
    const char *pattern = options->output;
    if (options->resume && (!pattern || !pattern[0] || strcmp(pattern, "-") == 0)) {
        return fail(out, "--resume needs -o FILE, the results to complete");
    }
    if (!pattern) {
        return true;
    }
    if (!output_open(&state->csv, pattern, session_plan(state)->host, options->shard, out)) {
        return false;
    }
    if (options->resume && state->csv.is_file && state->csv.size > 0) {
        return take_up_earlier_run(state, out);
    }
    return write_record(state, out) && output_start_afresh(&state->csv, out);
}

static bool make_dump_folder(const char *folder, error *out) {
    struct stat status;
    if (!folder[0] || mkdir(folder, 0777) == 0) {
        return true;
    }
    if (errno != EEXIST || stat(folder, &status) != 0) {
        return fail(out, "--dump: %s: %s", folder, strerror(errno));
    }
    return S_ISDIR(status.st_mode) || fail(out, "--dump: %s is not a folder", folder);
}

session *session_open(const settings *options, int argc, char *const argv[], error *out) {
    session *state = calloc(1, sizeof *state);
    if (!state) {
        fail(out, "out of memory");
        return nullptr;
    }
    state->quiet = options->quiet;
    state->ceilings = options->ceilings;
    state->started = seconds_now();
    state->record.argc = argc;
    state->record.argv = argv;
    state->runner = runner_open(&options->run, out);
    if (!state->runner || !describe_run(session_plan(state), &state->record, out) ||
        !make_dump_folder(options->run.dump_folder, out) || !open_output(state, options, out)) {
        free_session(state);
        return nullptr;
    }
    interrupt_catch();
    return state;
}

static bool is_done(void *context, const char *backend, int threads, const char *cache) {
    session *state = context;
    const result_row wanted = {.problem = state->entry->id,
                               .name = state->entry->name,
                               .backend = backend,
                               .threads = threads,
                               .cache = cache};
    return resume_claim(&state->earlier, &wanted);
}

static bool take_rows(void *context, const result_row rows[], size_t count, error *out) {
    session *state = context;
    bool ok = !state->csv.path[0] || output_append(&state->csv, rows, count, out);
    for (size_t i = 0; i < count && ok; i++) {
        ok = count_row(state, &rows[i], out) && state->on_row(state->context, &rows[i], out);
    }
    return ok;
}

void session_treat(session *state, const treatment *how) {
    runner_treat(state->runner, how);
}

bool session_run(session *state, const suite_entry *entry, row_listener *on_row, void *context,
                 error *out) {
    state->entry = entry;
    state->on_row = on_row;
    state->context = context;
    const row_sink sink = {take_rows, is_done, state};
    return runner_run(state->runner, entry, &sink, out);
}

/* Unless the user asks for more, they keep to the memory that the largest problem may take. Cold
 * rows have already used as much as any ceiling needs. */
static ceilings_request ceilings_wanted(const session *state) {
    const size_t base_bytes = 70000000;
    const bool limited = state->ceilings == CEILINGS_QUICK && !state->any_cold;
    return (ceilings_request){state->ceilings,
                              limited ? base_bytes + 3 * (size_t)state->most_bytes : 0};
}

/* They are measured last, so that the first row comes at once. */
static bool measure_ceilings(session *state, error *out) {
    const run_options *options = &session_plan(state)->options;
    if (!state->csv.is_file || state->record.results.count == 0 ||
        state->ceilings == CEILINGS_OFF) {
        return true;
    }
    runner_stop_worker(state->runner); /* which gives the problems' memory back first */
    const int teams[MAX_CEILINGS] = {options->thread_counts[0],
                                     options->thread_counts[options->thread_count_count - 1]};
    for (int i = 0; i < MAX_CEILINGS && i < options->thread_count_count; i++) {
        if (!runner_ceilings(state->runner, teams[i], ceilings_wanted(state),
                             &state->record.ceilings[i], out)) {
            return false;
        }
        state->record.ceiling_count++;
    }
    return true;
}

static void finish_record(session *state) {
    machine_record *record = &state->record.record;
    runner_stop_worker(state->runner);
    record_finish(record, &session_plan(state)->machine, cpu_times_now());
    for (int i = 0; i < record->warning_count && state->record.results.count && !state->quiet;
         i++) {
        print_plain_lines(stderr, "Warning: ", record->warnings[i]);
    }
}

static exit_status verdict_on_rows(const session *state, error *out) {
    if (state->tally[STATUS_FAIL] + state->tally[STATUS_CRASH] > 0) {
        return EXIT_WRONG;
    }
    if (state->tally[STATUS_PASS] + state->tally[STATUS_RELAXED] == 0) {
        fail(out, "nothing ran: %s",
             state->tally[STATUS_SKIP] ? "every row was skipped" : "there were no problems");
        return EXIT_BAD;
    }
    return EXIT_OK;
}

exit_status session_close(session *state, bool finished, error *out) {
    error later; /* the first failure is the one to tell */
    bool ok = finished && measure_ceilings(state, out);
    const bool interrupted = !ok && interrupt_requested();
    if (interrupted && state->csv.is_file) {
        fail(out, "interrupted; to complete the run, repeat it with --resume -o %s",
             state->csv.path);
    }
    state->record.finished = finished;
    finish_record(state);
    ok = write_record(state, ok ? out : &later) && ok;
    ok = output_close(&state->csv, ok ? out : &later) && ok;
    const exit_status otherwise = interrupted ? EXIT_INTERRUPTED : EXIT_BAD;
    const exit_status status = ok ? verdict_on_rows(state, out) : otherwise;
    free_session(state);
    return status;
}

const run_plan *session_plan(const session *state) {
    return runner_plan(state->runner);
}

void session_print_summary(const session *state, FILE *stream) {
    summary_print_scores(&state->record.results, stream);
    summary_print_rivals(&state->record.results, stream);
    summary_print_picks(&state->record.results, stream);
    int64_t rows = 0;
    for (row_status status = 0; status < STATUS_COUNT; status++) {
        rows += state->tally[status];
    }
    fprintf(stream, "\n%lld row%s in %.1f s", (long long)rows, rows == 1 ? "" : "s",
            seconds_now() - state->started);
    for (row_status status = 0; status < STATUS_COUNT; status++) {
        fprintf(stream, "%s%lld %s", status ? ", " : ": ", (long long)state->tally[status],
                status_name(status));
    }
    fputc('\n', stream);
    if (state->csv.is_file) {
        print_plain_lines(stream, "Results: ", state->csv.path);
    }
}
