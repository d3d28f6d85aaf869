/* What the pass loop takes. A pass pools a box along one axis. The planner has worked out where
 * each lane of each vector of results comes from, so borders, strides, dilation, gaps and short
 * rows are all the same to the loop. Offsets are in bytes. */
#ifndef KERNELS_BOX_SCHEDULE_H
#define KERNELS_BOX_SCHEDULE_H

#include "box/lanes.h"
#include "common/numbers.h"

/* One tap of a whole vector of results, whose sources lie side by side. */
typedef struct {
    int32_t offset;
    int32_t number;
} straight_move;

/* One tap of some of its lanes, whose sources lie within two vectors. */
typedef struct {
    int32_t sources[WIDEST_VECTOR / 4]; /* a shuffle of 16- or 32-bit lanes; -1 where none */
    int32_t offset;
    int32_t number;
    int32_t sharing; /* how many moves, from this one on, read the same two vectors */
} shuffled_move;

/* One vector of results. */
typedef struct {
    int32_t from;
    int32_t to;
} pass_step;

/* The steps that make the same moves. */
typedef struct {
    const straight_move *straight;
    const shuffled_move *shuffled;
    pass_step *steps;
    int32_t straight_count;
    int32_t shuffled_count;
    int32_t step_count;
} pass_pattern;

typedef struct {
    const pass_pattern *patterns;
    int64_t count;
} pass_schedule;

/* It reads up to two vectors past the sources, and writes up to one past the results. */
typedef struct box_pass {
    lane_form form;
    const pass_schedule *schedule;
    const char *from;
    char *to;
} box_pass;

#endif
