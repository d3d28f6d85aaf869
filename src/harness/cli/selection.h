/* The problems that a command works on: its suites, less what --filter and --shard leave out. */
#ifndef CLI_SELECTION_H
#define CLI_SELECTION_H

#include "cli/command.h"
#include "spec/suite.h"

typedef struct {
    suite *problems;
    int64_t count;
    int64_t *indices; /* into the suite; null when all are selected */
} selection;

/* Loads the operands as suites. It fails if nothing matches the filter; a shard may be empty. */
bool selection_load(const invocation *call, selection *chosen, error *out);
void selection_free(selection *chosen);

/* As suite_get, for the selected problem `index`. */
void selection_get(const selection *chosen, int64_t index, suite_entry *entry);

#endif
