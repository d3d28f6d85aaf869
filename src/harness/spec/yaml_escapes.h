/* JSON spells a character beyond U+FFFF as two \u escapes, a surrogate pair. libyaml refuses those.
 */
#ifndef SPEC_YAML_ESCAPES_H
#define SPEC_YAML_ESCAPES_H

#include <stddef.h>

/* Rewrites each pair between double quotes as YAML's one \U escape, in UTF-8 or UTF-16 text. Spaces
 * after the closing quote make up the length, so what follows keeps its line and column. */
void join_surrogate_pairs(char *text, size_t length);

#endif
