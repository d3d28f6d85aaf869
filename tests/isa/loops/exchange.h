/* What the judge, on the host, and the runner, perhaps under an emulator, pass through files. Both
 * are little-endian and 64-bit, so structs travel as they are.
 *
 * The runner reads trials: an rb_problem, then its buffers. For each run it writes an attempt, then
 * an outcome, then the buffers if that is OUTCOME_NEW. */
#ifndef TESTS_ISA_EXCHANGE_H
#define TESTS_ISA_EXCHANGE_H

#include "support.h"

#include <ridgebench/backend.h>
#include <stdio.h>

typedef struct {
    int32_t trial;
    int32_t threads;
    int32_t variant;
    page_edge edge;
    rb_kernel_info info;
} attempt;

/* Most variants leave the same bytes as the one before, and those need no second verdict. */
enum { OUTCOME_NEW = 'n', OUTCOME_SAME = 's' };

/* A problem's buffers. The size is 0 for one that is unused, or is the source's in place. */
typedef struct {
    void *buffers[RB_ARG_COUNT];
    size_t sizes[RB_ARG_COUNT];
} buffer_set;

buffer_set buffers_allocate(const rb_problem *problem);
void buffers_free(buffer_set *set);
bool buffers_read(buffer_set *set, FILE *from);
void buffers_write(const buffer_set *set, FILE *to);

#endif
