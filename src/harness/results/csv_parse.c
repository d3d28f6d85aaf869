#include "results/csv_parse.h"

#include "results/csv.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CELLS = 1024, MAX_TITLE_LINES = 100 };

typedef struct {
    char *next;
    char separator;
    position where; /* of the record last read; the column counts cells */
    int next_line;
    int count;
    char *cells[MAX_CELLS];
    bool ended;      /* by a line break, rather than by the end of the text */
    bool open_quote; /* the text ended inside quotes */
    char decimal_mark;
    bool may_group; /* every such mark so far could have been a thousands separator */
    int column_count;
    const column *columns[MAX_CELLS]; /* Null for one that we do not know */
} parser;

/* Unquotes one cell in place, less any spaces before it. Returns the character that ended it. */
static char read_cell(parser *self) {
    char *to = self->next;
    char *from = to + strspn(to, " ");
    bool quoted = *from == '"';
    for (from += quoted; *from; from++) {
        if (quoted && *from == '"' && from[1] != '"') {
            quoted = false;
        } else if (quoted) {
            self->next_line += *from == '\n';
            from += *from == '"';
            *to++ = *from;
        } else if (*from == self->separator || *from == '\n' || *from == '\r') {
            break;
        } else {
            *to++ = *from;
        }
    }
    const char ending = *from;
    self->next = from + (ending != '\0') + (ending == '\r' && from[1] == '\n');
    self->open_quote = quoted;
    *to = '\0';
    return ending;
}

/* Cells past MAX_CELLS are dropped: a spreadsheet may pad each row to its last column. */
static void read_record(parser *self) {
    char ending = self->separator;
    self->where.line = self->next_line;
    self->where.column = 1;
    for (self->count = 0; ending == self->separator;) {
        char *cell = self->next;
        ending = read_cell(self);
        if (self->count < MAX_CELLS) {
            self->cells[self->count++] = cell;
        }
    }
    self->next_line++;
    self->ended = ending != '\0';
}

static char *trim(char *text) {
    size_t length = strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1])) {
        text[--length] = '\0';
    }
    return text + strspn(text, " \t");
}

static bool is_header(const parser *self) {
    bool has_problem = false;
    bool has_status = false;
    for (int i = 0; i < self->count; i++) {
        has_problem = has_problem || strcasecmp(trim(self->cells[i]), "problem") == 0;
        has_status = has_status || strcasecmp(trim(self->cells[i]), "status") == 0;
    }
    return has_problem && has_status;
}

/* Tries each separator on a copy of the next line. Returns the one that shows a header, or 0. */
static char header_separator(const char *text, size_t length) {
    for (const char *separator = ",;\t"; *separator; separator++) {
        char *copy = strndup(text, length);
        parser trial = {.next = copy, .separator = *separator};
        if (copy) {
            read_record(&trial);
        }
        const bool found = is_header(&trial);
        free(copy);
        if (found) {
            return *separator;
        }
    }
    return 0;
}

static bool find_header(parser *self, error *out) {
    for (; *self->next && self->next_line <= MAX_TITLE_LINES; self->next_line++) {
        const size_t length = strcspn(self->next, "\r\n");
        self->separator = header_separator(self->next, length);
        if (self->separator) {
            read_record(self);
            return true;
        }
        self->next += length;
        self->next += *self->next == '\r';
        self->next += *self->next == '\n';
    }
    return fail_at(out, self->where,
                   "not a ridgebench results file: no header with `problem` and `status` columns");
}

/* A header may have been tidied into words, as "Median us". */
static const char *column_name(char *cell) {
    char *name = trim(cell);
    for (char *gap = name; (gap = strpbrk(gap, " -"));) {
        *gap = '_';
    }
    return name;
}

static bool map_columns(parser *self, error *out) {
    self->column_count = self->count;
    for (size_t known = 0; known < result_column_count; known++) {
        bool seen = false;
        for (int i = 0; i < self->count; i++) {
            if (strcasecmp(column_name(self->cells[i]), result_columns[known].name) != 0) {
                continue;
            }
            if (seen) {
                self->where.column = i + 1;
                return fail_at(out, self->where, "a second column named `%s`; rename or remove one",
                               result_columns[known].name);
            }
            seen = true;
            self->columns[i] = &result_columns[known];
        }
    }
    return true;
}

/* As in 12,345, but not 12,34 or 0,345. */
static bool may_group(const char *text, const char *mark) {
    return mark > text && mark - text <= 3 && *text != '0' && strlen(mark + 1) == 3;
}

