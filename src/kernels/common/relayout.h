/* The slow path for layouts that no engine takes: tensors are copied to row-major ones, element by
 * element, and the outputs back again. */
#ifndef KERNELS_RELAYOUT_H
#define KERNELS_RELAYOUT_H

#include "common/kernel.h"

/* Replaces the kernel's problem with one on plain copies, and adds the stages that fill them. */
bool relayout_inputs(kernel *k);
/* Adds the stages that copy the results to the caller's tensors. */
void relayout_outputs(kernel *k);

#endif
