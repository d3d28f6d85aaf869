#include "results/table.h"

#include "results/terminal.h"

#include <math.h>

void table_print_header(const table_style *style) {
    fprintf(style->stream, "  %-*s %-8s %7s %s%-7s", style->backend_width, "backend", "isa",
            "threads", style->shows_cache ? "cache " : "", "status");
    if (style->timed) {
        fprintf(style->stream, " %10s %6s %8s %5s %-5s%s", "median us", "+-", "GB/s", "roof",
                "level", style->shows_efficiency ? " effic." : "");
    }
    fputs(" impl\n", style->stream);
}

void table_print_problem(const table_style *style, const result_row *row) {
    print_plain(style->stream, row->name, 0);
    fputs(row->name[0] ? "  " : "", style->stream);
    print_plain(style->stream, row->problem, 0);
    fputc('\n', style->stream);
}

/* Blank where there is no value. The width includes the suffix of one character or none. */
static void print_number(FILE *stream, int width, int decimals, double value, const char *suffix) {
    if (isnan(value)) {
        fprintf(stream, " %*s", width, "");
    } else {
        fprintf(stream, " %*.*f%s", width - (suffix[0] != '\0'), decimals, value, suffix);
    }
}

static void print_times(const table_style *style, const result_row *row) {
    const double interval_pct = 50 * (row->ci_high_us - row->ci_low_us) / row->median_us;
    print_number(style->stream, 10, row->median_us < 10 ? 3 : 1, row->median_us, "");
    print_number(style->stream, 6, 1, interval_pct, "%");
    print_number(style->stream, 8, 1, row->gbps, "");
    print_number(style->stream, 5, 0, row->roof_pct, "%");
    fprintf(style->stream, " %-5s", row->level);
    if (style->shows_efficiency) {
        print_number(style->stream, 6, 0, row->efficiency_pct, "%");
    }
}

void table_print_row(const table_style *style, const result_row *row) {
    FILE *stream = style->stream;
    const bool wrong = row->status == STATUS_FAIL || row->status == STATUS_CRASH;
    fputs("  ", stream);
    print_plain(stream, row->backend, style->backend_width + 1);
    print_plain(stream, row->isa, 8);
    fprintf(stream, " %7lld ", (long long)row->threads);
    if (style->shows_cache) {
        fprintf(stream, "%-6s", row->cache);
    }
    fprintf(stream, "%-7s", status_name(row->status));
    if (style->timed && row_is_timed(row)) {
        print_times(style, row);
    }
    fputc(' ', stream);
    print_plain(stream, row->status == STATUS_SKIP ? row->note : row->impl, 0);
    fputs(style->marks_pick && row->variant == 0 && row->status != STATUS_SKIP ? " (pick)" : "",
          stream);
    if (!wrong && row->status != STATUS_SKIP && row->note[0]) {
        fputs("; ", stream);
        print_plain(stream, row->note, 0);
    }
    fputc('\n', stream);
    if (wrong) {
        print_plain_lines(stream, "      ", row->note);
        print_plain_lines(stream, "      ", row->detail);
    }
}
