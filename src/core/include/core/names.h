/* The canonical spelling of each enumeration, as suites, ids and results use it. */
#ifndef CORE_NAMES_H
#define CORE_NAMES_H

#include <ridgebench/problem.h>

const char *op_name(rb_op op);
const char *alg_name(rb_alg alg); /* empty for RB_NO_ALG */
const char *dir_name(rb_dir dir);
const char *type_name(rb_type type);

/* "src", "src1", ... "diff_src1", then "post0", "post1" ... for the post-ops' operands. */
const char *arg_name(rb_arg arg);

#endif
