/* One problem in benchdnn's terms, and its translation to and from ridgebench's. */
#ifndef BENCHDNN_CASE_H
#define BENCHDNN_CASE_H

#include "descriptor.h"

typedef struct {
    const driver *owner;
    const char *values[SWEPT_COUNT]; /* as a reproducer spells them; null if the driver lacks one */
    descriptor shape;
} benchdnn_case;

/* The driver, the options that are not defaults (or all, if `canonical`) and the descriptor. */
void case_write(const benchdnn_case *given, bool canonical, text_buffer *text);

/* The options from `first` on that are not defaults, each followed by a space. */
void case_write_options(const benchdnn_case *given, swept first, bool canonical, text_buffer *text);

typedef struct {
    const char *skip_reason; /* Null if it can run; otherwise the problem is left zeroed */
    swept culprit; /* after a failure: the option at fault, or SWEPT_COUNT for the descriptor */
} translation;

/* A message gives only the cause. */
bool case_to_problem(const benchdnn_case *given, rb_problem *problem, translation *result,
                     error *out);

/* Writes the benchdnn line that computes the same thing, or says why there is none. */
bool problem_to_benchdnn(const rb_problem *problem, const char *name, text_buffer *line,
                         error *out);

#endif
