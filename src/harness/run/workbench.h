/* The worker's state: what lasts from job to job, and the job in hand. */
#ifndef RUN_WORKBENCH_H
#define RUN_WORKBENCH_H

#include "check/checker.h"
#include "run/contender.h"

enum { DATA_KINDS = DATA_TIMING + 1, REMEMBERED_VERDICTS = 8 };

/* A checker, and what it made of buffers that it has found right. */
typedef struct {
    checker *checker;
    int count;
    uint64_t digests[REMEMBERED_VERDICTS];
    verdict verdicts[REMEMBERED_VERDICTS];
} judge;

typedef struct {
    run_options options;
    topology machine;
    memory_policy memory;
    const rb_backend *backends[MAX_BACKENDS];
    /* Kept for the next job, as new pages cost more than a small problem does. */
    region guarded[RB_ARG_COUNT];
    region timed;
    double peak_rates[MAX_THREADS + 1][RB_TYPE_COUNT]; /* the best seen, by team size */

    suite_entry entry;
    judge judges[DATA_KINDS];

    job job;
    placement team;
    report report;
    int contender_count;
    contender contenders[MAX_CONTENDERS];
} workbench;

/* Starts the team that the job asks for, unless it is running already. */
bool workbench_form_team(workbench *bench, error *out);

/* Adds a contender for the job in hand, with its kernel still to be created. */
contender *workbench_add_contender(workbench *bench, contender_key key);

/* checking.c: runs each contender on tensors that lie against guard pages, and retires those that
 * are wrong. */
void check_contenders(workbench *bench);

/* timing.c: times those still in play in turn with the stream loop, and then checks them again. */
void time_contenders(workbench *bench);

#endif
