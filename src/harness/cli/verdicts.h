/* What `compare` and `gate` share: thresholds, reports and the exit status. */
#ifndef CLI_VERDICTS_H
#define CLI_VERDICTS_H

#include "cli/command.h"
#include "compare/comparison.h"

/* For a command's table of its own options. */
#define VERDICT_OPTIONS(usual_threshold)                                                           \
    {.name = "threshold",                                                                          \
     .value = "PERCENT",                                                                           \
     .help = "the least slow-down that fails (default " usual_threshold ")"},                      \
        {.name = "thresholds",                                                                     \
         .value = "REGEX=PERCENT",                                                                 \
         .help = "another for the ids or names that match; in a config, a map of them"},           \
        {.name = "fail-inconclusive", .help = "count an inconclusive verdict as a regression"},    \
        {.name = "markdown",                                                                       \
         .value = "FILE",                                                                          \
         .help = "write a table for a pull request; - for stdout"},                                \
        {.name = "junit", .value = "FILE", .help = "write JUnit XML; - for stdout"},               \
        {.name = "output",                                                                         \
         .value = "FILE",                                                                          \
         .help = "write every verdict as CSV; - for stdout",                                       \
         .letter = 'o'}

enum { REPORT_KINDS = 3 };

/* Start from {0}. */
typedef struct {
    comparison result;
    thresholds limits;
    const char *paths[REPORT_KINDS];
    FILE *reports[REPORT_KINDS];
} verdicts;

/* Reads VERDICT_OPTIONS and opens the reports, so that a bad path costs no measuring. A report may
 * not replace an operand, or a file in `result`. */
bool verdicts_open(verdicts *self, const invocation *call, const char *usual_threshold, error *out);

/* Prints the table and writes the reports. */
exit_status verdicts_report(verdicts *self, error *out);
void verdicts_free(verdicts *self);

#endif
