#include "machine/team.h"

#include <limits.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* Global, like the OpenMP team that it describes. */
static struct {
    const topology *machine;
    const placement *where;
    bool asleep;
} team;

enum { NEVER_BOUND = ANY_CPU - 1 };
static thread_local int bound_cpu = NEVER_BOUND;

static bool bind_to(int cpu) {
    if (bound_cpu != cpu && topology_bind_thread(team.machine, cpu)) {
        bound_cpu = cpu;
    }
    return bound_cpu == cpu;
}

bool team_pin_thread(int32_t index) {
    return index >= 0 && index < team.where->threads &&
           bind_to(team.where->pinned ? team.where->cpus[index] : ANY_CPU);
}

/* Returns how many members are in place. */
static int pin_members() {
    /* A new thread inherits this one's binding, and would have to wait for this very CPU. */
    if (team.asleep) {
        bind_to(ANY_CPU);
    }
    team.asleep = false;
    omp_set_dynamic(0);
    omp_set_num_threads(team.where->threads);
    int in_place = 0;
#pragma omp parallel reduction(+ : in_place)
    in_place += team_pin_thread(omp_get_thread_num());
    return in_place;
}

bool team_start(const topology *machine, const placement *where, error *out) {
    team.machine = machine;
    team.where = where;
    /* Threads that a smaller team leaves over would spin beside it. */
    team_sleep();
    const int in_place = pin_members();
    return in_place == where->threads ||
           fail(out, "only %d of %d OpenMP threads could be started and pinned", in_place,
                where->threads);
}

void team_sleep() {
    if (!team.asleep) {
        omp_pause_resource_all(omp_pause_soft);
    }
    team.asleep = true;
}

void team_wake() {
    pin_members();
}

static void append_own_cpus(int listed[MAX_THREADS], int *count) {
    int own[MAX_THREADS];
    const int own_count = topology_thread_cpus(team.machine, own, MAX_THREADS);
    for (int i = 0; i < own_count && *count < MAX_THREADS; i++) {
        int found = 0;
        while (found < *count && listed[found] != own[i]) {
            found++;
        }
        if (found == *count) {
            listed[(*count)++] = own[i];
        }
    }
}

void team_read_cpus(char text[CPU_LIST_SIZE]) {
    int listed[MAX_THREADS];
    int count = 0;
#pragma omp parallel for ordered schedule(static, 1)
    for (int member = 0; member < team.where->threads; member++) {
#pragma omp ordered
        append_own_cpus(listed, &count);
    }
    int length = 0;
    text[0] = '\0';
    for (int i = 0; i < count && length < CPU_LIST_SIZE; i++) {
        length +=
            snprintf(text + length, (size_t)(CPU_LIST_SIZE - length), i ? " %d" : "%d", listed[i]);
    }
}

int team_thread_limit() {
    return omp_get_thread_limit();
}

int team_threads_asked() {
    return getenv("OMP_NUM_THREADS") ? omp_get_max_threads() : INT_MAX;
}

double seconds_now() {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
