/* Gives a problem seeded inputs, and judges a kernel's outputs against the reference. All of it
 * may run on the current OpenMP team, and none of it depends on the team's size. */
#ifndef CHECK_CHECKER_H
#define CHECK_CHECKER_H

#include "spec/suite.h"

typedef enum {
    DATA_TYPICAL,
    DATA_EDGE,
    /* Typical, but for a problem that feeds on its own output (in place, `sum`): values chosen to
     * stay normal and finite over checker_safe_calls() calls in a row. */
    DATA_TIMING,
    /* As DATA_TIMING, for runs that are never verified: a large input repeats its first part, and
     * outputs are not poisoned. It costs little more than writing the memory. */
    DATA_UNCHECKED
} data_kind;

typedef enum { VERDICT_PASS, VERDICT_RELAXED, VERDICT_FAIL } verdict_kind;

typedef struct {
    verdict_kind kind;
    int64_t wrong_elements;
    int64_t checked_elements;
    double max_error;  /* the largest distance from the exact value, in stored units */
    char note[256];    /* one line: the fault, the relaxations needed, or that the data is weak */
    char detail[1024]; /* for a failure: coordinates with expected and actual values, a line each */
} verdict;

typedef struct checker checker;

/* The entry must outlive the checker. Null when out of memory. */
checker *checker_create(const suite_entry *entry, data_kind kind, uint64_t seed);
void checker_free(checker *state);

/* Buffers are indexed by rb_arg and hold rb_tensor_span() bytes. Writes every input, and poisons
 * the outputs and all gaps. Call it before each run that is to be verified. */
void checker_fill(checker *state, void *const buffers[RB_ARG_COUNT]);

/* Cheaper, for buffers whose inputs are still as filled: restores only the outputs, to poison or,
 * where the problem feeds on them, to their first values. */
void checker_reset_outputs(checker *state, void *const buffers[RB_ARG_COUNT]);

/* Calls that may follow a reset while timing before the next is due; INT64_MAX for no limit. */
int64_t checker_safe_calls(const checker *state);

/* After one run: checks every output element against the reference and `expect`, and that inputs,
 * padding and gaps are as they should be. `relaxations` holds the rb_relaxation bits allowed. */
void checker_verify(checker *state, void *const buffers[RB_ARG_COUNT], uint32_t relaxations,
                    verdict *out);

/* Writes the inputs, the outputs and the reference's values as PREFIX.NAME.npy. */
bool checker_dump(checker *state, void *const buffers[RB_ARG_COUNT], const char *prefix,
                  error *out);

#endif
