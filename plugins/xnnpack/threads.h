/* XNNPACK's thread pool, on the host's CPUs. Kernels with one thread count share a pool. */
#ifndef XNNPACK_THREADS_H
#define XNNPACK_THREADS_H

#include <pthreadpool.h>
#include <ridgebench/backend.h>

typedef struct team team;

/* Null if the threads cannot be started or pinned. */
team *team_acquire(const rb_request *request);
void team_release(team *members);

/* Null for a team of one, which XNNPACK takes to mean the calling thread. */
pthreadpool_t team_pool(const team *members);

/* Returns once the workers use no CPU time. */
void team_rest(const team *members);

#endif
