/* A suite: the user's input, validated whole, from which problems are expanded on demand. */
#ifndef SPEC_SUITE_H
#define SPEC_SUITE_H

#include "error.h"

#include <ridgebench/problem.h>

/* Stored values in logical order: none (count 0), one for all elements, or one each. */
typedef struct {
    const double *values;
    int64_t count;
} given_values;

/* One expanded problem, with what the suite said beside it. */
typedef struct {
    rb_problem problem;
    const char *id;
    const char *name; /* empty if it has none */
    given_values data[RB_ARG_COUNT];
    given_values expect[RB_ARG_COUNT];
    double rtol;
    double atol;
    const char *skip_reason; /* Null, or why the front end already knows that it cannot run */
} suite_entry;

typedef struct suite suite;

/* Each argument is a YAML file, a folder of them, a shipped suite's name, "-" or a problem id. */
suite *suite_load(int count, char *const arguments[], error *out);
/* The same for YAML text. Its `.npy` files are looked for beside `file_name`. */
suite *suite_parse(const char *file_name, const char *text, size_t length, error *out);
void suite_free(suite *loaded);

int64_t suite_size(const suite *loaded);

/* Expands problem `index`. The entry's pointers hold until the next call on this suite. */
void suite_get(suite *loaded, int64_t index, suite_entry *entry);

#endif
