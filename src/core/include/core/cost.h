/* The least that any kernel must move and compute for a problem: the two sides of its roofline. */
#ifndef CORE_COST_H
#define CORE_COST_H

#include <ridgebench/problem.h>

typedef struct {
    /* Bytes as stored, by rb_arg: block padding counts; gaps between strided rows, and input that
     * no window needs, do not. None is larger than its tensor's rb_tensor_span(). The output of a
     * problem with a `sum` post-op is both read and written. */
    int64_t read[RB_ARG_COUNT];
    int64_t written[RB_ARG_COUNT];
    /* Max pooling's record of its winners, written in training and read by the backward pass: for
     * each output, 1 byte for windows of up to 256 taps and 4 for larger ones. */
    int64_t workspace_read;
    int64_t workspace_written;
    int64_t bytes; /* the sum of all the above */
    int64_t ops;
} cost;

cost problem_cost(const rb_problem *problem);

#endif
