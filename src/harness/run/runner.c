#include "run/runner.h"

#include "machine/resources.h"
#include "run/casualty.h"
#include "run/interrupt.h"
#include "run/link.h"
#include "run/plan.h"
#include "run/rows.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static constexpr double least_timeout = 20;

struct runner {
    run_plan plan;
    worker_link link;
    treatment how;
    const suite_entry *entry;
    bool worker_has_entry;
    char skip_note[384]; /* empty if the entry can run */
    row_maker maker;
    job_report answer;
    outcome casualties[MAX_CONTENDERS];
    outcome outcomes[MAX_CONTENDERS];
    result_row rows[MAX_CONTENDERS];
};

static void name_backends(run_plan *plan, const greeting *hello) {
    for (int i = 0; i < plan->options.backend_count; i++) {
        const char *name = hello->backends[i].name;
        for (int other = 0; other < plan->options.backend_count; other++) {
            if (other != i && strcmp(hello->backends[i].name, hello->backends[other].name) == 0) {
                name = plan->options.backends[i];
            }
        }
        memcpy(plan->backends[i].name, name, strlen(name) + 1);
        memcpy(plan->backends[i].version, hello->backends[i].version,
               sizeof plan->backends[i].version);
    }
}

static bool ensure_worker(runner *state, error *out) {
    worker_link *link = &state->link;
    const run_options *options = &state->plan.options;
    if (interrupt_requested()) {
        return fail(out, "interrupted");
    }
    if (link->process) {
        return true;
    }
    if (!link_start(link, out)) {
        return false;
    }
    greeting hello;
    state->worker_has_entry = false;
    fwrite(options, sizeof *options, 1, link->orders);
    if (!link_receive(link, &hello, sizeof hello, fmax(least_timeout, options->timeout_seconds))) {
        return link->last_seen.place == IN_LOAD
                   ? fail(out, "%s: %s while it was being loaded",
                          options->backends[link->last_seen.key.backend], link->ending)
                   : fail(out, "the worker process did not start: %s", link->ending);
    }
    name_backends(&state->plan, &hello);
    return !hello.failure.text[0] || fail(out, "%s", hello.failure.text);
}

runner *runner_open(const run_options *options, error *out) {
    runner *state = calloc(1, sizeof *state);
    if (!state) {
        fail(out, "out of memory");
        return nullptr;
    }
    run_plan *plan = &state->plan;
    plan->options = *options;
    gethostname(plan->host, sizeof plan->host - 1);
    if (!topology_load(&plan->machine, out) ||
        !options_resolve(&plan->options, &plan->machine, thread_limits_here(), out) ||
        !ensure_worker(state, out)) {
        runner_close(state);
        return nullptr;
    }
    state->how = (treatment){.timed = options->timed,
                             .cache_modes = plan->options.cache_modes,
                             .budget_seconds = options->budget_seconds,
                             .fixed_calls = options->fixed_calls};
    return state;
}

void runner_stop_worker(runner *state) {
    link_stop(&state->link);
}

void runner_close(runner *state) {
    if (state) {
        link_stop(&state->link);
        topology_free(&state->plan.machine);
        free(state);
    }
}

const run_plan *runner_plan(const runner *state) {
    return &state->plan;
}

void runner_treat(runner *state, const treatment *how) {
    state->how = *how;
}

/* By default, long enough for scalar code on any size of problem. */
static double call_timeout(const runner *state) {
    const double given = state->plan.options.timeout_seconds;
    const result_row *row = &state->maker.common;
    return given > 0 ? given : least_timeout + 1e-7 * ((double)row->ops + (double)row->bytes);
}

/* False if the worker was lost on the way. */
static bool exchange(runner *state, job *task) {
    worker_link *link = &state->link;
    task->new_entry = !state->worker_has_entry;
    fwrite(task, sizeof *task, 1, link->orders);
    fwrite(state->casualties, sizeof(outcome), (size_t)task->casualty_count, link->orders);
    if (task->new_entry) {
        entry_send(link->orders, state->entry);
    }
    state->worker_has_entry = true;
    const double timeout = call_timeout(state);
    return link_receive(link, &state->answer, sizeof state->answer, timeout) &&
           link_receive(link, state->outcomes,
                        (size_t)state->answer.outcome_count * sizeof(outcome), timeout);
}

static bool deliver(runner *state, const job *task, const row_sink *sink, error *out) {
    const int count = state->answer.outcome_count;
    for (int i = 0; i < count; i++) {
        state->rows[i] =
            rows_make(&state->maker, &state->plan, task, &state->answer, &state->outcomes[i]);
    }
    return sink->on_rows(sink->context, state->rows, (size_t)count, out);
}

/* Stands in for the worker's answer, with one outcome for each of the job's backends. */
static void answer_for_all(runner *state, const job *task, row_status status, const char *note) {
    state->answer = (job_report){};
    for (int backend = 0; backend < state->plan.options.backend_count; backend++) {
        if (task->backends & 1U << backend) {
            outcome *result = &state->outcomes[state->answer.outcome_count++];
            *result = (outcome){.key.backend = backend, .status = status, .max_error = NAN};
            snprintf(result->note, sizeof result->note, "%s", note);
        }
    }
}

