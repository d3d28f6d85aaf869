#include "words.h"

#include <ctype.h>
#include <iconv.h>
#include <stdint.h>
#include <string.h>

/* Returns the new length, or SIZE_MAX if the text is not UTF-16. */
static size_t from_utf16(const char *text, size_t length, char *result, size_t room) {
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1) {
        return SIZE_MAX;
    }
    char *from = (char *)text;
    char *to = result;
    const bool converted = iconv(converter, &from, &length, &to, &room) != SIZE_MAX;
    iconv_close(converter);
    return converted ? (size_t)(to - result) : SIZE_MAX;
}

static bool starts_with(const char *text, size_t length, const char *mark) {
    return length >= strlen(mark) && memcmp(text, mark, strlen(mark)) == 0;
}

bool words_open(word_reader *reader, const char *file, const char *text, size_t length,
                arena *memory, error *out) {
    const bool wide =
        starts_with(text, length, "\xff\xfe") || starts_with(text, length, "\xfe\xff");
    const size_t mark = starts_with(text, length, "\xef\xbb\xbf") ? 3 : 0;
    char *copy =
        wide ? arena_take(memory, length + 1, 2) : arena_copy(memory, text + mark, length - mark);
    if (!allocated(copy, out)) {
        return false;
    }
    length = wide ? from_utf16(text, length, copy, 2 * length) : length - mark;
    *reader = (word_reader){copy, {file, 1, 1}};
    return strlen(copy) == length ||
           fail_at(out, reader->where, "not a text file; save it as UTF-8");
}

static bool ends_line(const char *at) {
    return at[0] == '\n' || (at[0] == '\r' && at[1] != '\n');
}

static void step(word_reader *reader) {
    const bool continues_character = ((unsigned char)reader->next[1] & 0xc0) == 0x80;
    reader->where.line += ends_line(reader->next);
    reader->where.column =
        ends_line(reader->next) ? 1 : reader->where.column + !continues_character;
    reader->next++;
}

static void skip_gap(word_reader *reader) {
    bool in_comment = false;
    while (*reader->next != '\0' &&
           (in_comment || *reader->next == '#' || isspace((unsigned char)*reader->next))) {
        in_comment = !ends_line(reader->next) && (in_comment || *reader->next == '#');
        step(reader);
    }
}

static bool is_gap(char letter) {
    return letter == '\0' || letter == '#' || isspace((unsigned char)letter);
}

/* Moves the text up to the next gap to `end`. A # inside quotes is part of a name. */
static char *move_piece(word_reader *reader, char *end) {
    bool quoted = false;
    while (!is_gap(*reader->next) || (quoted && *reader->next == '#')) {
        quoted ^= *reader->next == '"';
        *end++ = *reader->next;
        step(reader);
    }
    skip_gap(reader);
    return end;
}

const char *words_next(word_reader *reader, position *where) {
    skip_gap(reader);
    *where = reader->where;
    char *word = reader->next;
    char *end = word;
    for (bool joined = true; joined && *reader->next != '\0';) {
        end = move_piece(reader, end);
        joined = end[-1] == '\\';
        end -= end[-1] == '\\';
        joined |= reader->next[0] == '\\' && is_gap(reader->next[1]);
    }
    if (end == word) {
        return nullptr;
    }
    *end = '\0';
    return word;
}
