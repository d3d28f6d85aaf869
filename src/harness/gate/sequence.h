/* The gate's stopping rule for one case. It takes the logarithm of the new time over the base's,
 * one pair of processes at a time, until it has a verdict.
 *
 * A case that looks slower is only a suspect. Its pairs are then set aside, since they were picked
 * for looking bad, and fresh ones must show the slow-down at a risk shared among all the cases. */
#ifndef GATE_SEQUENCE_H
#define GATE_SEQUENCE_H

#include "compare/comparison.h"

enum { FIRST_LOOK = 8, LOOK_EVERY = 4, LAST_LOOK = 48 };

/* Start from {threshold, cases}. */
typedef struct {
    double threshold; /* as a fraction */
    size_t cases;     /* in the whole gate */
    bool is_suspect;
    int count;
    double log_ratios[LAST_LOOK];
} sequence;

/* CHANGE_UNMEASURED while it needs more pairs; after any other answer, add no more. */
change_kind sequence_add(sequence *self, double log_ratio);

/* With 99% bounds on each side. It needs at least one pair. */
estimate sequence_estimate(const sequence *self);

#endif
