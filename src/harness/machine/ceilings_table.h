/* Measures what a team can do at best: bandwidth at each level of memory, and arithmetic. */
#ifndef MACHINE_CEILINGS_TABLE_H
#define MACHINE_CEILINGS_TABLE_H

#include "machine/memory.h"
#include "machine/placement.h"

#include <builtin.h>

typedef enum { CEILINGS_QUICK, CEILINGS_FULL, CEILINGS_OFF } ceilings_effort;

typedef struct {
    ceilings_effort effort;
    size_t most_bytes; /* a level that needs a much larger buffer is left out; 0 for no limit */
} ceilings_request;

/* An add makes two reads for each write. */
typedef enum { TRAFFIC_READ, TRAFFIC_WRITE, TRAFFIC_COPY, TRAFFIC_ADD, TRAFFIC_COUNT } traffic;

/* 0 where the machine has no such level or ISA, or the level was left out. */
typedef struct {
    int threads;
    size_t working_set[CACHE_LEVELS + 1];
    double gbps[CACHE_LEVELS + 1][TRAFFIC_COUNT]; /* of bytes read plus bytes written */
    double gops[ISA_COUNT][RB_TYPE_COUNT];
} ceilings_table;

const char *traffic_name(traffic kind);

/* A working set so large that the team's caches hardly help with it. */
size_t beyond_cache_bytes(const placement *team);

/* On the current team, which `team` describes. False when out of memory. */
bool ceilings_measure(const placement *team, const memory_policy *policy, ceilings_request request,
                      ceilings_table *table);

/* The current team's operations a second: the best of a few trials of some 50 microseconds. */
double peak_measure(const char *isa, rb_type type, int trials);

#endif
