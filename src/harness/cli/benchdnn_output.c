#include "cli/benchdnn_output.h"

#include "machine/team.h"
#include "results/terminal.h"
#include "spec/benchdnn/perf_report.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

benchdnn_output benchdnn_output_start(const invocation *call, const batch *loaded) {
    const bool csv_on_stdout =
        call->shared.output != nullptr && strcmp(call->shared.output, "-") == 0;
    return (benchdnn_output){.stream = csv_on_stdout ? stderr : stdout,
                             .call = call,
                             .loaded = loaded,
                             .started = seconds_now()};
}

void benchdnn_begin_problem(benchdnn_output *report, const batch_problem *problem, int64_t index) {
    report->problem = problem;
    report->index = index;
    report->last_printed = seconds_now();
}

static bool check_written(const benchdnn_output *report, error *out) {
    return !ferror(report->stream) || fail(out, "cannot write the output: %s", strerror(errno));
}

static output_line status_line(benchdnn_output *report, const char *status,
                               const char *reproducer) {
    output_line line;
    const double now = seconds_now();
    snprintf(line.text, sizeof line.text, "%" PRId64 ":%s (%.0f ms) __REPRO: %s", report->index,
             status, 1e3 * (now - report->last_printed), reproducer);
    report->last_printed = now;
    return line;
}

bool benchdnn_print_listed(benchdnn_output *report, error *out) {
    char storage[PROBLEM_TEXT_SIZE];
    text_buffer reproducer = text_begin(storage);
    batch_write_prefix(report->problem->controls, &reproducer);
    text_add(&reproducer, report->problem->line);
    print_plain_lines(report->stream, "", status_line(report, "LISTED", storage).text);
    report->listed++;
    return check_written(report, out);
}

/* A backend that was given by its path can only be named again by that path. */
static const char *backend_argument(const benchdnn_output *report, const char *given,
                                    const char *name) {
    for (int i = 0; i < report->plan->options.backend_count; i++) {
        const char *path = report->plan->options.backends[i];
        if (strcmp(report->plan->backends[i].name, name) == 0 && strstr(given, ".so") != nullptr) {
            return path;
        }
    }
    return name;
}

/* They may have chosen the kernel, so a reproducer needs them. */
static void add_impls(text_buffer *text, const char *name, const char *list) {
    if (list != nullptr) {
        text_format(text, "--%s=%s ", name, list);
    }
}

/* Adds those of ridgebench's options that pick out this row or set its data. */
static void write_reproducer(const benchdnn_output *report, const result_row *row,
                             text_buffer *text) {
    char threads[24];
    snprintf(threads, sizeof threads, "%" PRId64, row->threads);
    const given_option *backend = invocation_find(report->call, "backend");
    const struct {
        const char *name;
        const char *value; /* Null to repeat it as given */
    } picks[] = {{"backend",
                  backend != nullptr ? backend_argument(report, backend->text, row->backend) : ""},
                 {"isa", strcmp(row->backend, "builtin") == 0 ? row->isa : ""},
                 {"threads", threads},
                 {"cache", row->cache},
                 {"impl", nullptr},
                 {"data", nullptr},
                 {"seed", nullptr},
                 {"strict", nullptr}};
    const batch_controls *controls = report->problem->controls;
    batch_write_prefix(controls, text);
    for (size_t i = 0; i < sizeof picks / sizeof *picks; i++) {
        const given_option *given = invocation_find(report->call, picks[i].name);
        if (given != nullptr && (picks[i].value == nullptr || picks[i].value[0] != '\0')) {
            text_format(text, "--%s=%s ", picks[i].name,
                        picks[i].value != nullptr ? picks[i].value : given->text);
        }
    }
    const char *after_driver = strchr(report->problem->line, ' ') + 1;
    text_format(text, "%.*s", (int)(after_driver - report->problem->line), report->problem->line);
    add_impls(text, "impl", controls->impl);
    add_impls(text, "skip-impl", controls->skip_impl);
    text_add(text, after_driver);
}

/* Parsers take the first closing bracket for the end of the reason. */
static void add_reason(text_buffer *text, const char *reason) {
    text_add(text, " (");
    for (; *reason != '\0'; reason++) {
        text_format(text, "%c", *reason == '(' ? '[' : *reason == ')' ? ']' : *reason);
    }
    text_add(text, ")");
}

