/* What Linux grants this process, and how busy the machine is, from /proc and /sys. */
#ifndef MACHINE_RESOURCES_H
#define MACHINE_RESOURCES_H

#include <stddef.h>

/* The tightest limits on the process's cgroup and those above it, under version 1 or 2; infinite
 * where there is none. `root` is put before every path, and is "" outside tests. */
double cgroup_cpu_quota(const char *root); /* in CPUs */
double cgroup_memory_limit(const char *root);

/* Bytes that can be had without swapping or passing a limit. */
double memory_available();

/* Seconds of CPU time so far, summed over the machine's CPUs. */
typedef struct {
    double total;
    double stolen; /* by the hypervisor */
    double others; /* used by any process but this one and its ended children */
} cpu_times;

cpu_times cpu_times_now();

/* The first line of a file, without its newline. False if it cannot be read. */
bool read_first_line(const char *path, char *line, size_t size);

#endif
