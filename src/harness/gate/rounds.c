#include "gate/rounds.h"

#include "gate/sequence.h"
#include "machine/team.h"
#include "run/interrupt.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A side's turns in one pair: the most, unless they take longer than so many seconds. */
enum { LEAST_TURNS = 3, MOST_TURNS = 16 };
static constexpr double longest_pair = 0.08;

typedef struct {
    change *item;
    sequence pairs;
    double base_times[LAST_LOOK];
} open_case;

typedef struct {
    gate_side *sides;
    const round_limits *limits;
    unsigned short random[3];
    open_case *cases;
    size_t count;
    int memory;
} gate;

static int random_side(gate *self) {
    return erand48(self->random) < 0.5 ? BASE : NEW;
}

static double timeout_for(const gate *self, const result_row *row) {
    const double usual = 60 + 1e-6 * ((double)row->ops + (double)row->bytes);
    return self->limits->timeout > 0 ? fmax(self->limits->timeout, 1) : usual;
}

/* Ends the case, and the sampler whose state is now in doubt. */
static bool give_up(gate *self, change *item, int side, change_kind kind, const error *reason) {
    change_note(item, "%s could not be timed: %s", side == BASE ? "the base" : "the new side",
                reason->text);
    item->kind = kind;
    side_stop(&self->sides[side]);
    return false;
}

static bool open_on_both(gate *self, change *item) {
    const int first = random_side(self);
    for (int i = 0; i < SIDES; i++) {
        const int side = first ^ i;
        const result_row *row = item->sides[side].row;
        error reason;
        if (!side_open(&self->sides[side], row, fmax(60, timeout_for(self, row)), &reason)) {
            return give_up(self, item, side, CHANGE_UNMEASURED, &reason);
        }
    }
    return true;
}

/* The sides take strict turns, so that each always follows the other. */
static bool take_turns(gate *self, change *item, double *log_ratio, double *base) {
    double times[SIDES][MOST_TURNS];
    const double until = seconds_now() + longest_pair;
    const int first = random_side(self);
    size_t turns = 0;
    for (; turns < LEAST_TURNS || (turns < MOST_TURNS && seconds_now() < until); turns++) {
        for (int i = 0; i < SIDES; i++) {
            const int side = first ^ i;
            error reason;
            if (!side_time(&self->sides[side], timeout_for(self, item->sides[side].row),
                           &times[side][turns], &reason)) {
                return give_up(self, item, side, CHANGE_WRONG, &reason);
            }
        }
    }
    *log_ratio = log_ratio_of_faster_halves(times[BASE], times[NEW], turns);
    *base = median_of(times[BASE], turns);
    return true;
}

static void conclude(open_case *current, change_kind kind) {
    change *item = current->item;
    item->kind = kind;
    item->samples = current->pairs.count;
    if (item->samples > 0) {
        item->log_ratio = sequence_estimate(&current->pairs);
        item->sides[BASE].microseconds =
            1e6 * median_of(current->base_times, (size_t)item->samples);
        item->sides[NEW].microseconds =
            item->sides[BASE].microseconds * exp(item->log_ratio.centre);
    }
    if (current->pairs.is_suspect && kind == CHANGE_INCONCLUSIVE) {
        change_note(item, "it looked slower, but that was not confirmed");
    }
}

/* Returns whether the case stays open. */
static bool add_pair(gate *self, open_case *current) {
    double log_ratio = 0;
    if (!open_on_both(self, current->item) ||
        !take_turns(self, current->item, &log_ratio, &current->base_times[current->pairs.count])) {
        return false;
    }
    const change_kind kind = sequence_add(&current->pairs, log_ratio);
    if (kind != CHANGE_UNMEASURED) {
        conclude(current, kind);
    }
    return kind == CHANGE_UNMEASURED;
}

static bool start_missing_samplers(gate *self, error *out) {
    const int first = random_side(self);
    for (int i = 0; i < SIDES; i++) {
        gate_side *side = &self->sides[first ^ i];
        if (!side->sampler && !side_start(side, self->memory, out)) {
            return false;
        }
    }
    return true;
}

static bool run_round(gate *self, error *out) {
    size_t kept = 0;
    bool ok = true;
    for (size_t i = 0; i < self->count && ok; i++) {
        const bool in_time = seconds_now() < self->limits->deadline;
        ok = !in_time || start_missing_samplers(self, out);
        if (ok && (!in_time || add_pair(self, &self->cases[i]))) {
            self->cases[kept++] = self->cases[i];
        }
        ok = ok && (!interrupt_requested() || fail(out, "interrupted"));
    }
    self->count = kept;
    side_stop(&self->sides[BASE]);
    side_stop(&self->sides[NEW]);
    return ok;
}

/* A case that never had a look, or a suspect that never had a second, has not been gated. */
static void close_for_time(open_case *current) {
    change_note(current->item, "the time budget ran out%s",
                current->pairs.is_suspect ? " on a suspect" : "");
    const bool was_judged = current->pairs.count >= FIRST_LOOK && !current->pairs.is_suspect;
    conclude(current, was_judged ? CHANGE_INCONCLUSIVE : CHANGE_UNMEASURED);
}

static bool run_rounds(gate *self, error *out) {
    const round_limits *limits = self->limits;
    const size_t cases = self->count;
    bool ok = true;
    for (int round = 1; ok && self->count > 0 && seconds_now() < limits->deadline; round++) {
        if (limits->shows_progress) {
            fprintf(stderr, "\rround %d: %zu of %zu cases open\033[K", round, self->count, cases);
        }
        ok = run_round(self, out);
    }
    fputs(limits->shows_progress ? "\r\033[K" : "", stderr);
    for (size_t i = 0; ok && i < self->count; i++) {
        close_for_time(&self->cases[i]);
    }
    return ok;
}

bool gate_rounds(comparison *result, gate_side sides[SIDES], const round_limits *limits,
                 error *out) {
    const size_t cases = comparison_tally(result, CHANGE_UNMEASURED);
    const uint64_t now = (uint64_t)(1e6 * seconds_now());
    gate self = {
        .sides = sides,
        .limits = limits,
        .random = {(unsigned short)getpid(), (unsigned short)(now >> 16), (unsigned short)now},
        .cases = calloc(cases + 1, sizeof *self.cases),
        .memory = side_make_memory()};
    for (size_t i = 0; self.cases && i < result->count; i++) {
        change *item = &result->changes[i];
        if (item->kind == CHANGE_UNMEASURED) {
            self.cases[self.count++] =
                (open_case){.item = item, .pairs = {.threshold = item->threshold, .cases = cases}};
        }
    }
    const bool ok = self.cases && self.memory >= 0
                        ? run_rounds(&self, out)
                        : fail(out, "cannot start the gate: %s", strerror(errno));
    if (self.memory >= 0) {
        close(self.memory);
    }
    free(self.cases);
    return ok;
}
