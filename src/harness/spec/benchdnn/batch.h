/* A benchdnn command line with its batch files, validated whole, from which problems are expanded
 * on demand. docs/benchdnn.md describes the syntax. */
#ifndef BENCHDNN_BATCH_H
#define BENCHDNN_BATCH_H

#include "case.h"
#include "spec/suite.h"

typedef enum { MODE_CHECK, MODE_TIME, MODE_FAST, MODE_LIST, MODE_EXECUTE } batch_mode;

/* Options that hold for the whole run. Zero is the default of each. */
typedef struct {
    bool hide_failures; /* from the summary */
    int64_t verbosity;
    int64_t start;
} batch_globals;

/* Options that hold for the descriptors after them, apart from the swept ones. Zero or null is the
 * default of each. */
typedef struct {
    batch_mode mode;
    double max_ms;
    int64_t fixed_calls;
    bool cold;
    const char *perf_template;
    const char *impl;
    const char *skip_impl;
    int64_t extra_repeats;
    bool canonical;
} batch_controls;

typedef struct {
    suite_entry entry; /* a skipped one has no problem, and its reproducer for an id */
    benchdnn_case given;
    const batch_controls *controls;
    char line[PROBLEM_TEXT_SIZE]; /* the reproducer, from the driver on */
    char id[PROBLEM_TEXT_SIZE];
    char name[PROBLEM_TEXT_SIZE];
} batch_problem;

typedef struct batch batch;

/* The words must outlive the batch. It fails if they come to no problem at all. */
batch *batch_load(int count, const char *const words[], error *out);
/* The same for the text of one batch file, which must name its driver. */
batch *batch_parse(const char *file_name, const char *text, size_t length, error *out);
void batch_free(batch *loaded);

const batch_globals *batch_globals_of(const batch *loaded);

/* Adds the options that a reproducer starts with, each followed by a space. */
void batch_write_prefix(const batch_controls *controls, text_buffer *text);

/* Counts the problems that --match lets through; those before --start too. */
int64_t batch_size(const batch *loaded);
const batch_controls *batch_controls_at(const batch *loaded, int64_t index);
void batch_get(const batch *loaded, int64_t index, batch_problem *result);

#endif