/* Returns the counter that the row belongs to. */
static int64_t *write_status(benchdnn_output *report, const result_row *row, text_buffer *text) {
    if (row->status == STATUS_FAIL || row->status == STATUS_CRASH) {
        text_add(text, "FAILED");
        if (row->wrong_elements > 0) {
            text_format(text, " (errors:%" PRId64 " total:%" PRId64 ")", row->wrong_elements,
                        row->checked_elements);
        } else {
            add_reason(text, row->note);
        }
        return &report->failed;
    }
    if (row->status == STATUS_SKIP) {
        text_add(text, "SKIPPED");
        add_reason(text, row->note);
        return &report->skipped;
    }
    text_add(text, report->problem->controls->mode == MODE_EXECUTE ? "EXECUTED" : "PASSED");
    if (row->status == STATUS_RELAXED) {
        add_reason(text, row->note);
    }
    return &report->passed;
}

static bool print_performance(benchdnn_output *report, const result_row *row,
                              const char *reproducer, error *out) {
    const char *template =
        perf_template_of(report->problem->controls->perf_template, report->problem->given.owner);
    const perf_facts facts = {report->problem,
                              report->index,
                              reproducer,
                              row->backend,
                              row->impl,
                              row->isa,
                              row->threads,
                              1e-3 * row->min_us,
                              1e-3 * row->mean_us,
                              1e-3 * row->max_us,
                              1e-3 * row->create_us,
                              row->roof_pct};
    char *text = nullptr;
    size_t length = 0;
    FILE *lines = open_memstream(&text, &length);
    if (lines == nullptr) {
        return fail(out, "out of memory");
    }
    if (report->perf_template == nullptr || strcmp(report->perf_template, template) != 0) {
        fprintf(lines, "Template entries: %s\n", template);
        perf_write_header(lines, template);
        fputc('\n', lines);
    }
    perf_write_row(lines, template, &facts);
    const bool made = fclose(lines) == 0;
    print_plain_lines(report->stream, "", made ? text : "");
    free(text);
    report->perf_template = template;
    report->total_min_ms += facts.min_ms;
    report->total_mean_ms += facts.mean_ms;
    return made || fail(out, "out of memory");
}

bool benchdnn_print_row(void *context, const result_row *row, error *out) {
    benchdnn_output *report = context;
    char storage[2][PROBLEM_TEXT_SIZE];
    text_buffer status = text_begin(storage[0]);
    text_buffer reproducer = text_begin(storage[1]);
    int64_t *counter = write_status(report, row, &status);
    write_reproducer(report, row, &reproducer);
    const output_line line = status_line(report, status.start, reproducer.start);
    const bool failed = counter == &report->failed;
    if (failed && report->failed < FAILURES_SHOWN) {
        report->failures[report->failed] = line;
    }
    ++*counter;
    if (failed || batch_globals_of(report->loaded)->verbosity > 0) {
        print_plain_lines(report->stream, "id: ", row->problem);
        print_plain_lines(report->stream, "impl: ", row->impl);
        print_plain_lines(report->stream, "note: ", row->note);
        print_plain_lines(report->stream, "    ",
                          failed && row->detail != nullptr ? row->detail : "");
    }
    if (failed || !report->call->shared.quiet) {
        print_plain_lines(report->stream, "", line.text);
    }
    if (counter == &report->passed && row_is_timed(row) &&
        !print_performance(report, row, reproducer.start, out)) {
        return false;
    }
    fflush(report->stream);
    return check_written(report, out);
}

void benchdnn_print_summary(const benchdnn_output *report) {
    FILE *stream = report->stream;
    if (report->failed > 0 && !batch_globals_of(report->loaded)->hide_failures) {
        fputs("Failed cases (--summary=no-failures leaves this out):\n", stream);
        for (int64_t i = 0; i < report->failed && i < FAILURES_SHOWN; i++) {
            print_plain_lines(stream, "  ", report->failures[i].text);
        }
    }
    fprintf(stream,
            "tests:%" PRId64 " passed:%" PRId64 " skipped:%" PRId64
            " mistrusted:0 unimplemented:0 invalid_arguments:0 failed:%" PRId64 " listed:%" PRId64
            "\n",
            report->passed + report->skipped + report->failed + report->listed, report->passed,
            report->skipped, report->failed, report->listed);
    if (report->plan != nullptr && report->plan->options.timed) {
        fprintf(stream, "total perf: min(ms):%g avg(ms):%g\n", report->total_min_ms,
                report->total_mean_ms);
    }
    fprintf(stream, "total: %.2fs;\n", seconds_now() - report->started);
}
