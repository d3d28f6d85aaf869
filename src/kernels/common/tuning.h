/* The decisions that every planner takes from a problem's size and the machine's caches. */
#ifndef KERNELS_TUNING_H
#define KERNELS_TUNING_H

#include "common/cpu.h"
#include "common/kernel.h"

/* Bytes that one call reads and writes. */
int64_t problem_bytes(const rb_problem *problem);

/* Of the shared cache, as far as it is faster than memory. */
double shared_cache_bytes(const kernel *k);
/* Whether most of those bytes come from further away than the team's own or shared caches. */
bool is_beyond_private_caches(const kernel *k);
bool is_beyond_shared_cache(const kernel *k);
/* Whether some of a call's bytes come from memory, given that others use the shared cache too. */
bool crowds_shared_cache(const kernel *k);

/* Sets the kernel's thread count, to one or all. `effort` is the time that a call takes over the
 * time that merely streaming its bytes would, roughly. */
void choose_threads(kernel *k, double effort);
/* That ratio, for a kernel that does next to nothing to data in its own caches. */
static constexpr double LEAST_EFFORT = .75;
/* That ratio, for a call that takes one thread so many cycles. */
double effort_of_cycles(const kernel *k, double cycles);
/* Whether writing the output past the caches is worth a variant, and whether it is the pick. */
bool may_stream(const kernel *k, const rb_tensor *output);
bool streaming_pays(const kernel *k, double effort);
/* Whether a few streams in address order arrive as fast without software prefetches. */
bool hardware_fetches_ahead(const kernel *k);
/* Whether to prefetch in software, which `pays` says the planner would. */
bool choose_prefetch(kernel *k, bool pays);

/* In vector operations. Most CPUs with 512-bit vectors have one instruction for it. */
static inline double byte_shuffle_steps(const isa_loops *loops) {
    return loops->vector_bytes == 64 ? 2.5 : 6;
}

#endif
