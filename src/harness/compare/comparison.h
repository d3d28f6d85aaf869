/* Two sets of results side by side, with a verdict on each case: a problem on one backend, thread
 * count, cache mode, ISA and variant. `compare` and `gate` both end in one. */
#ifndef COMPARE_COMPARISON_H
#define COMPARE_COMPARISON_H

#include "compare/statistics.h"
#include "results/reader.h"

#include <regex.h>

enum { BASE, NEW, SIDES };

/* Worst first. */
typedef enum {
    CHANGE_WRONG,    /* a wrong result or a crash, on either side */
    CHANGE_VANISHED, /* the base has it; the new side does not, or skips it */
    CHANGE_SLOWER,
    CHANGE_UNMEASURED, /* both sides run it, but there is no time to compare */
    CHANGE_INCONCLUSIVE,
    CHANGE_FASTER,
    CHANGE_SAME,
    CHANGE_ADDED,
    CHANGE_SKIPPED, /* neither side runs it */
    CHANGE_KINDS
} change_kind;

/* A row, and which of its side's files it is from. */
typedef struct {
    const result_row *row;
    size_t run;
} observation;

typedef struct {
    const observation *first; /* all that one side has of the case, in order of run */
    size_t count;
    const result_row *row; /* the one with the worst status; null if there is none */
    double microseconds;   /* NaN until measured */
} case_side;

typedef struct {
    case_side sides[SIDES];
    change_kind kind;
    estimate log_ratio; /* of the new time to the base's; NaN until measured */
    double threshold;   /* as a fraction */
    int samples;        /* the pairs, or the runs of the side with fewer */
    char note[200];
} change;

enum { MAX_NOTICES = 32 };

/* Start from {0}, and load `results`. */
typedef struct {
    const char *labels[SIDES];
    result_set results[SIDES];
    observation *observations[SIDES];
    change *changes;
    size_t count;
    char notices[MAX_NOTICES][320]; /* what differs between the sides, besides the times */
    int notice_count;
    error unfinished; /* empty, or why the results cannot be taken as whole */
    bool fails_inconclusive;
} comparison;

/* The least slow-down that counts: that of the first rule to match a problem's id or name. */
typedef struct {
    regex_t pattern;
    double threshold;
} threshold_rule;

typedef struct {
    double usual;
    threshold_rule *rules;
    size_t rule_count;
} thresholds;

/* pairing.c: makes the changes, and judges all but those that are CHANGE_UNMEASURED. */
bool comparison_pair(comparison *self, const thresholds *limits, error *out);

/* differences.c: notices where the machine, the settings or the method differ. */
void comparison_notice_differences(comparison *self);

/* stored.c: judges the rest by their stored times. `noise` is the standard deviation, as a
 * fraction, to assume between one run and another. */
void comparison_judge_stored(comparison *self, double noise);

void comparison_sort(comparison *self);
void comparison_free(comparison *self);
size_t comparison_tally(const comparison *self, change_kind kind);

/* What a comparison comes to, gravest first. */
typedef enum { OUTCOME_WRONG, OUTCOME_INCOMPLETE, OUTCOME_REGRESSION, OUTCOME_PASS } gate_outcome;

/* Leaves the reason for OUTCOME_INCOMPLETE in `why`. */
gate_outcome comparison_outcome(const comparison *self, error *why);

const char *change_name(change_kind kind);
bool change_fails(const comparison *self, const change *item);

/* The new side's row if it has one, or else the base's. */
const result_row *change_row(const change *item);

[[gnu::format(printf, 2, 3)]] void change_note(change *item, const char *format, ...);

#endif
