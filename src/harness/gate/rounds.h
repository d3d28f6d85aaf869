/* Times the two sides of a gate against each other, until each case has its verdict. */
#ifndef GATE_ROUNDS_H
#define GATE_ROUNDS_H

#include "compare/comparison.h"
#include "gate/side.h"

typedef struct {
    double deadline; /* by seconds_now(); infinite for none */
    double timeout;  /* for one turn; 0 to go by the problem's size */
    bool shows_progress;
} round_limits;

/* Judges every CHANGE_UNMEASURED case that it can. Each round starts a fresh process for each side
 * and takes one pair of times from every case still open. It fails if a process cannot be started,
 * or once interrupt_requested(). */
bool gate_rounds(comparison *result, gate_side sides[SIDES], const round_limits *limits,
                 error *out);

#endif
