/* One side of a gate: a ridgebench executable with its options, and the processes made from it. */
#ifndef GATE_SIDE_H
#define GATE_SIDE_H

#include "results/reader.h"

#include <sys/types.h>

typedef struct {
    const char *label;
    const char *program;
    char **options; /* ended by null */
    pid_t sampler;  /* 0 when none is running */
    int channel;
} gate_side;

/* Runs `check` on the suites and adds its rows to `results`. `input` is its standard input, which
 * is rewound first, or null. A wrong result is a row, not a failure. */
bool side_check(const gate_side *side, char *const suites[], int suite_count, FILE *input,
                result_set *results, error *out);

/* A descriptor of the memory that the samplers share, or -1. */
int side_make_memory();

/* Starts a fresh sampler. It runs only while it answers a request, so that its spinning threads
 * never disturb the other side's turn. */
bool side_start(gate_side *side, int memory, error *out);
void side_stop(gate_side *side);

/* Has the sampler make the kernel of one of this side's rows, in place of the last. */
bool side_open(gate_side *side, const result_row *row, double timeout, error *out);

/* Gives it one turn. */
bool side_time(gate_side *side, double timeout, double *seconds, error *out);

#endif
