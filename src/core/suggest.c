#include "core/suggest.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_WORD = 40 };

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static int same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, replacements and swaps of neighbours that turn one word into the other. */
static size_t edit_distance(const char *a, const char *b) {
    const size_t rows = strnlen(a, LONGEST_WORD);
    const size_t columns = strnlen(b, LONGEST_WORD);
    size_t edits[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                edits[i][j] = i + j;
                continue;
            }
            edits[i][j] = smaller(smaller(edits[i - 1][j], edits[i][j - 1]) + 1,
                                  edits[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1])) {
                edits[i][j] = smaller(edits[i][j], edits[i - 2][j - 2] + 1);
            }
        }
    }
    return edits[rows][columns];
}

/* `kernel_size` and `padding` are near `kernel` and `pad`, though many edits away. */
static size_t distance(const char *word, const char *choice, size_t allowed) {
    const size_t shared = smaller(strlen(word), strlen(choice));
    const size_t edits = edit_distance(word, choice);
    return shared >= 3 && strncasecmp(word, choice, shared) == 0 ? smaller(edits, allowed) : edits;
}

suggestion suggest(const char *word, const char *const choices[], size_t count) {
    suggestion result = {"there is nothing to choose from"};
    const size_t allowed = strlen(word) <= 4 ? 1 : 2;
    size_t best = allowed + 1;
    for (size_t i = 0; i < count; i++) {
        const size_t edits = distance(word, choices[i], allowed);
        if (edits < best) {
            best = edits;
            snprintf(result.text, sizeof result.text, "did you mean '%s'?", choices[i]);
        }
    }
    size_t length = 0;
    for (size_t i = 0; best > allowed && i < count && length < sizeof result.text; i++) {
        length += (size_t)snprintf(result.text + length, sizeof result.text - length, "%s%s",
                                   i == 0 ? "choose from " : ", ", choices[i]);
    }
    return result;
}
