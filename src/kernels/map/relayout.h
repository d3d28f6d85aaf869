/* For layouts that no engine takes: the tensors at fault are copied to unblocked ones, and outputs
 * back again. */
#ifndef KERNELS_MAP_RELAYOUT_H
#define KERNELS_MAP_RELAYOUT_H

#include "common/kernel.h"

/* Replaces the kernel's problem with one that `is_taken`, and adds the stages that fill its copies.
 * A problem whose tensors are all row-major must be taken. */
bool relayout_inputs(kernel *k, bool (*is_taken)(const rb_problem *problem));
/* Adds the stages that copy the results to the caller's tensors. */
void relayout_outputs(kernel *k);

#endif
