/* The box engine, which pools anything. It cuts the results into tiles, and makes each in a few
 * passes that pool one or more axes at a time. The first pass reads the box of sources that the
 * tile needs, the last writes the results, and between them the box is in scratch. A gradient is
 * made the same way, with the outputs' gradient as the sources. */
#ifndef KERNELS_BOX_H
#define KERNELS_BOX_H

#include "pool/pool.h"

typedef struct {
    double cycles; /* roughly, on one thread; infinite if there is no such way */
    bool scatters;
    bool converts_first; /* in a pass that pools nothing */
    bool inner_first;
    unsigned joins; /* bit i: the pooled axis i, in the order taken, shares a pass with the next */
} box_way;

typedef struct {
    box_way best;
    box_way second;
} box_ways;

/* Whether the engine takes the problem: its smallest tile is not too large. */
bool fits_boxes(const rb_problem *problem);
/* Ways of more than `most` cycles may be left out, which saves much of the time to plan. */
box_ways find_box_ways(kernel *k, double most);
bool plan_boxes(kernel *k, const box_ways *ways);

#endif
