#include "results/terminal.h"

#include <string.h>

int plain_character_length(const char *text) {
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80) {
        return bytes[0] >= ' ' && bytes[0] != 0x7F;
    }
    const int length = 2 + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    unsigned code = bytes[0] & (0x7FU >> length);
    for (int i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            return 0;
        }
        code = code << 6 | (bytes[i] & 0x3F);
    }
    /* A lower code has a shorter form, or is one of the controls from U+0080 to U+009F. */
    const unsigned least[] = {0, 0, 0xA0, 0x800, 0x10000};
    const bool is_plain = bytes[0] >= 0xC0 && bytes[0] < 0xF8 && code >= least[length] &&
                          code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF) && code != 0xFFFE &&
                          code != 0xFFFF;
    return is_plain ? length : 0;
}

/* Returns the columns used. */
static int print_span(FILE *stream, const char *text, size_t bytes) {
    int columns = 0;
    for (const char *end = text + bytes; text < end; columns++) {
        const int length = plain_character_length(text);
        fprintf(stream, "%.*s", length ? length : 1, length ? text : "?");
        text += length ? length : 1;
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
