/* From a word that a user typed to the enumerator that it names. */
#ifndef CORE_LOOKUP_H
#define CORE_LOOKUP_H

#include "core/names.h"
#include "core/suggest.h"
#include "core/text.h"

typedef enum { NAMES_OP, NAMES_ALG, NAMES_DIR, NAMES_TYPE, NAMES_ARG } name_kind;

/* The enumerator with this name or synonym, in any letter case; -1 if there is none. */
int name_find(name_kind kind, slice word);

/* Suggests among the enumerators whose bit is set in `allowed`. */
suggestion name_suggest(name_kind kind, slice word, uint64_t allowed);

#define NAME_BIT(enumerator) (UINT64_C(1) << (enumerator))
#define NAME_RANGE(first, last) (NAME_BIT((last) + 1) - NAME_BIT(first))
#define ALL_NAMES UINT64_MAX
#define FUNCTION_NAMES NAME_RANGE(RB_RELU, RB_ALG_COUNT - 1)
#define POST_OP_NAMES (NAME_RANGE(RB_ADD, RB_ALG_COUNT - 1) & ~NAME_BIT(RB_SELECT))

#endif
