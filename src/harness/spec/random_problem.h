/* Seeded random problems over every operator, direction, type, layout, rank, stride, broadcast
 * pattern, quantization and post-op. About half are plain ones, of the kinds that have fast paths.
 */
#ifndef SPEC_RANDOM_PROBLEM_H
#define SPEC_RANDOM_PROBLEM_H

#include <ridgebench/problem.h>

#define RANDOM_MAX_SIZE (INT64_C(1) << 36)

typedef struct {
    uint64_t seed;
    /* Elements of the larger of the source and the output: 1 <= min_size <= max_size. */
    int64_t min_size;
    int64_t max_size;
} random_options;

/* Depends on the options and the index alone, on every machine. */
void random_problem(const random_options *options, int64_t index, rb_problem *problem);

#endif
