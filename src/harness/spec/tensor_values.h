/* The values under a suite's `data` and `expect` keys. */
#ifndef SPEC_TENSOR_VALUES_H
#define SPEC_TENSOR_VALUES_H

#include "arena.h"
#include "npy.h"
#include "suite.h"
#include "yaml_tree.h"

typedef struct {
    position where;
    const char *file; /* Null unless the values came from one */
    npy_array array;  /* rank 0 for one value that stands for all; no values if none were given */
    unsigned checked_types; /* a bit for each rb_type known to take every value */
} tensor_values;

typedef struct {
    bool is_expect;
    tensor_values *tensors[RB_ARG_COUNT];
} tensor_set;

/* The .npy files read so far, so that each is held once. A zeroed one is empty. */
typedef struct {
    struct npy_file *newest;
} npy_cache;

void npy_cache_free(npy_cache *cache);

tensor_set *read_tensor_set(const tree_node *map, bool is_expect, npy_cache *cache, arena *memory,
                            error *out);

/* Gives the problem the values of those tensors that it has. `set` may be null. */
void give_values(const tensor_set *set, const rb_problem *problem,
                 given_values given[RB_ARG_COUNT]);

/* Checks that what give_values would give fits the problem's shapes and, if `exact`, its types.
 * Sets a bit in `used` for each such tensor. */
bool check_values(const tensor_set *set, const rb_problem *problem, bool exact, uint32_t *used,
                  error *out);

/* Refuses a tensor that was given but whose bit is not in `used`. */
bool check_all_used(const tensor_set *set, uint32_t used, error *out);

#endif
