/* Reads stored results, as ridgebench wrote them or as a spreadsheet saved them again. Columns are
 * found by name; only `problem` and `status` must be there, and a missing one reads as empty. */
#ifndef RESULTS_READER_H
#define RESULTS_READER_H

#include "results/row.h"
#include "spec/yaml_tree.h"

typedef struct {
    char *path;
    result_row *rows;
    size_t count;
    const tree_node *meta; /* the top-level map of the .meta.yaml beside it; null without one */
    bool unfinished;       /* the .meta.yaml says so, or the last row is cut short (and left out) */
    char *text;            /* the storage behind `rows` */
    tree *meta_tree;       /* and behind `meta` */
} result_file;

/* Start from {0}. */
typedef struct {
    result_file *files;
    size_t count;
} result_set;

/* Adds a CSV file, or every *.csv of a folder in order of name. */
bool results_load(const char *path, result_set *set, error *out);
void results_free(result_set *set);

size_t results_row_count(const result_set *set);

/* Adds CSV text from memory; `name` is for messages. */
bool results_parse(const char *name, const char *text, size_t length, result_set *set, error *out);

/* NAME.meta.yaml for NAME.csv, which the caller frees. Null when out of memory. */
char *results_meta_path(const char *csv_path);

#endif
