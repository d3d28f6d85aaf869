/* Shows text from users and plug-ins on a terminal, where it must not act as a control sequence. */
#ifndef RESULTS_TERMINAL_H
#define RESULTS_TERMINAL_H

#include <stdio.h>

/* The bytes of the UTF-8 character at `text`, or 0 if it is a control or is not well formed. XML
 * may hold the same characters. */
int plain_character_length(const char *text);

/* Prints UTF-8 text with each other byte as '?', padded with spaces to `width` columns. */
void print_plain(FILE *stream, const char *text, int width);

/* The same for text of several lines, each after `indent` and ended by a newline. */
void print_plain_lines(FILE *stream, const char *indent, const char *text);

#endif
