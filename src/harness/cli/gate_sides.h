/* Turns the gate's command line into a program and options for each side. */
#ifndef CLI_GATE_SIDES_H
#define CLI_GATE_SIDES_H

#include "cli/command.h"
#include "gate/side.h"

/* `name` is the option that gives the side: "base" or "new". Start from {0}, and free the side even
 * after a failure. */
bool gate_side_read(const invocation *call, const char *name, gate_side *side, error *out);
void gate_side_free(gate_side *side);

#endif
