/* Shows text from users and plug-ins on a terminal, where it must not act as a control sequence. */
#ifndef RESULTS_TERMINAL_H
#define RESULTS_TERMINAL_H

#include <stdio.h>

/* Prints UTF-8 text with each control character as '?', padded with spaces to `width` columns. */
void print_plain(FILE *stream, const char *text, int width);

/* The same for text of several lines, each after `indent` and ended by a newline. */
void print_plain_lines(FILE *stream, const char *indent, const char *text);

#endif
