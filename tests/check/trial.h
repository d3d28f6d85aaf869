/* One problem, with a checker and buffers, for the faulty backend to run on. */
#ifndef TESTS_TRIAL_H
#define TESTS_TRIAL_H

#include "check/checker.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

typedef struct {
    suite *loaded;
    suite_entry entry;
    checker *state;
    void *buffers[RB_ARG_COUNT];
} trial;

/* Leaves the buffers filled. */
void trial_open(trial *self, const char *id, data_kind kind);
void trial_close(trial *self);

/* Starts again with a new checker, as after a change to `entry`. */
void trial_restart(trial *self, data_kind kind, uint64_t seed);

/* Runs the backend once with the fault named, or "" for none. */
void trial_run(trial *self, const char *fault);
verdict trial_verify(trial *self, uint32_t relaxations);

/* All of the above. */
verdict verdict_on(const char *id, data_kind kind, const char *fault, uint32_t relaxations);

/* The element of a buffer at a logical index. */
double trial_value(const trial *self, rb_arg arg, int64_t index);

#endif
