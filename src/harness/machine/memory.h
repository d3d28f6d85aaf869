/* Mappings for tensors: aligned to huge pages, and fenced on both sides by pages that fault. */
#ifndef MACHINE_MEMORY_H
#define MACHINE_MEMORY_H

#include "machine/topology.h"

/* Tensors that all start on a page boundary compete for the same cache sets and alias in the store
 * buffer, so each timed one starts this much further into its page than the one before. */
enum { BUFFER_STAGGER = 1344 };

enum { PRIVATE_MEMORY = 0 };

typedef struct {
    const topology *machine;
    bool huge_pages;
    int numa; /* as for topology_bind_memory */
    int file; /* PRIVATE_MEMORY, or a file in memory on whose first pages every region lies */
} memory_policy;

/* Start from {0}. Every byte from `start` to `start + bytes` is usable, and neither neighbour. */
typedef struct {
    char *start;
    size_t bytes;
    void *mapping;
} region;

/* Keeps a region that is large enough, and otherwise maps a new one. False when out of memory. */
bool region_reserve(region *area, size_t bytes, const memory_policy *policy);
void region_release(region *area);
bool region_holds(const region *area, const void *start, size_t bytes);

/* Writes to each page from the member of the current team that an even split gives it to, so that
 * a new page lands on that thread's NUMA node. */
void first_touch(void *start, size_t bytes);

size_t round_up(size_t value, size_t multiple);

#endif
