/* What the command and its worker say to each other. Both are one executable, so structs cross the
 * socket as they are.
 *
 *     command: run_options                          worker: greeting
 *     command: job, casualties, entry if it is new  worker: job_report, outcomes
 *     command: job for the ceilings                 worker: job_report, ceilings_table
 */
#ifndef RUN_PROTOCOL_H
#define RUN_PROTOCOL_H

#include "machine/ceilings_table.h"
#include "machine/team.h"
#include "results/row.h"
#include "run/options.h"
#include "run/samples.h"
#include "spec/suite.h"

#include <stdio.h>

enum { MAX_VARIANTS = 64, MAX_CONTENDERS = MAX_BACKENDS * MAX_ISAS * MAX_VARIANTS };

typedef struct {
    error failure; /* empty if all is well */
    struct {
        char name[64];
        char version[128];
    } backends[MAX_BACKENDS];
} greeting;

/* One way to do a problem. `backend` and `isa` are indices into the options' lists. */
typedef struct {
    int backend;
    int isa;
    int variant;
} contender_key;

/* What became of a contender. */
typedef struct {
    contender_key key;
    row_status status;
    rb_kernel_info info;
    char note[384];
    char detail[1024];
    double max_error;
    int64_t wrong_elements;
    int64_t checked_elements;
    double create_seconds;
    sample_summary time;
} outcome;

typedef struct {
    int threads;
    bool wants_ceilings; /* and no problem */
    ceilings_request ceilings;
    treatment how;
    bool cold;
    unsigned backends; /* a bit for each one that takes part */
    bool new_entry;    /* otherwise the last job's */
    /* Outcomes of contenders that ended an earlier worker on this job. They come back as they are.
     */
    int casualty_count;
} job;

typedef struct {
    error failure; /* empty unless the run cannot go on */
    int outcome_count;
    int level;
    double stream_seconds; /* 0 if there is no roof */
    double peak_rate;      /* operations a second */
    char cpus[CPU_LIST_SIZE];
} job_report;

typedef enum { IN_HARNESS, IN_LOAD, IN_CREATE, IN_BIND, IN_RUN, IN_REST, IN_DESTROY } worker_place;

/* Memory that both share, from which the command learns what a dead or silent worker was doing. */
typedef struct {
    volatile uint64_t heartbeat; /* goes up with every call into a backend */
    volatile worker_place place;
    contender_key key;
    rb_kernel_info info;
    uintptr_t buffers[RB_ARG_COUNT]; /* as last bound */
    volatile uintptr_t fault_address;
} black_box;

/* Whether an argument has a buffer to itself: it is in use, and not an in-place output. */
static inline bool owns_buffer(const rb_problem *problem, int arg) {
    return problem->tensors[arg].access != RB_UNUSED && !(problem->inplace && arg == RB_DST);
}

/* The caller checks the stream for errors. */
void entry_send(FILE *stream, const suite_entry *entry);

/* The entry has no name. It owns its id and values until entry_release, even after a failure. */
bool entry_receive(FILE *stream, suite_entry *entry);
void entry_release(suite_entry *entry);

#endif
