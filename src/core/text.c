#include "core/text.h"

#include "core/types.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static slice trimmed(const char *start, size_t length) {
    while (length > 0 && isspace((unsigned char)start[0])) {
        start++;
        length--;
    }
    while (length > 0 && isspace((unsigned char)start[length - 1])) {
        length--;
    }
    return (slice){start, length};
}

slice slice_of(const char *string) {
    return trimmed(string, strlen(string));
}

/* Takes `length` bytes off the front, and the separator after them. */
static slice cut_at(slice *rest, size_t length) {
    if (rest->start == nullptr) {
        return (slice){"", 0};
    }
    const slice part = trimmed(rest->start, length);
    *rest = length < rest->length ? (slice){rest->start + length + 1, rest->length - length - 1}
                                  : (slice){nullptr, 0};
    return part;
}

slice slice_cut(slice *rest, char separator) {
    size_t length = 0;
    while (length < rest->length && rest->start[length] != separator) {
        length++;
    }
    return cut_at(rest, length);
}

slice slice_cut_link(slice *rest) {
    size_t length = 0;
    for (; length < rest->length; length++) {
        const char *at = rest->start + length;
        const bool is_sign =
            length + 1 < rest->length && (isdigit((unsigned char)at[1]) || at[1] == '.');
        if (*at == '+' && !is_sign) {
            break;
        }
    }
    return cut_at(rest, length);
}

static int lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool slice_is(slice part, const char *word) {
    return slice_drop_prefix(&part, word) && part.length == 0;
}

bool slice_drop_prefix(slice *part, const char *prefix) {
    size_t length = 0;
    for (; prefix[length] != '\0'; length++) {
        if (length == part->length || lower(part->start[length]) != lower(prefix[length])) {
            return false;
        }
    }
    *part = (slice){part->start + length, part->length - length};
    return true;
}

bool slice_to_real(slice part, double *value) {
    char copy[128];
    if (part.length == 0 || part.length >= sizeof copy) {
        return false;
    }
    memcpy(copy, part.start, part.length);
    copy[part.length] = '\0';
    char *dot = copy + (copy[0] == '-' || copy[0] == '+');
    if (strcasecmp(dot, ".inf") == 0 || strcasecmp(dot, ".nan") == 0) {
        memmove(dot, dot + 1, sizeof "inf");
    }
    char *end = nullptr;
    errno = 0;
    *value = strtod(copy, &end);
    const bool overflowed = errno == ERANGE && isinf(*value);
    return *end == '\0' && !overflowed && strpbrk(copy, "xX(") == nullptr;
}

bool slice_to_whole(slice part, int64_t *value) {
    /* Nearly every number is a few digits, and a large sweep reads millions of them. */
    size_t digits = 0;
    for (*value = 0;
         digits < part.length && digits < 15 && isdigit((unsigned char)part.start[digits]);
         digits++) {
        *value = *value * 10 + (part.start[digits] - '0');
    }
    if (digits > 0 && digits == part.length) {
        return true;
    }
    double real = 0;
    if (!slice_to_real(part, &real) || real != floor(real) || isinf(real)) {
        return false;
    }
    /* Too large for any limit, yet safe to add to: the caller's range check names the fault. */
    *value = (int64_t)fmax(-0x1p60, fmin(real, 0x1p60));
    return true;
}

bool slice_to_flag(slice part, bool *value) {
    static const char *const words[] = {"false", "true", "no", "yes", "off",
                                        "on",    "0",    "1",  "n",   "y"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        if (slice_is(part, words[i])) {
            *value = i % 2 == 1;
            return true;
        }
    }
    return false;
}

int slice_to_axes(slice part, int64_t values[RB_MAX_RANK]) {
    static const char times_sign[] = "\xc3\x97";
    int count = 0;
    for (bool more = true; more; count++) {
        const char *start = part.start;
        size_t length = 0;
        more = false;
        for (; part.length > 0 && !more; length += !more) {
            more = slice_drop_prefix(&part, "x") || slice_drop_prefix(&part, times_sign);
            part = more ? part : (slice){part.start + 1, part.length - 1};
        }
        int64_t value = 0;
        if (!slice_to_whole(trimmed(start, length), &value)) {
            return 0;
        }
        if (count < RB_MAX_RANK) {
            values[count] = value;
        }
    }
    return count;
}

text_buffer text_begin(char storage[PROBLEM_TEXT_SIZE]) {
    storage[0] = '\0';
    return (text_buffer){storage, 0};
}

void text_add(text_buffer *text, const char *string) {
    const size_t length = strnlen(string, PROBLEM_TEXT_SIZE - 1 - text->length);
    memcpy(text->start + text->length, string, length);
    text->length += length;
    text->start[text->length] = '\0';
}

void text_format(text_buffer *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text->start + text->length, PROBLEM_TEXT_SIZE - text->length, format, arguments);
    va_end(arguments);
    text->length += strlen(text->start + text->length);
}

void text_add_axes(text_buffer *text, const int64_t values[], int count) {
    for (int i = 0; i < count; i++) {
        text_format(text, i == 0 ? "%" PRId64 : "x%" PRId64, values[i]);
    }
}

void text_add_real(text_buffer *text, double value, rb_type type) {
    if (value == floor(value) && fabs(value) < 1e10) {
        text_format(text, "%" PRId64, (int64_t)value);
        return;
    }
    char digits[32];
    int precision = 3;
    do {
        snprintf(digits, sizeof digits, "%.*g", precision++, value);
    } while (precision <= 17 && type_round(type, strtod(digits, nullptr)) != value);
    char *plus = strchr(digits, '+');
    if (plus != nullptr) {
        memmove(plus, plus + 1, strlen(plus));
    }
    text_add(text, digits);
}

short_text axes_text(const int64_t values[], int count) {
    short_text result;
    text_buffer text = text_begin(result.text);
    text_add_axes(&text, values, count);
    return result;
}
