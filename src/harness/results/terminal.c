#include "results/terminal.h"

#include <stdbool.h>
#include <string.h>

static bool is_continuation(unsigned char byte) {
    return (byte & 0xC0) == 0x80;
}

/* Returns the columns used. U+0080 to U+009F are controls too, in UTF-8 or as bare bytes. */
static int print_span(FILE *stream, const char *text, size_t length) {
    const unsigned char *bytes = (const unsigned char *)text;
    int columns = 0;
    for (size_t start = 0, end = 0; start < length; start = end, columns++) {
        const unsigned char lead = bytes[start];
        const size_t expected = 1U + (lead >= 0xC0) + (lead >= 0xE0) + (lead >= 0xF0);
        for (end = start + 1;
             end < length && end - start < expected && is_continuation(bytes[end]);) {
            end++;
        }
        if (lead < ' ' || lead == 0x7F || is_continuation(lead) || end - start < expected ||
            (lead == 0xC2 && bytes[start + 1] < 0xA0)) {
            fputc('?', stream);
        } else {
            fwrite(text + start, 1, end - start, stream);
        }
    }
    return columns;
}

void print_plain(FILE *stream, const char *text, int width) {
    const int columns = print_span(stream, text, strlen(text));
    fprintf(stream, "%*s", columns < width ? width - columns : 0, "");
}

void print_plain_lines(FILE *stream, const char *indent, const char *text) {
    while (*text) {
        const size_t length = strcspn(text, "\n");
        fputs(indent, stream);
        print_span(stream, text, length);
        fputc('\n', stream);
        text += length + (text[length] == '\n');
    }
}
