/* A sorted comparison, for people and for CI. The caller checks the stream for errors. Names and
 * notes stay plain text in each. */
#ifndef COMPARE_WRITERS_H
#define COMPARE_WRITERS_H

#include "compare/comparison.h"

#include <stdio.h>

/* These two list the worst cases, and count the rest. */
void write_terminal_table(FILE *stream, const comparison *self);
void write_markdown(FILE *stream, const comparison *self);

void write_junit(FILE *stream, const comparison *self);
void write_change_csv(FILE *stream, const comparison *self);

/* A change in words and figures. What is unknown is empty. */
typedef struct {
    char change[24];   /* "+5.2%" */
    char interval[48]; /* "+4.8% to +5.9%" */
    char times[SIDES][24];
    char setting[160]; /* "builtin avx2, 2 threads, cold" */
} change_text;

change_text change_in_words(const change *item);

#endif
