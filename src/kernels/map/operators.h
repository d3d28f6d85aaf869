/* Planners of the operators that are maps. */
#ifndef KERNELS_MAP_OPERATORS_H
#define KERNELS_MAP_OPERATORS_H

#include "map/map.h"

bool map_takes_layouts(const rb_problem *problem);
bool plan_binary(kernel *k);
bool plan_prelu(kernel *k);
bool plan_eltwise(kernel *k);

/* Shared with PReLU's weight gradient. */
bool needs_doubles(const rb_problem *problem);
bool plan_slope_gradient(kernel *k);

#endif
