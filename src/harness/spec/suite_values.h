/* What the YAML under each of a suite's keys means. */
#ifndef SPEC_SUITE_VALUES_H
#define SPEC_SUITE_VALUES_H

#include "core/fields.h"
#include "sweep.h"
#include "yaml_tree.h"

/* Adds the node's values to an axis whose key is a `field`, each as the text that the core reads.
 */
bool read_field_axis(const tree_node *node, sweep_axis *axis, arena *memory, error *out);

/* The key's index in `known`; or -1, with a message that suggests one. */
int find_key(const tree_node *key, const char *const known[], size_t count, error *out);

/* Checks that the node is a map with only known keys, and sets values[i] to what known[i] holds or
 * null. `usage` is the message for any other kind of node. */
bool read_keys(const tree_node *map, const char *const known[], size_t count, const char *usage,
               const tree_node *values[], error *out);

#endif
