/* The canonical spelling of each enumeration, as suites, ids and results use it, and the other
 * spellings that are understood. */
#ifndef CORE_NAMES_H
#define CORE_NAMES_H

#include "core/suggest.h"
#include "core/text.h"

const char *op_name(rb_op op);
const char *alg_name(rb_alg alg); /* empty for RB_NO_ALG */
const char *dir_name(rb_dir dir);
const char *type_name(rb_type type);

/* "src", "src1", ... "diff_src1", then "post0", "post1" ... for the post-ops' operands. */
const char *arg_name(rb_arg arg);

typedef enum { NAMES_OP, NAMES_ALG, NAMES_DIR, NAMES_TYPE, NAMES_ARG } name_kind;

/* The enumerator with this name or synonym, in any letter case; -1 if there is none. */
int name_find(name_kind kind, slice word);

/* Suggests among the enumerators whose bit is set in `allowed`. */
suggestion name_suggest(name_kind kind, slice word, uint64_t allowed);

#define NAME_BIT(enumerator) (UINT64_C(1) << (enumerator))
#define NAME_RANGE(first, last) (NAME_BIT((last) + 1) - NAME_BIT(first))
#define ALL_NAMES UINT64_MAX

#endif
