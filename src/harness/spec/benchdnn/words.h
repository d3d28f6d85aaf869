/* Splits a batch file into words. */
#ifndef BENCHDNN_WORDS_H
#define BENCHDNN_WORDS_H

#include "spec/arena.h"

typedef struct {
    char *next;
    position where;
} word_reader;

/* Copies the text into the arena, as UTF-8 without a byte-order mark. */
bool words_open(word_reader *reader, const char *file, const char *text, size_t length,
                arena *memory, error *out);

/* The next word, with comments dropped and backslashes joined; null at the end. It lives in the
 * arena. */
const char *words_next(word_reader *reader, position *where);

#endif
