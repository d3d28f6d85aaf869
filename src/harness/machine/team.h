/* The process's one OpenMP team: its size, its CPUs, and whether it is awake. */
#ifndef MACHINE_TEAM_H
#define MACHINE_TEAM_H

#include "machine/placement.h"

/* Sizes and pins the team, and checks both. The arguments must last as long as it does. */
bool team_start(const topology *machine, const placement *where, error *out);

/* Stops the team's threads from spinning, for the sake of another pool on the same CPUs. */
void team_sleep();

/* Has the team running and pinned again. Call it after team_sleep, and after foreign code: when a
 * parallel region of another size has run, libgomp may have replaced threads with unpinned ones. */
void team_wake();

/* Binds the calling thread, which need not be OpenMP's, to member `index`'s CPU. */
bool team_pin_thread(int32_t index);

/* Reads the binding back from every member: the CPUs in the members' order, each one once. */
enum { CPU_LIST_SIZE = 5 * MAX_THREADS };
void team_read_cpus(char text[CPU_LIST_SIZE]);

/* OMP_THREAD_LIMIT and OMP_NUM_THREADS; INT_MAX where unset. */
int team_thread_limit();
int team_threads_asked();

/* Seconds on a clock that only goes forward. */
double seconds_now();

#endif
