/* The items of a suite's `problems` lists, each a sweep, as read from YAML or from an id. */
#ifndef SPEC_SUITE_ITEMS_H
#define SPEC_SUITE_ITEMS_H

#include "core/fields.h"
#include "sweep.h"
#include "tensor_values.h"

typedef struct {
    position where;
    const char *name;
    const sweep_axis **axes; /* in the order of their fields */
    size_t axis_count;
    tensor_set *data;
    tensor_set *expect;
    double rtol;
    double atol;
    uint64_t inherited; /* a bit for each key that came from `defaults` */
    int64_t size;
} suite_item;

/* A zeroed list is an empty one. */
typedef struct {
    arena memory;
    npy_cache files;
    suite_item *items;
    size_t count;
    int64_t combinations;
} item_list;

/* The tree must outlive the list. */
bool items_add_tree(item_list *list, const tree *file, error *out);
bool items_add_id(item_list *list, const char *id, error *out);
void items_free(item_list *list);

/* Builds one combination of the item's sweep. */
bool item_build(const suite_item *item, int64_t index, rb_problem *problem, error *out);

/* Tensors of `data` and `expect` that some problem of an item has, as bits. */
typedef struct {
    uint32_t data;
    uint32_t expect;
} tensor_use;

/* Call the first on each of an item's problems, and the second after them all. */
bool item_check_values(const suite_item *item, const rb_problem *problem, tensor_use *used,
                       error *out);
bool item_check_use(const suite_item *item, tensor_use used, error *out);

#endif