/* A file may use either decimal mark, but not both: then one of them may group thousands. */
static bool read_number(parser *self, const column *which, char *text, double *value, error *out) {
    char *mark = strpbrk(text, ".,");
    char written = '\0';
    char *end = nullptr;
    if (mark) {
        written = *mark;
        *mark = '.';
    }
    *value = strtod(text, &end);
    if (mark) {
        *mark = written;
    }
    if (*end || *value < 0) {
        return fail_at(out, self->where, "%s is '%s', but must be a plain number, 0 or more",
                       which->name, text);
    }
    if (written && self->decimal_mark && written != self->decimal_mark) {
        return fail_at(
            out, self->where,
            "%s is '%s', but earlier numbers have '%c' as their decimal mark; write "
            "every number with the same mark%s",
            which->name, text, self->decimal_mark,
            self->may_group || may_group(text, mark) ? ", and with no thousands separators" : "");
    }
    if (written) {
        self->may_group = may_group(text, mark) && (self->may_group || !self->decimal_mark);
        self->decimal_mark = written;
    }
    return true;
}

static bool read_status(const parser *self, const char *text, row_status *status, error *out) {
    for (*status = 0; *status < STATUS_COUNT; (*status)++) {
        if (strcasecmp(text, status_name(*status)) == 0) {
            return true;
        }
    }
    return fail_at(out, self->where,
                   "status is '%s', but must be pass, relaxed, fail, skip or crash", text);
}

static bool read_value(parser *self, const column *which, char *text, result_row *row, error *out) {
    void *cell = (char *)row + which->offset;
    if (which->kind == COLUMN_TEXT) {
        /* Only what users and backends wrote can have spaces at its ends that matter. */
        const bool verbatim = cell == &row->name || cell == &row->note;
        *(const char **)cell = csv_plain_text(verbatim ? text : trim(text));
        return true;
    }
    text = trim(text);
    double value = 0;
    if (which->kind == COLUMN_STATUS) {
        return read_status(self, text, cell, out);
    }
    if (!*text || !read_number(self, which, text, &value, out)) {
        return !*text;
    }
    if (which->kind == COLUMN_REAL) {
        *(double *)cell = value;
    } else if (value == floor(value) && value < 0x1p63) {
        *(int64_t *)cell = (int64_t)value;
    } else {
        return fail_at(out, self->where, "%s is '%s', but must be a whole number", which->name,
                       text);
    }
    return true;
}

/* Empty in every column that we know, or the header again, as when files are joined. */
static bool is_filler(const parser *self) {
    bool empty = true;
    for (int i = 0; i < self->count; i++) {
        const column *which = self->columns[i];
        const char *text = self->cells[i];
        if (which && which->kind == COLUMN_STATUS && strcasecmp(text, which->name) == 0) {
            return true;
        }
        empty = empty && (!which || text[strspn(text, " \t")] == '\0');
    }
    return empty;
}

static bool read_row(parser *self, result_row *row, error *out) {
    row->status = STATUS_COUNT;
    for (int i = 0; i < self->count; i++) {
        self->where.column = i + 1;
        if (i >= self->column_count && *trim(self->cells[i])) {
            return fail_at(out, self->where, "this row has more cells than the header's %d",
                           self->column_count);
        }
        if (self->columns[i] && !read_value(self, self->columns[i], self->cells[i], row, out)) {
            return false;
        }
    }
    self->where.column = 1;
    if (!*row->problem || row->status == STATUS_COUNT) {
        return fail_at(out, self->where, "this row has no %s",
                       *row->problem ? "status" : "problem");
    }
    return row->format <= RESULTS_FORMAT ||
           fail_at(out, self->where, "format %lld is from a newer ridgebench, as this one reads %d",
                   (long long)row->format, RESULTS_FORMAT);
}

static bool read_rows(parser *self, result_file *file, error *out) {
    const result_row empty = row_empty();
    for (size_t room = 0; *self->next;) {
        read_record(self);
        if (self->open_quote && self->next_line > self->where.line + 1) {
            return fail_at(out, self->where, "a quote opens in this row and never closes");
        }
        if (is_filler(self)) {
            continue;
        }
        if (!self->ended && (self->open_quote || self->count < self->column_count)) {
            file->unfinished = true;
            break;
        }
        if (file->count == room) {
            room = 2 * room + 64;
            result_row *rows = reallocarray(file->rows, room, sizeof *rows);
            if (!rows) {
                return fail_at(out, self->where, "out of memory");
            }
            file->rows = rows;
        }
        file->rows[file->count] = empty;
        if (!read_row(self, &file->rows[file->count++], out)) {
            return false;
        }
    }
    return true;
}

bool csv_parse(result_file *file, size_t length, error *out) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    parser self = {.next = file->text, .where = {file->path, 0, 0}, .next_line = 1};
    if (strlen(file->text) != length) {
        return fail_at(out, self.where,
                       "it holds NUL bytes, as UTF-16 and workbooks do; save it as CSV in UTF-8");
    }
    if (strncmp(self.next, byte_order_mark, strlen(byte_order_mark)) == 0) {
        self.next += strlen(byte_order_mark);
    }
    return find_header(&self, out) && map_columns(&self, out) && read_rows(&self, file, out);
}
