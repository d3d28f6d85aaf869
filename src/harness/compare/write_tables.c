#include "compare/writers.h"
#include "results/terminal.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

/* The terminal lists every failure. A pull request's comment has a size limit. */
enum { TERMINAL_ROWS = 50, MARKDOWN_ROWS = 100 };

change_text change_in_words(const change *item) {
    change_text text = {};
    const result_row *row = change_row(item);
    const estimate *ratio = &item->log_ratio;
    if (isfinite(ratio->centre)) {
        snprintf(text.change, sizeof text.change, "%+.1f%%", 100 * expm1(ratio->centre));
    }
    if (isfinite(ratio->low) && isfinite(ratio->high)) {
        snprintf(text.interval, sizeof text.interval, "%+.1f%% to %+.1f%%", 100 * expm1(ratio->low),
                 100 * expm1(ratio->high));
    }
    for (int side = 0; side < SIDES; side++) {
        const double time = item->sides[side].microseconds;
        if (isfinite(time)) {
            snprintf(text.times[side], sizeof *text.times, time < 1000 ? "%.4g" : "%.0f", time);
        }
    }
    int used = snprintf(text.setting, sizeof text.setting, "%.60s%s%.15s", row->backend,
                        row->isa[0] ? " " : "", row->isa);
    if (row->variant > 0) {
        used += snprintf(text.setting + used, 32, " variant %" PRId64, row->variant);
    }
    if (row->threads > 0) {
        snprintf(text.setting + used, 48, ", %" PRId64 " thread%s%s", row->threads,
                 row->threads == 1 ? "" : "s", strcmp(row->cache, "cold") == 0 ? ", cold" : "");
    }
    return text;
}

/* "regression: 1 slower, 7 same" */
static void write_summary(FILE *stream, const comparison *self) {
    static const char *const outcomes[] = {[OUTCOME_WRONG] = "wrong result",
                                           [OUTCOME_INCOMPLETE] = "incomplete",
                                           [OUTCOME_REGRESSION] = "regression",
                                           [OUTCOME_PASS] = "no regression found"};
    error why;
    fputs(outcomes[comparison_outcome(self, &why)], stream);
    const char *separator = ": ";
    for (change_kind kind = 0; kind < CHANGE_KINDS; kind++) {
        const size_t tally = comparison_tally(self, kind);
        if (tally > 0) {
            fprintf(stream, "%s%zu %s", separator, tally, change_name(kind));
            separator = ", ";
        }
    }
}

static void write_terminal_row(FILE *stream, const change *item) {
    const change_text text = change_in_words(item);
    const result_row *row = change_row(item);
    fprintf(stream, "%-12s %8s  %-18s %9s %9s  ", change_name(item->kind), text.change,
            text.interval, text.times[BASE], text.times[NEW]);
    print_plain(stream, row->name, 0);
    fputs(row->name[0] ? "  " : "", stream);
    print_plain(stream, row->problem, 0);
    fputs("  (", stream);
    print_plain(stream, text.setting, 0);
    fputs(")\n", stream);
    if (item->note[0]) {
        print_plain_lines(stream, "             ", item->note);
    }
}

void write_terminal_table(FILE *stream, const comparison *self) {
    fprintf(stream, "%-12s %8s  %-18s %9s %9s  %s\n", "verdict", "time", "interval", "base us",
            "new us", "problem");
    size_t hidden = 0;
    for (size_t i = 0; i < self->count; i++) {
        const change *item = &self->changes[i];
        if (i < TERMINAL_ROWS || change_fails(self, item) || item->note[0]) {
            write_terminal_row(stream, item);
        } else {
            hidden++;
        }
    }
    if (hidden > 0) {
        fprintf(stream, "... and %zu more; -o writes them all\n", hidden);
    }
    fputc('\n', stream);
    for (int i = 0; i < self->notice_count; i++) {
        print_plain_lines(stream, "note: ", self->notices[i]);
    }
    write_summary(stream, self);
    fputc('\n', stream);
}

/* As a code span, in which neither markup nor a forge's mentions and links take effect. Its fence
 * is longer than any run of backticks inside. */
static void write_code(FILE *stream, const char *text, bool in_table) {
    size_t fence = 1;
    for (const char *rest = text; *rest; rest++) {
        const size_t run = strspn(rest, "`");
        fence = run >= fence ? run + 1 : fence;
    }
    for (size_t i = 0; text[0] && i <= fence; i++) {
        fputc(i < fence ? '`' : ' ', stream);
    }
    for (const char *rest = text; *rest; rest++) {
        if (*rest == '|' && in_table) {
            /* The space keeps a backslash of the text's own from cancelling ours. */
            fputs(rest > text && rest[-1] == '\\' ? " \\" : "\\", stream);
        }
        fputc(iscntrl((unsigned char)*rest) ? ' ' : *rest, stream);
    }
    for (size_t i = 0; text[0] && i <= fence; i++) {
        fputc(i > 0 ? '`' : ' ', stream);
    }
}

static void write_markdown_row(FILE *stream, const comparison *self, const change *item) {
    const change_text text = change_in_words(item);
    const char *emphasis = change_fails(self, item) ? "**" : "";
    fprintf(stream, "| %s%s%s | %s | %s | %s | %s |", emphasis, change_name(item->kind), emphasis,
            text.change, text.interval, text.times[BASE], text.times[NEW]);
    const char *const cells[] = {change_row(item)->name, change_row(item)->problem, text.setting,
                                 item->note};
    for (size_t i = 0; i < sizeof cells / sizeof *cells; i++) {
        fputc(' ', stream);
        write_code(stream, cells[i], true);
        fputs(" |", stream);
    }
    fputc('\n', stream);
}

static void write_markdown_item(FILE *stream, const char *label, const char *text) {
    fprintf(stream, "- %s: ", label);
    write_code(stream, text, false);
    fputc('\n', stream);
}

void write_markdown(FILE *stream, const comparison *self) {
    fputs("### ridgebench: ", stream);
    write_summary(stream, self);
    fputs("\n\n", stream);
    write_markdown_item(stream, "Base", self->labels[BASE]);
    write_markdown_item(stream, "New", self->labels[NEW]);
    error why;
    if (comparison_outcome(self, &why) == OUTCOME_INCOMPLETE) {
        write_markdown_item(stream, "Incomplete", why.text);
    }
    for (int i = 0; i < self->notice_count; i++) {
        write_markdown_item(stream, "Note", self->notices[i]);
    }
    fputs(
        "\n| Verdict | Time | Interval | Base (us) | New (us) | Name | Problem | Setting | Note |\n"
        "|---|--:|---|--:|--:|---|---|---|---|\n",
        stream);
    for (size_t i = 0; i < self->count && i < MARKDOWN_ROWS; i++) {
        write_markdown_row(stream, self, &self->changes[i]);
    }
    if (self->count > MARKDOWN_ROWS) {
        fprintf(stream, "\n%zu more are not shown.\n", self->count - MARKDOWN_ROWS);
    }
}