static bool run_job(runner *state, job task, const row_sink *sink, error *out);

/* The worker died between calls, as when a backend has spoilt the heap or its own threads fault.
 * Only a run of one backend alone can show whose doing that is. */
static bool run_backends_apart(runner *state, job task, const row_sink *sink, error *out) {
    const unsigned backends = task.backends;
    if ((backends & (backends - 1)) == 0) {
        char note[160];
        snprintf(note, sizeof note, "%s between calls into the backend", state->link.ending);
        answer_for_all(state, &task, STATUS_CRASH, note);
        return deliver(state, &task, sink, out);
    }
    bool ok = true;
    for (task.backends = 1; task.backends <= backends && ok; task.backends <<= 1) {
        ok = !(backends & task.backends) || run_job(state, task, sink, out);
    }
    return ok;
}

/* After a crash the others start over, so that they are still timed together. */
static bool run_job(runner *state, job task, const row_sink *sink, error *out) {
    for (task.casualty_count = 0; ensure_worker(state, out); task.casualty_count++) {
        if (exchange(state, &task)) {
            return state->answer.failure.text[0] ? fail(out, "%s", state->answer.failure.text)
                                                 : deliver(state, &task, sink, out);
        }
        if (interrupt_requested()) {
            return fail(out, "interrupted");
        }
        if (state->link.last_seen.place == IN_HARNESS || task.casualty_count == MAX_CONTENDERS) {
            return run_backends_apart(state, task, sink, out);
        }
        state->casualties[task.casualty_count] = casualty_of(&state->link, &state->entry->problem);
    }
    return false;
}

/* Twice the tensors leaves room for the reference and for a backend's own workspace. */
static void find_skip_note(runner *state) {
    const suite_entry *entry = state->entry;
    snprintf(state->skip_note, sizeof state->skip_note, "%s",
             entry->skip_reason ? entry->skip_reason : "");
    double needed = 0;
    for (int arg = 0; arg < RB_ARG_COUNT && !entry->skip_reason; arg++) {
        if (owns_buffer(&entry->problem, arg)) {
            needed += 2 * (double)rb_tensor_span(&entry->problem.tensors[arg]);
        }
    }
    const double too_small_to_ask = 64e6;
    if (needed > too_small_to_ask && needed > memory_available()) {
        runner_stop_worker(state); /* which may be holding the very memory that is missing */
        const double available = memory_available();
        if (needed > available) {
            snprintf(state->skip_note, sizeof state->skip_note,
                     "not enough memory: it needs %.3g GB, and %.3g GB are available",
                     1e-9 * needed, 1e-9 * available);
        }
    }
}

static bool run_setting(runner *state, int threads, bool cold, const row_sink *sink, error *out) {
    job task = {.threads = threads, .how = state->how, .cold = cold};
    for (int backend = 0; backend < state->plan.options.backend_count; backend++) {
        if (!sink->is_done || !sink->is_done(sink->context, state->plan.backends[backend].name,
                                             threads, cache_mode_name(cold))) {
            task.backends |= 1U << backend;
        }
    }
    if (task.backends == 0) {
        return true;
    }
    if (state->skip_note[0]) {
        answer_for_all(state, &task, STATUS_SKIP, state->skip_note);
        return deliver(state, &task, sink, out);
    }
    return run_job(state, task, sink, out);
}

bool runner_run(runner *state, const suite_entry *entry, const row_sink *sink, error *out) {
    const run_options *options = &state->plan.options;
    state->entry = entry;
    state->worker_has_entry = false;
    rows_start(&state->maker, &state->plan, entry);
    find_skip_note(state);
    bool ok = !interrupt_requested() || fail(out, "interrupted");
    for (int i = 0; i < options->thread_count_count && ok; i++) {
        for (unsigned mode = CACHE_WARM; mode <= CACHE_COLD && ok; mode <<= 1) {
            ok = !(state->how.cache_modes & mode) ||
                 run_setting(state, options->thread_counts[i], mode == CACHE_COLD, sink, out);
        }
    }
    return ok;
}

bool runner_ceilings(runner *state, int threads, ceilings_request request, ceilings_table *table,
                     error *out) {
    if (!ensure_worker(state, out)) {
        return false;
    }
    const job task = {.threads = threads, .wants_ceilings = true, .ceilings = request};
    fwrite(&task, sizeof task, 1, state->link.orders);
    if (!link_receive(&state->link, &state->answer, sizeof state->answer, INFINITY) ||
        !link_receive(&state->link, table, sizeof *table, INFINITY)) {
        return interrupt_requested()
                   ? fail(out, "interrupted")
                   : fail(out, "cannot measure the ceilings: %s", state->link.ending);
    }
    return !state->answer.failure.text[0] || fail(out, "%s", state->answer.failure.text);
}
