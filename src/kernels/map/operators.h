/* Planners of the operators that are maps. */
#ifndef KERNELS_MAP_OPERATORS_H
#define KERNELS_MAP_OPERATORS_H

#include "map/map.h"

bool map_takes_layouts(const rb_problem *problem);
bool plan_binary(kernel *k);
bool plan_prelu(kernel *k);
bool plan_eltwise(kernel *k);

/* False if the types make every term of the weights' gradient zero. */
bool has_slope_terms(const rb_problem *problem);
/* The rest of PReLU's backward pass, given the map of the source's gradient. */
bool plan_shared_slopes(kernel *k, const map_plan *source_gradient);

#endif
