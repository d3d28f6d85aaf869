/* What a run's timed rows come to: scores, backends against each other, and the planner's picks.
 * Every mean is geometric. */
#ifndef RESULTS_SUMMARY_H
#define RESULTS_SUMMARY_H

#include "results/row.h"
#include "spec/yaml_tree.h"

/* Distinct strings, in order of first use. */
typedef struct {
    char **names;
    int count;
} name_list;

typedef struct {
    char *problem;
    char *impl;
    int family, backend, isa, setting; /* indices into the summary's lists */
    int threads;
    bool cold;
    bool is_pick;
    bool starts_group; /* of rows that were timed together */
    double median_us, stream_us, gbps, roof_pct, efficiency_pct;
} summary_row;

/* Start from {0}. */
typedef struct {
    summary_row *rows;
    size_t count;
    size_t room;
    name_list families; /* a name's part before the slash; without one, the operator */
    name_list backends;
    name_list isas;     /* builtin's; a plug-in's rows all count under "" */
    name_list settings; /* such as "2 threads, warm cache" */
} summary;

/* Takes rows in the order of the run. False when out of memory. */
bool summary_add(summary *self, const result_row *row);
void summary_free(summary *self);

/* The terminal gets one backend's, and the record every one's. */
void summary_print_scores(const summary *self, FILE *stream);
void summary_write_scores(const summary *self, tree_writer *writer);

/* Each prints nothing unless there were several backends, or several variants. */
void summary_print_rivals(const summary *self, FILE *stream);
void summary_print_picks(const summary *self, FILE *stream);

/* For the summary's own files. */
enum { ALL_FAMILIES = -1, FAMILY_WIDTH = 14 };

/* The backend that the others are rivals of: builtin, or else the first. */
int summary_subject(const summary *self);

/* The family on each line of a table: every one in turn, and then ALL_FAMILIES. */
int summary_family_at(const summary *self, int line);
const char *summary_family_name(const summary *self, int family);

#endif
