/* The kinds of CPU that the planners' rules tell apart, whichever instruction set a kernel uses. */
#ifndef KERNELS_CPU_H
#define KERNELS_CPU_H

typedef struct {
    /* Starting and joining a team takes about as long as one core needs to stream so many vectors.
     */
    double team_cost_vectors;
    bool has_line_wide_vectors;
    /* Its shared cache lies across a mesh, and serves a core at most about twice as fast as memory
     * does. */
    bool has_mesh;
} cpu_kind;

const cpu_kind *this_cpu();

#endif
