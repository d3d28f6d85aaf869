#include "yaml_map.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const tree_node *key;
    const tree_node *value;
    size_t priority; /* the map's own pairs come first, then the merged ones in order */
} pair;

static int by_priority(const void *a, const void *b) {
    const pair *left = a;
    const pair *right = b;
    return (left->priority > right->priority) - (left->priority < right->priority);
}

static int by_key(const void *a, const void *b) {
    const int order = strcmp(((const pair *)a)->key->text, ((const pair *)b)->key->text);
    return order != 0 ? order : by_priority(a, b);
}

/* A list of the maps that `<<` names; empty if there is no such key. */
static bool find_merged(const tree_node *map, tree_node *merged, error *out) {
    *merged = (tree_node){.kind = TREE_LIST};
    for (size_t i = 0; i < map->count; i += 2) {
        const tree_node *key = map->items[i];
        const tree_node *value = map->items[i + 1];
        if (key->kind != TREE_SCALAR) {
            return fail_at(out, key->where, "a key must be a word, not a list or a map");
        }
        if (strcmp(key->text, "<<") == 0) {
            *merged = value->kind == TREE_LIST
                          ? *value
                          : (tree_node){.count = 1, .items = &map->items[i + 1]};
            merged->where = key->where;
        }
    }
    for (size_t i = 0; i < merged->count; i++) {
        if (merged->items[i]->kind != TREE_MAP) {
            return fail_at(out, merged->where, "<< takes a map or a list of maps, such as *name");
        }
    }
    return true;
}

static pair *gather(const tree_node *map, const tree_node *merged, size_t *count) {
    size_t room = map->count / 2 + 1;
    for (size_t i = 0; i < merged->count; i++) {
        room += merged->items[i]->count;
    }
    pair *pairs = calloc(room, sizeof *pairs);
    for (size_t i = 0; pairs != nullptr && i < map->count; i += 2, ++*count) {
        pairs[*count] = (pair){map->items[i], map->items[i + 1], *count};
    }
    for (size_t i = 0; pairs != nullptr && i < merged->count; i++) {
        const tree_node *source = merged->items[i];
        for (size_t j = 0; j < source->count; j++, ++*count) {
            pairs[*count] = (pair){source->keys[j], source->items[j], *count};
        }
    }
    return pairs;
}

/* Keeps the first pair of each key. Only a merged pair, past the first `own`, may be a repeat. */
static bool drop_repeats(pair *pairs, size_t *count, size_t own, error *out) {
    qsort(pairs, *count, sizeof *pairs, by_key);
    const tree_node *previous = nullptr;
    size_t kept = 0;
    for (size_t i = 0; i < *count; i++) {
        const tree_node *key = pairs[i].key;
        const bool repeat = previous != nullptr && strcmp(previous->text, key->text) == 0;
        if (repeat && pairs[i].priority < own) {
            return fail_at(out, key->where,
                           "duplicate key '%.80s', first given on line %d; keep one", key->text,
                           previous->where.line);
        }
        if (!repeat && strcmp(key->text, "<<") != 0) {
            pairs[kept++] = pairs[i];
        }
        previous = key;
    }
    *count = kept;
    qsort(pairs, kept, sizeof *pairs, by_priority);
    return true;
}

bool tree_pair_up(tree_node *map, arena *memory, error *out) {
    tree_node merged;
    if (!find_merged(map, &merged, out)) {
        return false;
    }
    size_t count = 0;
    pair *pairs = gather(map, &merged, &count);
    const tree_node **nodes = arena_take(memory, 2 * count, sizeof(tree_node *));
    const bool valid = allocated(pairs, out) && allocated(nodes, out) &&
                       drop_repeats(pairs, &count, map->count / 2, out);
    for (size_t i = 0; valid && i < count; i++) {
        nodes[i] = pairs[i].key;
        nodes[count + i] = pairs[i].value;
    }
    if (valid) {
        *map = (tree_node){TREE_MAP, map->where, "", count, nodes + count, nodes, false};
    }
    free(pairs);
    return valid;
}

const tree_node *tree_find(const tree_node *map, const char *key) {
    for (size_t i = 0; map != nullptr && map->kind == TREE_MAP && i < map->count; i++) {
        if (strcmp(map->keys[i]->text, key) == 0) {
            return map->items[i];
        }
    }
    return nullptr;
}
