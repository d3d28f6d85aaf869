#include "compare/writers.h"
#include "results/terminal.h"

#include <string.h>

static void write_xml(FILE *stream, const char *text) {
    while (*text) {
        const int length = plain_character_length(text);
        if (strchr("<>&\"", *text)) {
            fprintf(stream, "&#%d;", *text);
        } else {
            fwrite(length ? text : "?", 1, length ? (size_t)length : 1, stream);
        }
        text += length ? length : 1;
    }
}

static void write_finding(FILE *stream, const change *item, const change_text *text) {
    fputs(change_name(item->kind), stream);
    if (text->change[0]) {
        fprintf(stream, ": %s (%s), %s us to %s us", text->change,
                text->interval[0] ? text->interval : "no interval", text->times[BASE],
                text->times[NEW]);
    }
    fputs(item->note[0] ? "; " : "", stream);
    write_xml(stream, item->note);
}

/* A verdict that neither passes nor fails. */
static bool is_skipped(const comparison *self, const change *item) {
    return !change_fails(self, item) && item->kind != CHANGE_SAME && item->kind != CHANGE_FASTER;
}

static void write_case(FILE *stream, const comparison *self, const change *item) {
    const change_text text = change_in_words(item);
    const result_row *row = change_row(item);
    fputs("    <testcase classname=\"", stream);
    write_xml(stream, row->name[0] ? row->name : "ridgebench");
    fputs("\" name=\"", stream);
    write_xml(stream, row->problem);
    fputs(" (", stream);
    write_xml(stream, text.setting);
    fputs(")\">", stream);
    if (change_fails(self, item) || is_skipped(self, item)) {
        fprintf(stream, "<%s message=\"", is_skipped(self, item) ? "skipped" : "failure");
        write_finding(stream, item, &text);
        fputs("\"/>", stream);
    }
    fputs("<system-out>", stream);
    write_finding(stream, item, &text);
    fputs("</system-out></testcase>\n", stream);
}

void write_junit(FILE *stream, const comparison *self) {
    error why;
    const size_t errors = comparison_outcome(self, &why) == OUTCOME_INCOMPLETE;
    size_t failures = 0;
    size_t skipped = 0;
    for (size_t i = 0; i < self->count; i++) {
        failures += change_fails(self, &self->changes[i]);
        skipped += is_skipped(self, &self->changes[i]);
    }
    fprintf(stream,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
            "  <testsuite name=\"ridgebench\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" "
            "skipped=\"%zu\">\n",
            self->count + errors, failures, errors, skipped);
    if (errors) {
        fputs("    <testcase classname=\"ridgebench\" name=\"complete\"><error message=\"", stream);
        write_xml(stream, why.text);
        fputs("\"/></testcase>\n", stream);
    }
    for (size_t i = 0; i < self->count; i++) {
        write_case(stream, self, &self->changes[i]);
    }
    fputs("    <system-err>", stream);
    for (int i = 0; i < self->notice_count; i++) {
        write_xml(stream, self->notices[i]);
        fputc('\n', stream);
    }
    fputs("</system-err>\n  </testsuite>\n</testsuites>\n", stream);
}
