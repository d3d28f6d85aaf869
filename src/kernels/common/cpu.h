/* The kinds of CPU that the planners' rules tell apart, whichever instruction set a kernel uses. */
#ifndef KERNELS_CPU_H
#define KERNELS_CPU_H

typedef struct {
    /* The vectors that one core streams in the time it takes to start and join a team. */
    double team_cost_vectors;
    /* Of the last-level cache, as far as it is faster than memory; unless that lies on a mesh. */
    double cache_share;
    bool has_line_wide_vectors;
    /* Its shared cache serves a core at most about twice as fast as memory does. */
    bool has_mesh;
    /* Its own prefetchers lose track of a loop that reads a few short rows in turn. */
    bool has_weak_prefetchers;
    /* It takes each vector in two halves, and is slow to move lanes between them. */
    bool splits_vectors;
} cpu_kind;

const cpu_kind *this_cpu();

#endif
