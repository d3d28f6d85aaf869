/* Fills page/page.html with its style, its scripts and the results. */
#include "report/json.h"
#include "report/page_files.h"
#include "report/report.h"

#include <inttypes.h>
#include <string.h>

static void write_cell(FILE *stream, const column *which, const result_row *row,
                       const result_row *above) {
    const void *cell = (const char *)row + which->offset;
    if (which->kind == COLUMN_TEXT) {
        const char *text = *(const char *const *)cell;
        const void *cell_above = above != nullptr ? (const char *)above + which->offset : nullptr;
        /* `true` is a ditto mark, which more than halves a large page. */
        if (cell_above != nullptr && strcmp(text, *(const char *const *)cell_above) == 0) {
            fputs("true", stream);
        } else {
            json_text(stream, text);
        }
    } else if (which->kind == COLUMN_STATUS) {
        json_text(stream, status_name(row->status));
    } else if (which->kind == COLUMN_REAL) {
        json_number(stream, *(const double *)cell);
    } else if (*(const int64_t *)cell == NO_COUNT) {
        fputs("null", stream);
    } else {
        fprintf(stream, "%" PRId64, *(const int64_t *)cell);
    }
}

static void write_file(FILE *stream, const result_file *file, const char *folder) {
    fputs("{\"path\":", stream);
    json_text(stream, file->path);
    fputs(",\"folder\":", stream);
    json_text(stream, folder != nullptr ? folder : "");
    fprintf(stream, ",\"unfinished\":%s,\"meta\":", file->unfinished ? "true" : "false");
    json_tree(stream, file->meta);
    fputs(",\"rows\":[", stream);
    for (size_t i = 0; i < file->count; i++) {
        fputs(i > 0 ? ",\n" : "\n", stream);
        for (size_t cell = 0; cell < result_column_count; cell++) {
            fputc(cell > 0 ? ',' : '[', stream);
            write_cell(stream, &result_columns[cell], &file->rows[i],
                       i > 0 ? &file->rows[i - 1] : nullptr);
        }
        fputc(']', stream);
    }
    fputs("]}", stream);
}

static void write_node(FILE *stream, const node *each) {
    fputs("{\"host\":", stream);
    json_text(stream, each->host);
    fputs(",\"cpu\":", stream);
    json_text(stream, each->cpu);
    fprintf(stream, ",\"sharedRows\":%zu,\"speed\":", each->shared_rows);
    json_number(stream, each->speed);
    fputs(",\"memorySpeed\":", stream);
    json_number(stream, each->memory_speed);
    fprintf(stream, ",\"slow\":%s}", each->slow ? "true" : "false");
}

static void write_data(FILE *stream, const report *content) {
    fputs("{\"title\":", stream);
    json_text(stream, content->title);
    fprintf(stream, ",\"slowTolerance\":%g,\"columns\":[", content->slow_tolerance);
    for (size_t i = 0; i < result_column_count; i++) {
        fputs(i > 0 ? "," : "", stream);
        json_text(stream, result_columns[i].name);
    }
    fputs("],\"nodes\":[", stream);
    for (size_t i = 0; i < content->nodes.count; i++) {
        fputs(i > 0 ? ",\n" : "\n", stream);
        write_node(stream, &content->nodes.nodes[i]);
    }
    fputs("],\"files\":[", stream);
    for (size_t i = 0; i < content->results.count; i++) {
        fputs(i > 0 ? ",\n" : "\n", stream);
        write_file(stream, &content->results.files[i], content->folders[i]);
    }
    fputs("]}", stream);
}

/* Copies the template up to a mark that it holds, and returns what follows the mark. */
static const char *copy_until(FILE *stream, const char *template, const char *mark) {
    const char *found = strstr(template, mark);
    fwrite(template, 1, (size_t)(found - template), stream);
    return found + strlen(mark);
}

void report_write(FILE *stream, const report *content) {
    const char *rest = copy_until(stream, (const char *)page_html, "@STYLE@");
    fputs((const char *)page_css, stream);
    rest = copy_until(stream, rest, "@DATA@");
    write_data(stream, content);
    rest = copy_until(stream, rest, "@SCRIPT@");
    fputs((const char *)page_js, stream);
    fputs(rest, stream);
}
