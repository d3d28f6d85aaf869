/* ridgebench report */
#include "cli/command.h"
#include "report/report.h"
#include "results/terminal.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define USUAL_SLOW "5%"

static const option report_options[] = {
    {.name = "output",
     .letter = 'o',
     .value = "FILE",
     .help = "the page, or - for stdout (report.html)"},
    {.name = "title", .value = "TEXT", .help = "the page's heading"},
    {.name = "svg", .value = "DIR", .help = "also save each chart there as SVG; needs Chromium"},
    {.name = "slow",
     .value = "PERCENT",
     .help = "flag a node that is this far behind its fellows (default " USUAL_SLOW ")"},
    {0},
};

static const char *option_text(const invocation *call, const char *name, const char *otherwise) {
    const given_option *given = invocation_find(call, name);
    return given != nullptr ? given->text : otherwise;
}

static bool load_operand(report *content, const char *path, error *out) {
    result_set *results = &content->results;
    const size_t first = results->count;
    if (!results_load(path, results, out)) {
        return false;
    }
    const char **folders = reallocarray(content->folders, results->count + 1, sizeof *folders);
    if (folders == nullptr) {
        return fail(out, "out of memory");
    }
    content->folders = folders;
    for (size_t i = first; i < results->count; i++) {
        folders[i] = strcmp(results->files[i].path, path) == 0 ? nullptr : path;
    }
    return true;
}

static bool load(const invocation *call, report *content, error *out) {
    for (int i = 0; i < call->operand_count; i++) {
        if (!load_operand(content, call->operands[i], out)) {
            return false;
        }
    }
    if (results_row_count(&content->results) == 0) {
        return fail(out,
                    "nothing to report: name CSV files that hold results, or a folder of them");
    }
    return nodes_compare(&content->results, content->slow_tolerance, &content->nodes) ||
           fail(out, "out of memory");
}

static bool write_page(const report *content, const char *path, error *out) {
    /* As in `report -o *.csv`, where the page would take the place of the first result. */
    const char *extension = strrchr(path, '.');
    if (extension != nullptr &&
        (strcasecmp(extension, ".csv") == 0 || strcasecmp(extension, ".yaml") == 0)) {
        return fail(out, "%s: that names a result, and the report is a page: try report.html",
                    path);
    }
    FILE *stream = strcmp(path, "-") == 0 ? stdout : fopen(path, "w");
    if (stream == nullptr) {
        return fail(out, "%s: %s", path, strerror(errno));
    }
    report_write(stream, content);
    bool ok = fflush(stream) == 0 && !ferror(stream);
    if (stream != stdout) {
        ok = fclose(stream) == 0 && ok;
    }
    return ok || fail(out, "%s: %s", path, strerror(errno));
}

static void print_summary(const report *content, const char *path) {
    for (size_t i = 0; i < content->nodes.count; i++) {
        const node *each = &content->nodes.nodes[i];
        if (each->slow) {
            fputs("slow node: ", stdout);
            print_plain(stdout, each->host, 0);
            printf(" runs at %.0f%% of its fellows' speed", 100 * each->speed);
            if (!isnan(each->memory_speed)) {
                printf(", and %.0f%% out of DRAM", 100 * each->memory_speed);
            }
            putchar('\n');
        }
    }
    fputs("wrote ", stdout);
    print_plain(stdout, path, 0);
    putchar('\n');
}

static exit_status run_report(const invocation *call, error *out) {
    const char *path = option_text(call, "output", "report.html");
    const char *chart_folder = option_text(call, "svg", nullptr);
    report content = {.title = option_text(call, "title", "")};
    bool ok = read_percent_option(call, "slow", USUAL_SLOW, &content.slow_tolerance, out) &&
              load(call, &content, out) && write_page(&content, path, out);
    if (ok && strcmp(path, "-") != 0) {
        print_summary(&content, path);
    }
    ok = ok && (chart_folder == nullptr || report_save_charts(&content, chart_folder, out));
    free(content.nodes.nodes);
    free(content.folders);
    results_free(&content.results);
    return ok ? EXIT_OK : EXIT_BAD;
}

const command report_command = {
    .name = "report",
    .operands = "FILE.csv|FOLDER...",
    .summary = "Write stored results as one self-contained HTML page.",
    .examples = "ridgebench report vendor-a.csv vendor-b.csv -o report.html\n"
                "ridgebench report results/nodes -o nodes.html\n"
                "ridgebench report run.csv --svg charts\n",
    .own_options = report_options,
    .run = run_report,
};
