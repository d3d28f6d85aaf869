/* A planned kernel: a list of stages, each a range of work units that the threads share evenly,
 * with a barrier between one stage and the next. A planner builds one through the calls here. */
#ifndef KERNELS_KERNEL_H
#define KERNELS_KERNEL_H

#include "common/loops.h"
#include "common/output.h"

#include <ridgebench/backend.h>

/* One thread's part of a stage. */
typedef struct {
    int64_t begin;
    int64_t end;
    int thread;
    char *scratch; /* the thread's own; see kernel_reserve_scratch */
} share;

/* Differs from each share to the next, and is never 0. It dates what is kept in scratch. */
static inline uint64_t share_serial(const char *scratch) {
    return *(const uint64_t *)scratch;
}

typedef enum {
    ON_TEAM,
    ON_CALLER, /* too small to be worth a barrier */
    AT_BIND    /* on the team, untimed */
} stage_kind;

typedef struct {
    void (*run)(const void *plan, const share *work);
    const void *plan;
    int64_t units;
    int64_t granule; /* shares begin at multiples of this; 0 means 1 */
    stage_kind kind;
} stage;

enum { MAX_STAGES = RB_ARG_COUNT + 6 };

typedef struct kernel {
    const rb_request *request;
    const rb_problem *problem; /* the request's, or its copy in plain layouts */
    const isa_loops *loops;
    rb_kernel_info *info; /* only while planning */
    rb_status status;

    /* Plans keep the addresses of these slots, which binding fills. */
    void *bound[RB_ARG_COUNT];
    void *buffers[RB_ARG_COUNT]; /* `bound`, except for tensors that have a plain copy */
    bool is_copy[RB_ARG_COUNT];

    int threads;
    int choices_left; /* the digits of the request's variant that no choice has used yet */
    bool has_runner_up;
    stage stages[MAX_STAGES];
    int stage_count;
    size_t scratch_bytes;
    char *scratch;
    struct allocation *allocations;
} kernel;

/* Zeroed, cache-line aligned, and freed with the kernel. Null, with the kernel marked as failed,
 * when out of memory. */
void *kernel_allocate(kernel *k, size_t bytes);
/* Returns the offset of that many bytes within every thread's scratch, which starts out zeroed.
 * Loops may read and write a vector past the end. */
size_t kernel_reserve_scratch(kernel *k, int64_t bytes);
void kernel_add_stage(kernel *k, stage added);
/* Always returns false. */
bool kernel_refuse(kernel *k, const char *reason);

/* Appends to the implementation's name. */
void kernel_name(kernel *k, const char *part);
/* One decision among `options`: `best` in variant 0, and each combination in some other variant.
 * How many options there are must not depend on an earlier decision. */
int kernel_choose(kernel *k, int options, int best);
/* For a choice of engine, which comes before any other. The runner-up gets a single variant, its
 * own pick. */
bool kernel_wants_runner_up(kernel *k);

/* The units [*begin, *end) of a stage that fall to one thread. */
void stage_split(const stage *work, int thread, int threads, int64_t *begin, int64_t *end);

bool kernel_finish_planning(kernel *k);
void kernel_bind(kernel *k, void *const buffers[RB_ARG_COUNT]);
void kernel_run(const kernel *k);
void kernel_free(kernel *k);

#endif
