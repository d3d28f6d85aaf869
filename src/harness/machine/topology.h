/* The machine as hwloc sees it, cut down to the CPUs that this process may use. */
#ifndef MACHINE_TOPOLOGY_H
#define MACHINE_TOPOLOGY_H

#include "error.h"

#include <stddef.h>

typedef struct {
    struct hwloc_topology *hwloc; /* for the files of this folder only */
    bool is_real;                 /* false under HWLOC_SYNTHETIC, where binding does nothing */
    char cpu_model[128];
    /* Of the whole machine. */
    int packages, numa_nodes, l3_domains, core_kinds, cores, cpus;
    size_t memory_bytes;
    /* Within the cgroup's CPU set, the affinity mask and OMP_PLACES. */
    int usable_cores, usable_cpus;
    char usable_list[256]; /* such as "0-7,16-23" */
} topology;

/* Also frees the calling thread from any one place to which the OpenMP runtime has bound it. */
bool topology_load(topology *machine, error *out);
void topology_free(topology *machine);

/* Binds the calling thread to one CPU, or to every usable one. */
enum { ANY_CPU = -1 };
bool topology_bind_thread(const topology *machine, int cpu);

/* Reads the calling thread's binding back: up to `room` of its CPUs, and how many that was. */
int topology_thread_cpus(const topology *machine, int cpus[], int room);

/* Where memory lives: one of these, or a node's OS index. */
enum { NUMA_LOCAL = -1, NUMA_INTERLEAVE = -2 };
bool topology_has_node(const topology *machine, int node);
bool topology_bind_memory(const topology *machine, void *start, size_t bytes, int numa);

#endif
