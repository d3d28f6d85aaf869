#include "cli/values.h"

#include <core/suggest.h>
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

bool parse_word(const char *text, const char *const words[], int *index, error *out) {
    int count = 0;
    for (; words[count]; count++) {
        if (strcasecmp(text, words[count]) == 0) {
            *index = count;
            return true;
        }
    }
    return fail(out, "'%s' is not known; %s", text, suggest(text, words, (size_t)count).text);
}

bool parse_switch(const char *text, bool *value, error *out) {
    static const char *const words[] = {"on", "off", "true", "false", "yes", "no", nullptr};
    int index = 0;
    if (!parse_word(text, words, &index, out)) {
        return false;
    }
    *value = index % 2 == 0;
    return true;
}

bool parse_whole(const char *text, int64_t low, int64_t high, int64_t *value, error *out) {
    char *end = nullptr;
    errno = 0;
    *value = strtoll(text, &end, 10);
    return (end != text && !*end && errno == 0 && *value >= low && *value <= high) ||
           fail(out, "'%s' is not a whole number from %" PRId64 " to %" PRId64, text, low, high);
}

bool parse_duration(const char *text, double *seconds, error *out) {
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"us", 1e-6}, {"ms", 1e-3}, {"s", 1}, {"min", 60}, {"m", 60}, {"h", 3600}};
    const double longest = 1e7;
    char *unit = nullptr;
    const double number = strtod(text, &unit);
    unit += strspn(unit, " ");
    for (size_t i = 0; i < sizeof units / sizeof units[0]; i++) {
        *seconds = number * units[i].seconds;
        if (strcasecmp(unit, units[i].name) == 0 && *seconds > 0 && *seconds < longest) {
            return true;
        }
    }
    return fail(out, "'%s' is not a time; give a positive number and a unit, such as 200ms or 1.5s",
                text);
}

bool parse_percent(const char *text, double *fraction, error *out) {
    char *end = nullptr;
    const double percent = strtod(text, &end);
    const char *unit = end + strspn(end, " ");
    if (end == text || (unit[0] && strcmp(unit, "%") != 0) || !(percent > 0 && percent <= 1000)) {
        return fail(out, "'%s' is not a percentage above 0 and up to 1000, such as 2.5%%", text);
    }
    if (!unit[0] && percent < 1) {
        return fail(out, "'%s' is ambiguous; write %g%% or %g%%", text, percent, 100 * percent);
    }
    *fraction = percent / 100;
    return true;
}

bool parse_regex(const char *text, regex_t *pattern, error *out) {
    const int code = regcomp(pattern, text, REG_EXTENDED | REG_NOSUB);
    if (code == 0) {
        return true;
    }
    char cause[128];
    regerror(code, pattern, cause, sizeof cause);
    return fail(out, "'%s' is not a regular expression: %s", text, cause);
}

bool add_once(char *list, size_t size, int capacity, int *count, const char *item, error *out) {
    for (int i = 0; i < *count; i++) {
        if (strcmp(list + (size_t)i * size, item) == 0) {
            return true;
        }
    }
    if (*count == capacity || strlen(item) >= size) {
        return fail(out, "at most %d may be given, each shorter than %zu bytes", capacity, size);
    }
    memcpy(list + (size_t)(*count)++ * size, item, strlen(item) + 1);
    return true;
}

bool parse_items(const char *text, bool (*take)(void *target, const char *item, error *out),
                 void *target, error *out) {
    char *copy = strdup(text);
    bool ok = copy || fail(out, "out of memory");
    for (char *rest = copy, *item; ok && (item = strsep(&rest, ","));) {
        item += strspn(item, " \t");
        for (char *end = item + strlen(item); end > item && isspace((unsigned char)end[-1]);) {
            *--end = '\0';
        }
        ok = *item ? take(target, item, out) : fail(out, "'%s' has an empty item", text);
    }
    free(copy);
    return ok;
}
