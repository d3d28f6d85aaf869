#include "yaml_text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ESCAPE_LENGTH = 6, PAIR_LENGTH = 12, JOINED_LENGTH = 10 };

/* Text as code units, of which only the ASCII ones matter here. */
typedef struct {
    char *bytes;
    size_t count;
    size_t width;
    size_t low_byte;
} unit_text;

/* 0 for any other character, and past the end. */
static char ascii_at(const unit_text *text, size_t index) {
    if (index >= text->count) {
        return 0;
    }
    const char *unit = text->bytes + index * text->width;
    return (char)(text->width == 1 || unit[1 - text->low_byte] == 0 ? unit[text->low_byte] : 0);
}

static void put_ascii(const unit_text *text, size_t index, char letter) {
    memset(text->bytes + index * text->width, 0, text->width);
    text->bytes[index * text->width + text->low_byte] = letter;
}

/* The number of the \u escape at `index`; 0 if there is none. */
static unsigned escape_at(const unit_text *text, size_t index) {
    char escape[ESCAPE_LENGTH + 1] = "";
    for (size_t i = 0; i < ESCAPE_LENGTH; i++) {
        escape[i] = ascii_at(text, index + i);
        if (i < 2 ? escape[i] != "\\u"[i] : !isxdigit((unsigned char)escape[i])) {
            return 0;
        }
    }
    return (unsigned)strtoul(escape + 2, nullptr, 16);
}

/* Writes the pair that stands at `from`, if one does, as one escape at `to`. */
static bool join_pair(const unit_text *text, size_t from, size_t to) {
    const unsigned high = escape_at(text, from) - 0xD800;
    const unsigned low = high < 0x400 ? escape_at(text, from + ESCAPE_LENGTH) - 0xDC00 : 0x400;
    if (low >= 0x400) {
        return false;
    }
    char joined[JOINED_LENGTH + 1];
    snprintf(joined, sizeof joined, "\\U%08X", 0x10000 + (high << 10) + low);
    for (size_t i = 0; i < JOINED_LENGTH; i++) {
        put_ascii(text, to + i, joined[i]);
    }
    return true;
}

/* From just after an opening quote to the closing one, or to the line's end. Returns the index
 * after that. */
static size_t join_in_string(const unit_text *text, size_t from) {
    size_t to = from;
    bool is_escaped = false;
    bool has_ended = false;
    while (from < text->count && !has_ended) {
        if (!is_escaped && join_pair(text, from, to)) {
            from += PAIR_LENGTH;
            to += JOINED_LENGTH;
            continue;
        }
        const char letter = ascii_at(text, from);
        if (letter == '\n' || letter == '\r') {
            break;
        }
        has_ended = letter == '"' && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        memmove(text->bytes + to++ * text->width, text->bytes + from++ * text->width, text->width);
    }
    while (to < from) {
        put_ascii(text, to++, ' ');
    }
    return from;
}

void join_surrogate_pairs(char *text, size_t length) {
    const bool is_big_endian = length >= 2 && memcmp(text, "\xfe\xff", 2) == 0;
    const size_t width = is_big_endian || (length >= 2 && memcmp(text, "\xff\xfe", 2) == 0) ? 2 : 1;
    const unit_text units = {text, length / width, width, is_big_endian};
    for (size_t at = 0; at < units.count;) {
        at = ascii_at(&units, at) == '"' ? join_in_string(&units, at + 1) : at + 1;
    }
}

const char *advice_near(const char *text, size_t text_length, size_t line) {
    static const char *const culprits[][2] = {
        {"\xc2\xa0", "; replace the no-break space with an ordinary one"},
        {"```", "; remove the Markdown fence"},
        {"\t", "; indent with spaces, not tabs"},
        {"//", "; a comment starts with #"},
    };
    for (size_t at = 0, current = 0; at < text_length && current <= line; at++) {
        for (size_t i = 0; current + 2 >= line && i < sizeof culprits / sizeof *culprits; i++) {
            const size_t length = strlen(culprits[i][0]);
            if (length <= text_length - at && memcmp(text + at, culprits[i][0], length) == 0) {
                return culprits[i][1];
            }
        }
        current += text[at] == '\n';
    }
    return "";
}
