/* The little that is done with a YAML file's raw text, before libyaml reads it or after it fails.
 */
#ifndef SPEC_YAML_TEXT_H
#define SPEC_YAML_TEXT_H

#include <stddef.h>

/* JSON spells a character beyond U+FFFF as two \u escapes, which libyaml refuses. This rewrites
 * each such pair between double quotes as YAML's one \U escape, in UTF-8 or UTF-16 text. Spaces
 * after the closing quote make up the length, so what follows keeps its line and column. */
void join_surrogate_pairs(char *text, size_t length);

/* A clause that names what an editor or a web page left on this line, counted from 0, or on the two
 * before it; else empty. */
const char *advice_near(const char *text, size_t text_length, size_t line);

#endif
