/* Times contenders in interleaved rounds. In each round every one has a turn: it warms up, as the
 * one before left the caches in a state of its own, and then takes a few samples. */
#ifndef RUN_STOPWATCH_H
#define RUN_STOPWATCH_H

#include "run/arena.h"

/* A first look, enough to drop what is plainly slower: the least seconds that a call took. */
double stopwatch_glance(arena *buffers, contender *who);

/* Gives a time to each outcome that stays in play. The first `kernel_count` decide when to stop;
 * the rest are stream loops, which keep them company. False when out of memory. */
bool stopwatch_rounds(arena *buffers, const run_options *options, contender *const entrants[],
                      int count, int kernel_count);

#endif
