#include "run/stopwatch.h"

#include <math.h>
#include <stdlib.h>

static const double default_budget = 0.2;
static const double default_turn = 1.5e-3;
static const double steady_interval = 0.02; /* its width, as a share of the median */
/* Beside a call this long, the state of the caches at its start is lost in the noise. */
static const double long_call = 20e-3;
static const double longest_warm_up = 5e-3;

enum {
    SAMPLES_A_TURN = 8,
    ROUNDS_IN_BUDGET = 10, /* under --time */
    LEAST_ROUNDS = 5,      /* otherwise */
    MOST_ROUNDS = 16,
    LEAST_SAMPLES = 3,
    CALLS_TO_FILL_CACHE = 4
};

typedef struct {
    contender *who;
    double spent; /* seconds by the wall, warm-ups included */
    double last_turn;
    int64_t calls;
    int count;
    double samples[MAX_SAMPLES];
} lane;

typedef struct {
    arena *buffers;
    double budget;
    double turn;
    bool stops_when_steady;
    int64_t fixed_calls;
} schedule;

static int64_t calls_in(double seconds, double call_seconds) {
    return (int64_t)ceil(seconds / fmax(call_seconds, 1e-9));
}

/* What fits in the cache takes a few calls to settle there. What does not, has settled once as much
 * has gone through as the cache holds: its own dirty lines have then replaced the last one's. */
static int64_t calls_to_settle(const arena *buffers) {
    if (buffers->cold || buffers->traffic_bytes > 2 * buffers->cache_bytes) {
        return (int64_t)(buffers->cache_bytes / buffers->traffic_bytes) + 1;
    }
    return CALLS_TO_FILL_CACHE;
}

/* Returns the seconds by the wall that a call takes, with any untimed work between calls. Batches
 * double, so that the last is long enough to judge by. */
static double warm_up(arena *buffers, contender *who, double least_seconds) {
    const int64_t least_calls = calls_to_settle(buffers);
    const double start = seconds_now();
    double call_seconds = who->call_seconds;
    double elapsed = 0;
    int64_t calls = 0;
    while (call_seconds < long_call && contender_in_play(who) && elapsed < longest_warm_up &&
           (calls < least_calls || elapsed < least_seconds)) {
        const int64_t batch = calls < CALLS_TO_FILL_CACHE ? 1 : calls / 2;
        const double before = elapsed;
        arena_time(buffers, who, batch);
        elapsed = seconds_now() - start;
        call_seconds = (elapsed - before) / (double)batch;
        calls += batch;
    }
    return call_seconds;
}

double stopwatch_glance(arena *buffers, contender *who) {
    const double sample_seconds = 40e-6;
    const double call_seconds = warm_up(buffers, who, sample_seconds);
    const int64_t batch = calls_in(sample_seconds, call_seconds);
    double least = INFINITY;
    for (int sample = 0; sample < (call_seconds < default_turn ? LEAST_SAMPLES : 1); sample++) {
        least = fmin(least, arena_time(buffers, who, batch) / (double)batch);
    }
    return contender_in_play(who) ? least : INFINITY;
}

static bool has_room(const schedule *plan, const lane *self) {
    return contender_in_play(self->who) && self->count < MAX_SAMPLES &&
           (plan->fixed_calls == 0 || self->calls < plan->fixed_calls);
}

/* A median needs three samples, which only a very slow kernel is let off. */
static bool wants_turn(const schedule *plan, const lane *self) {
    if (!has_room(plan, self)) {
        return false;
    }
    const double budget =
        self->count < LEAST_SAMPLES ? fmax(5 * default_budget, plan->budget) : plan->budget;
    return plan->fixed_calls > 0 || self->spent + self->last_turn <= budget;
}

static int64_t next_batch(const schedule *plan, const lane *self, int64_t usual) {
    if (plan->fixed_calls == 0) {
        return usual;
    }
    const int64_t least = plan->fixed_calls / MAX_SAMPLES + 1;
    const int64_t batch = usual > least ? usual : least;
    return batch < plan->fixed_calls - self->calls ? batch : plan->fixed_calls - self->calls;
}

static void take_turn(const schedule *plan, lane *self) {
    const double start = seconds_now();
    const double call_seconds = warm_up(plan->buffers, self->who, default_turn / 5);
    const int64_t usual = calls_in(plan->turn / SAMPLES_A_TURN, call_seconds);
    const int least = call_seconds < long_call ? 2 : 1;
    const double end = seconds_now() + plan->turn;
    for (int taken = 0; has_room(plan, self) && (taken < least || seconds_now() < end); taken++) {
        const int64_t batch = next_batch(plan, self, usual);
        self->samples[self->count++] = arena_time(plan->buffers, self->who, batch) / (double)batch;
        self->calls += batch;
    }
    self->last_turn = seconds_now() - start;
    self->spent += self->last_turn;
}

static bool is_steady(lane *self) {
    const sample_summary time = samples_summarise(self->samples, self->count);
    return time.high - time.low <= steady_interval * time.median;
}

/* All go on while any kernel does, so that their samples cover the same stretch of time. */
static bool needs_round(const schedule *plan, lane lanes[], int kernel_count, int round) {
    for (int i = 0; i < kernel_count; i++) {
        if (wants_turn(plan, &lanes[i]) && (!plan->stops_when_steady || round < LEAST_ROUNDS ||
                                            (round < MOST_ROUNDS && !is_steady(&lanes[i])))) {
            return true;
        }
    }
    return false;
}

bool stopwatch_rounds(arena *buffers, const run_options *options, contender *const entrants[],
                      int count, int kernel_count) {
    const bool has_budget = options->budget_seconds > 0;
    const schedule plan = {.buffers = buffers,
                           .budget = has_budget ? options->budget_seconds : default_budget,
                           .turn = has_budget ? options->budget_seconds / ROUNDS_IN_BUDGET
                                              : default_turn,
                           .stops_when_steady = !has_budget && options->fixed_calls == 0,
                           .fixed_calls = options->fixed_calls};
    lane *lanes = calloc((size_t)count, sizeof *lanes);
    if (!lanes) {
        return false;
    }
    for (int i = 0; i < count; i++) {
        lanes[i].who = entrants[i];
    }
    for (int round = 0; needs_round(&plan, lanes, kernel_count, round); round++) {
        /* Back and forth, so that neither a drift nor a neighbour favours anyone. */
        for (int i = 0; i < count; i++) {
            lane *next = &lanes[round % 2 ? count - 1 - i : i];
            if (wants_turn(&plan, next)) {
                take_turn(&plan, next);
            }
        }
    }
    for (int i = 0; i < count; i++) {
        if (contender_in_play(entrants[i])) {
            entrants[i]->result.time = samples_summarise(lanes[i].samples, lanes[i].count);
        }
    }
    free(lanes);
    return true;
}
