/* The decisions that every planner takes from a problem's size and the machine's caches. */
#ifndef KERNELS_TUNING_H
#define KERNELS_TUNING_H

#include "common/kernel.h"

/* Bytes that one call reads and writes. */
int64_t problem_bytes(const rb_problem *problem);

/* Sets the kernel's thread count, to one or all. `effort` is the time that a call takes over the
 * time that merely streaming its bytes would, roughly. */
void choose_threads(kernel *k, double effort);
/* Whether to write the output past the caches. */
bool choose_streaming(kernel *k, const rb_tensor *output);
/* Whether to prefetch inputs in software. */
bool choose_prefetch(kernel *k);

#endif
