/* Compares each host with its fellows: the other hosts that have the same CPU model. */
#ifndef REPORT_NODES_H
#define REPORT_NODES_H

#include "results/reader.h"

/* A speed is a geometric mean, over the rows that fellows ran too, of the fellows' median time
 * divided by this host's. It is NaN where there is no such row. */
typedef struct {
    const char *host;
    const char *cpu;
    size_t shared_rows;
    double speed;
    double memory_speed; /* over those rows alone that work out of DRAM */
    bool slow;
} node;

/* In order of CPU model and host. The text belongs to the results. Release with free(nodes). */
typedef struct {
    node *nodes;
    size_t count;
} node_list;

/* A node is slow if either speed falls short of 1 by more than `tolerance`. False when out of
 * memory. */
bool nodes_compare(const result_set *results, double tolerance, node_list *out);

#endif
