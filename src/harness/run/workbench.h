/* The worker's state: what lasts from job to job, and the job in hand. */
#ifndef RUN_WORKBENCH_H
#define RUN_WORKBENCH_H

#include "check/checker.h"
#include "run/contender.h"

enum { DATA_KINDS = DATA_TIMING + 1, REMEMBERED_VERDICTS = 8 };

/* A checker, where its inputs were last seen, and what it made of buffers that were right. */
typedef struct {
    checker *checker;
    void *last_filled[RB_ARG_COUNT];
    uint64_t input_digest;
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
    placement widest; /* the run's largest team */
    job_report report;
    int contender_count;
    contender contenders[MAX_CONTENDERS];
} workbench;

/* Once `options` and `machine` are set. It loads the backends, and the greeting gets their names or
 * the failure. */
bool workbench_open(workbench *bench, greeting *hello);

/* Starts the team that the job asks for, unless it is running already. */
bool workbench_form_team(workbench *bench, error *out);

/* Slow untimed work on a large problem goes between these, to have the run's largest team. */
void workbench_widen_team(workbench *bench);
void workbench_restore_team(workbench *bench);

/* As checker_fill. Making up data is far slower than copying it, so the inputs of a judge's checker
 * come from where they last were, if their digest shows them intact. */
void workbench_fill(workbench *bench, checker *filler, void *const buffers[]);

/* Of the buffers that no kernel may write. */
uint64_t digest_inputs(const rb_problem *problem, void *const buffers[]);

/* Adds a contender for the job in hand, with its kernel still to be created. */
contender *workbench_add_contender(workbench *bench, contender_key key);

/* checking.c: runs each contender on tensors that lie against guard pages, and retires those that
 * are wrong. */
void check_contenders(workbench *bench);

/* timing.c: times those still in play in turn with the stream loop, and then checks them again. */
void time_contenders(workbench *bench);

#endif
