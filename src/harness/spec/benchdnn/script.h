/* Follows the words of a command line and its batch files, and records each descriptor with the
 * options that stood when it was met. */
#ifndef BENCHDNN_SCRIPT_H
#define BENCHDNN_SCRIPT_H

#include "batch.h"
#include "spec/sweep.h"

#include <regex.h>

enum { MAX_BATCH_DEPTH = 32, MAX_BATCH_READS = 10000, MAX_BATCH_BYTES = 32 << 20 };

typedef struct line_filter {
    regex_t pattern;
    struct line_filter *older;
} line_filter;

typedef struct {
    const driver *owner;                 /* Null until one is named */
    const sweep_axis *axes[SWEPT_COUNT]; /* Null for a default */
    const line_filter *match;
    batch_controls controls;
} driver_state;

typedef struct {
    const driver_state *options;
    const char *descriptor;
    position where;
    int64_t size;
} script_item;

/* It starts zeroed. */
typedef struct {
    arena memory;
    batch_globals globals;
    driver_state current;
    const driver_state *frozen; /* a lasting copy of `current`, or null */
    script_item *items;
    size_t item_count;
    int64_t combinations;
    line_filter *filters;
    const char *pending; /* an option that no descriptor has followed yet */
    position pending_where;
    const char **folders; /* a batch file in each folder met so far */
    size_t folder_count;
    const char *open_files[MAX_BATCH_DEPTH];
    int depth;
    int reads;
    size_t bytes_read;
} script;

/* The word must outlive the script. */
bool script_follow_word(script *state, const char *word, position where, error *out);
bool script_follow_text(script *state, const char *file, const char *text, size_t length,
                        error *out);
void script_free(script *state);

/* The axes that are not defaults, outermost first. Returns their number. */
size_t driver_axes(const driver_state *options, const sweep_axis *axes[SWEPT_COUNT]);

/* Applies `--name=value` if it is neither swept nor --batch. A message gives only the cause. */
typedef enum { CONTROL_UNKNOWN, CONTROL_BAD, CONTROL_FOR_LATER, CONTROL_FOR_ALL } control_result;
control_result apply_control(script *state, slice name, const char *value, error *out);
size_t control_names(const char *names[]); /* at most MAX_CONTROLS */
enum { MAX_CONTROLS = 32 };

#endif
