/* "Did you mean": what to tell a user who gave a word that is not one of the choices. */
#ifndef CORE_SUGGEST_H
#define CORE_SUGGEST_H

#include <stddef.h>

typedef struct {
    char text[512];
} suggestion;

/* "did you mean 'kernel'?" if a choice is a likely misspelling away, and otherwise
 * "choose from a, b, c". Use it as in `fail(out, "unknown key; %s", suggest(...).text)`. */
suggestion suggest(const char *word, const char *const choices[], size_t count);

#endif
