/* The last step in loading a YAML map. */
#ifndef SPEC_YAML_MAP_H
#define SPEC_YAML_MAP_H

#include "arena.h"
#include "yaml_tree.h"

/* Takes a map whose `items` are still keys and values in turn. Separates the two, refuses duplicate
 * keys, and replaces a `<<` key with the pairs that it brings in. */
bool tree_pair_up(tree_node *map, arena *memory, error *out);

#endif
