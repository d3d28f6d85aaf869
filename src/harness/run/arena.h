/* The buffers on which all of a problem's contenders are timed: one set for a warm cache, and for
 * a cold one so many that a set has left the cache before its turn comes again. */
#ifndef RUN_ARENA_H
#define RUN_ARENA_H

#include "run/stream_backend.h"
#include "run/workbench.h"

typedef struct {
    const rb_problem *problem;
    checker *checker;
    bool cold;
    bool is_shared; /* with the other side of a gate, whose calls also make outputs drift */
    bool feeds_on_output;
    char *start;
    size_t offsets[TIMED_BUFFERS]; /* within a set */
    size_t sizes[TIMED_BUFFERS];   /* 0 for a buffer that is unused, or another's */
    size_t set_bytes;
    int64_t set_count;
    int64_t next_set;
    int64_t calls_left;   /* before outputs that are fed on must be reset */
    size_t traffic_bytes; /* of one call */
    size_t cache_bytes;
    void *buffers[TIMED_BUFFERS]; /* of the first set, which is the one that is checked */
} arena;

bool feeds_on_output(const rb_problem *problem);

/* Lays the sets out in the workbench's memory and fills them. False when out of memory. */
bool arena_open(arena *self, workbench *bench, checker *filler);

/* Makes so many calls of a contender and returns the seconds spent in them alone. When the cache is
 * warm, the contender must be bound to the first set. */
double arena_time(arena *self, contender *who, int64_t calls);

#endif
