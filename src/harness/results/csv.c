#include "results/csv.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* Text that already starts with apostrophes gains one too, so that it reads back the same. */
static bool looks_like_formula(const char *text) {
    text += strspn(text, "' ");
    return *text != '\0' && strchr("=+-@\t\r\n", *text);
}

void csv_write_text(FILE *stream, const char *text) {
    /* Some spreadsheets split at semicolons and tabs as well. */
    const bool quoted = strpbrk(text, ",\"\r\n;\t") || text[0] == ' ';
    fputs(quoted ? "\"" : "", stream);
    fputs(looks_like_formula(text) ? "'" : "", stream);
    for (const char *quote; (quote = strchr(text, '"')); text = quote + 1) {
        fprintf(stream, "%.*s\"\"", (int)(quote - text), text);
    }
    fputs(text, stream);
    fputs(quoted ? "\"" : "", stream);
}

const char *csv_plain_text(const char *cell) {
    return cell[0] == '\'' && looks_like_formula(cell) ? cell + 1 : cell;
}

static void write_cell(FILE *stream, column_kind kind, const void *cell) {
    if (kind == COLUMN_TEXT) {
        csv_write_text(stream, *(const char *const *)cell);
    } else if (kind == COLUMN_STATUS) {
        fputs(status_name(*(const row_status *)cell), stream);
    } else if (kind == COLUMN_COUNT && *(const int64_t *)cell != NO_COUNT) {
        fprintf(stream, "%" PRId64, *(const int64_t *)cell);
    } else if (kind == COLUMN_REAL && !isnan(*(const double *)cell)) {
        fprintf(stream, "%.7g", *(const double *)cell);
    }
}

static void end_cell(FILE *stream, size_t index) {
    fputc(index + 1 < result_column_count ? ',' : '\n', stream);
}

void csv_write_header(FILE *stream) {
    for (size_t i = 0; i < result_column_count; i++) {
        fputs(result_columns[i].name, stream);
        end_cell(stream, i);
    }
}

void csv_write_row(FILE *stream, const result_row *row) {
    for (size_t i = 0; i < result_column_count; i++) {
        write_cell(stream, result_columns[i].kind, (const char *)row + result_columns[i].offset);
        end_cell(stream, i);
    }
}
