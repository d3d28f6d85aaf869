/* YAML as a read-only tree, and a writer. Nothing else in ridgebench touches libyaml.
 *
 * Loading detects the encoding, resolves aliases and `<<` merge keys, and refuses duplicate keys,
 * cycles, and input past the limits below, so any walk of a tree is bounded. */
#ifndef SPEC_YAML_TREE_H
#define SPEC_YAML_TREE_H

#include "error.h"

#include <stddef.h>
#include <stdio.h>

enum { TREE_MAX_DEPTH = 64, TREE_MAX_NODES = 20000000 /* with every alias expanded */ };

typedef enum { TREE_SCALAR, TREE_LIST, TREE_MAP } tree_kind;

typedef struct tree_node tree_node;
struct tree_node {
    tree_kind kind;
    position where;
    const char *text;              /* a scalar's; empty for a list, a map or a missing value */
    size_t count;                  /* a list's items, or a map's pairs */
    const tree_node *const *items; /* a list's items, or a map's values */
    const tree_node *const *keys;  /* a map's keys, all scalars */
    bool is_null;                  /* `null` or `~` without quotes: its key counts as not given */
};

typedef struct tree tree;

/* A path of "-" is standard input. Null on failure. Nodes live as long as their tree. */
tree *tree_load(const char *path, error *out);
tree *tree_parse(const char *file_name, const char *text, size_t length, error *out);
void tree_free(tree *loaded);

/* Whether YAML reads this text, when it has no quotes, as null. */
bool tree_spells_null(const char *text);

/* A list of the file's documents, leaving out empty ones. */
const tree_node *tree_documents(const tree *loaded);

/* The value under a key. Null if there is none, or if `map` is null or not a map. */
const tree_node *tree_find(const tree_node *map, const char *key);

/* Writes one document, whose top level is a map, quoting whatever needs it. Inside a map give each
 * value its key; inside a list give null. Failures are remembered until tree_writer_close. */
typedef struct tree_writer tree_writer;
typedef enum { TREE_BLOCK, TREE_ONE_LINE } tree_style;

tree_writer *tree_writer_open(FILE *stream); /* Null when out of memory */
[[gnu::format(printf, 3, 4)]] void tree_write(tree_writer *writer, const char *key,
                                              const char *format, ...);
void tree_begin_map(tree_writer *writer, const char *key, tree_style style);
void tree_end_map(tree_writer *writer);
void tree_begin_list(tree_writer *writer, const char *key, tree_style style);
void tree_end_list(tree_writer *writer);
/* Flushes the stream but leaves it open. False if anything could not be written. */
bool tree_writer_close(tree_writer *writer);

#endif
