/* Chooses the CPUs of a team of threads, and knows the caches that they reach. */
#ifndef MACHINE_PLACEMENT_H
#define MACHINE_PLACEMENT_H

#include "machine/topology.h"

#include <ridgebench/backend.h>

enum { MAX_THREADS = 2048, CACHE_LEVELS = 3 };

/* Both policies take one CPU of every core, fastest kind of core first, before any SMT sibling.
 * Compact fills a cache domain before the next; spread deals threads out over sockets, NUMA nodes
 * and cache domains. */
typedef enum { PIN_COMPACT, PIN_SPREAD, PIN_NONE, PIN_LIST } pin_policy;

typedef struct {
    pin_policy policy;
    int count; /* of `cpus`, for PIN_LIST */
    int cpus[MAX_THREADS];
} pinning;

typedef struct {
    int threads;
    bool pinned;
    int cpus[MAX_THREADS]; /* each thread's OS index; unpinned, where it is taken to run */
    size_t level_bytes[CACHE_LEVELS]; /* all the L1, L2 and L3 that the team reaches; 0 for none */
    rb_caches caches;
} placement;

/* With more threads than CPUs, it goes round again. Fails if a listed CPU is not usable. */
bool placement_choose(const topology *machine, const pinning *pin, int threads, placement *chosen,
                      error *out);

/* The first level that holds so many bytes: 0 for L1, up to CACHE_LEVELS for memory. */
int placement_level(const placement *team, size_t bytes);
const char *level_name(int level);

/* All the team's cache, which may hold different data at each level. */
size_t placement_cache_bytes(const placement *team);

#endif
