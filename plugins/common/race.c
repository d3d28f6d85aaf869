#include "race.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ROUNDS = 7, ROUNDS_FOR_ALL = 2, OPENMP_SPIN_NS = 25 * 1000 * 1000 };
static constexpr double batch_seconds = 300e-6;
/* Slow calls are steady enough to need no more than the rounds for all. */
static constexpr double race_seconds = 50e-3;
/* A way this many times slower than the leader is not worth more rounds. */
static constexpr double hopeless = 2.5;
/* The library's first choice stands unless another clearly beats it. */
static constexpr double clear_win = 0.98;

static struct {
    unsigned char problem[sizeof(rb_problem)];
    int32_t threads;
    int winner;
} last_race;

static double now() {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* Seconds a call, after one call to warm up; NaN if the way fails. */
static double time_batch(const contest *entrants, int way) {
    bool ok = entrants->run(entrants->kernel, way) == RB_OK;
    const double start = now();
    double elapsed = 0;
    int calls = 0;
    for (; ok && elapsed < batch_seconds; calls++) {
        ok = entrants->run(entrants->kernel, way) == RB_OK;
        elapsed = now() - start;
    }
    return ok ? elapsed / calls : NAN;
}

static void copy_outputs(const rb_problem *problem, void *const to[], void *const from[]) {
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        if (to[arg] != nullptr && from[arg] != nullptr) {
            memcpy(to[arg], from[arg], rb_tensor_span(&problem->tensors[arg]));
        }
    }
}

static int leader(const double *best, int count) {
    int winner = 0;
    for (int way = 1; way < count; way++) {
        if (best[way] < clear_win * best[winner]) {
            winner = way;
        }
    }
    return winner;
}

static int run_rounds(const contest *entrants, void *const buffers[], void *const saved[]) {
    const rb_problem *problem = entrants->request->problem;
    const bool feeds_on_output =
        problem->inplace || problem->tensors[RB_DST].access == RB_READ_WRITE;
    double best[MAX_WAYS] = {};
    int winner = 0;
    const double deadline = now() + race_seconds;
    for (int round = 0; round < ROUNDS_FOR_ALL || (round < ROUNDS && now() < deadline); round++) {
        for (int way = 0; way < entrants->way_count; way++) {
            if (round >= ROUNDS_FOR_ALL && best[way] > hopeless * best[winner]) {
                continue;
            }
            if (feeds_on_output) {
                copy_outputs(problem, buffers, saved);
            }
            const double seconds = time_batch(entrants, way);
            if (isnan(seconds)) {
                return -1;
            }
            best[way] = round == 0 ? seconds : fmin(best[way], seconds);
        }
        winner = leader(best, entrants->way_count);
    }
    return winner;
}

static int race(const contest *entrants, void *const buffers[]) {
    const rb_problem *problem = entrants->request->problem;
    void *saved[RB_ARG_COUNT] = {};
    bool have_memory = true;
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        const rb_tensor *tensor = &problem->tensors[arg];
        if (tensor->access == RB_WRITE || tensor->access == RB_READ_WRITE) {
            saved[arg] = malloc(rb_tensor_span(tensor));
            have_memory = have_memory && saved[arg] != nullptr;
        }
    }
    copy_outputs(problem, saved, buffers);
    if (entrants->own_pool && entrants->request->threads > 1) {
        nanosleep(&(struct timespec){.tv_nsec = OPENMP_SPIN_NS}, nullptr);
    }
    const int winner = have_memory ? run_rounds(entrants, buffers, saved) : -1;
    copy_outputs(problem, buffers, saved);
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        free(saved[arg]);
    }
    return winner;
}

int choose_way(const contest *entrants, void *const buffers[RB_ARG_COUNT]) {
    const rb_request *request = entrants->request;
    if (entrants->way_count == 1) {
        return 0;
    }
    if (request->variant > 0) {
        return request->variant <= entrants->way_count ? request->variant - 1 : -1;
    }
    const unsigned char *problem = (const unsigned char *)request->problem;
    if (last_race.threads != request->threads || last_race.winner < 0 ||
        memcmp(last_race.problem, problem, sizeof last_race.problem) != 0) {
        memcpy(last_race.problem, problem, sizeof last_race.problem);
        last_race.threads = request->threads;
        last_race.winner = race(entrants, buffers);
    }
    return last_race.winner;
}
