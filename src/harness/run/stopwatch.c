#include "run/stopwatch.h"

#include <math.h>
#include <stdlib.h>

static constexpr double default_budget = 0.2;
static constexpr double default_turn = 1.5e-3;
static constexpr double steady_interval = 0.02; /* its width, as a share of the median */
/* Beside a call this long, the state of the caches at its start is lost in the noise. */
static constexpr double long_call = 20e-3;
static constexpr double longest_warm_up = 5e-3;

enum {
    SAMPLES_A_TURN = 8,
    ROUNDS_IN_BUDGET = 10, /* under --time */
    LEAST_ROUNDS = 5,      /* otherwise */
    MOST_ROUNDS = 16,
    LEAST_SAMPLES = 3,
    CALLS_TO_FILL_CACHE = 4
};

/* Batches are sized by the least that a call has taken, by the wall and with any untimed work
 * between calls. One call that the system interrupts must not shrink them to single calls, whose
 * times would be mostly the clock's. */
typedef struct {
    arena *buffers;
    contender *who;
    double call_seconds;
} pace;

typedef struct {
    pace pace;
    double spent; /* seconds by the wall, warm-ups included */
    double last_turn;
    int64_t calls;
    int count;
    double samples[MAX_SAMPLES];
} lane;

typedef struct {
    double budget;
    double turn;
    bool stops_when_steady;
    int64_t fixed_calls;
} schedule;

static int64_t calls_in(double seconds, double call_seconds) {
    return (int64_t)fmax(1, ceil(seconds / fmax(call_seconds, 1e-9)));
}

/* What fits in the cache takes a few calls to settle there. What does not, has settled once as much
 * has gone through as the cache holds: its own dirty lines have then replaced the last one's. */
static int64_t calls_to_settle(const arena *buffers) {
    if (buffers->cold || buffers->traffic_bytes > 2 * buffers->cache_bytes) {
        return (int64_t)(buffers->cache_bytes / buffers->traffic_bytes) + 1;
    }
    return CALLS_TO_FILL_CACHE;
}

/* Returns the seconds of one call. */
static double run_batch(pace *self, int64_t calls) {
    const double start = seconds_now();
    const double seconds = arena_time(self->buffers, self->who, calls);
    self->call_seconds = fmin(self->call_seconds, (seconds_now() - start) / (double)calls);
    return seconds / (double)calls;
}

static void warm_up(pace *self, double least_seconds) {
    if (fmin(self->call_seconds, self->who->call_seconds) >= long_call) {
        self->call_seconds = fmin(self->call_seconds, self->who->call_seconds);
        return;
    }
    const int64_t least_calls = calls_to_settle(self->buffers);
    int64_t calls = 0;
    double seconds = 0;
    while (contender_in_play(self->who) && seconds < longest_warm_up &&
           (calls < least_calls || seconds < least_seconds)) {
        const int64_t batch = calls < CALLS_TO_FILL_CACHE ? 1 : calls / 2;
        run_batch(self, batch);
        calls += batch;
        seconds = (double)calls * self->call_seconds;
    }
}

/* A batch that turns out far too short was only more warm-up. */
static double take_sample(pace *self, double seconds, int64_t most_calls, int64_t *calls) {
    for (;;) {
        const int64_t wanted = calls_in(seconds, self->call_seconds);
        *calls = wanted < most_calls ? wanted : most_calls;
        const double sample = run_batch(self, *calls);
        if (!contender_in_play(self->who) || 4 * wanted >= calls_in(seconds, self->call_seconds)) {
            return sample;
        }
    }
}

double stopwatch_glance(arena *buffers, contender *who) {
    const double sample_seconds = 40e-6;
    pace own = {buffers, who, INFINITY};
    contender_take_cpus(who);
    warm_up(&own, sample_seconds);
    double least = INFINITY;
    for (int taken = 0; taken < (own.call_seconds < default_turn ? LEAST_SAMPLES : 1); taken++) {
        int64_t calls = 0;
        least = fmin(least, take_sample(&own, sample_seconds, INT64_MAX, &calls));
    }
    return contender_in_play(who) ? least : INFINITY;
}

static bool has_room(const schedule *plan, const lane *self) {
    return contender_in_play(self->pace.who) && self->count < MAX_SAMPLES &&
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

static void take_turn(const schedule *plan, lane *self) {
    pace *own = &self->pace;
    contender_take_cpus(own->who);
    const double start = seconds_now();
    warm_up(own, default_turn / 5);
    const int least = own->call_seconds < long_call ? 2 : 1;
    const double end = seconds_now() + plan->turn;
    for (int taken = 0; has_room(plan, self) && (taken < least || seconds_now() < end); taken++) {
        /* A fixed number of calls must fit in the samples that there is room for. */
        const double seconds =
            fmax(plan->turn / SAMPLES_A_TURN,
                 2 * own->call_seconds * (double)plan->fixed_calls / MAX_SAMPLES);
        const int64_t left = plan->fixed_calls > 0 ? plan->fixed_calls - self->calls : INT64_MAX;
        int64_t calls = 0;
        self->samples[self->count++] = take_sample(own, seconds, left, &calls);
        self->calls += calls;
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
    const schedule plan = {.budget = has_budget ? options->budget_seconds : default_budget,
                           .turn = has_budget ? options->budget_seconds / ROUNDS_IN_BUDGET
                                              : default_turn,
                           .stops_when_steady = !has_budget && options->fixed_calls == 0,
                           .fixed_calls = options->fixed_calls};
    lane *lanes = calloc((size_t)count, sizeof *lanes);
    if (!lanes) {
        return false;
    }
    for (int i = 0; i < count; i++) {
        lanes[i].pace = (pace){buffers, entrants[i], INFINITY};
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
