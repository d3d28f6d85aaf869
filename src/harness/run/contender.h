/* Every call that the worker makes into a backend. Each is noted in the black box, and made with
 * only that backend's thread pool awake. */
#ifndef RUN_CONTENDER_H
#define RUN_CONTENDER_H

#include "run/protocol.h"

typedef struct {
    const rb_backend *backend;
    rb_request request;
    void *kernel;
    bool created;
    double call_seconds; /* the latest estimate of one call */
    outcome result;
} contender;

/* As a key's backend: the harness's own loop, whose faults are no backend's. */
enum { NO_BACKEND = -1 };

/* Before anything else. */
void contenders_report_to(black_box *box);

/* `path` is "builtin" or a plug-in's. Fills in the greeting's entry `index`, or its failure. */
const rb_backend *backend_load(const char *path, int index, greeting *hello);

/* Whether it has a kernel, and nothing has gone wrong with it. */
bool contender_in_play(const contender *self);

/* Takes it out of play, with the reason for its row's note. */
[[gnu::format(printf, 3, 4)]] void contender_retire(contender *self, row_status status,
                                                    const char *format, ...);

/* A backend's refusal or failure retires the contender. The bool is contender_in_play. */
void contender_create(contender *self);
bool contender_bind(contender *self, void *const buffers[]);
double contender_run(contender *self, int64_t calls); /* returns the seconds that they all took */
void contender_destroy(contender *self);

/* Puts other pools to rest. Every call above does so too, but this keeps it off a caller's clock.
 */
void contender_take_cpus(contender *next);

/* Gives the CPUs back to the OpenMP team, as the harness needs before parallel work of its own. */
void contenders_yield();

#endif
