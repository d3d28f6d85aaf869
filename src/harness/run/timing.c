/* Times a job's contenders beside the fastest stream loops, and checks them again afterwards. */
#include "run/judge.h"
#include "run/stopwatch.h"

#include <math.h>

/* A glance cannot tell two close stream loops apart, so a near runner-up is timed as well. */
enum { STREAMS_TIMED = 2 };
static constexpr double near_enough = 1.08;
static constexpr double still_in_the_race = 1.2;

typedef struct {
    int count;
    contender loops[MAX_VARIANTS];
    double glances[MAX_VARIANTS];
} stream_race;

static void run_race(stream_race *race, arena *buffers, const rb_request *model) {
    int variants = 1;
    for (race->count = 0; race->count < variants && race->count < MAX_VARIANTS; race->count++) {
        contender *loop = &race->loops[race->count];
        *loop = (contender){
            .backend = &stream_backend, .request = *model, .result.key.backend = NO_BACKEND};
        loop->request.isa = isa_best();
        loop->request.variant = race->count;
        contender_create(loop);
        const bool bound = contender_in_play(loop) && contender_bind(loop, buffers->buffers);
        race->glances[race->count] = bound ? stopwatch_glance(buffers, loop) : INFINITY;
        variants = loop->result.info.variants;
    }
}

/* A glance at a long loop is a single call, which any disturbance spoils, so those that might have
 * won get another. */
static void run_second_heat(stream_race *race, arena *buffers) {
    double best = INFINITY;
    for (int i = 0; i < race->count; i++) {
        best = fmin(best, race->glances[i]);
    }
    for (int i = 0; i < race->count; i++) {
        if (race->glances[i] < still_in_the_race * best) {
            race->glances[i] = fmin(race->glances[i], stopwatch_glance(buffers, &race->loops[i]));
        }
    }
}

/* Returns how many it entered. */
static int enter_winners(stream_race *race, contender *entrants[]) {
    double limit = INFINITY;
    for (int entered = 0; entered < STREAMS_TIMED; entered++) {
        int best = 0;
        for (int i = 1; i < race->count; i++) {
            best = race->glances[i] < race->glances[best] ? i : best;
        }
        if (race->count == 0 || race->glances[best] >= limit) {
            return entered;
        }
        entrants[entered] = &race->loops[best];
        limit = near_enough * race->glances[best];
        race->glances[best] = INFINITY;
    }
    return STREAMS_TIMED;
}

/* Returns the best loop's median, or 0 if none was timed. */
static double end_race(stream_race *race) {
    double best = INFINITY;
    for (int i = 0; i < race->count; i++) {
        if (race->loops[i].result.time.count > 0) {
            best = fmin(best, race->loops[i].result.time.median);
        }
        contender_destroy(&race->loops[i]);
    }
    return isfinite(best) ? best : 0;
}

/* A peak that a busy moment made too low would raise the roof, so every job tries to better it. */
static double best_peak(workbench *bench) {
    const rb_type type = bench->entry.problem.tensors[RB_SRC].type;
    double *best = &bench->peak_rates[bench->team.threads][type];
    contenders_yield();
    *best = fmax(*best, peak_measure(isa_best(), type, *best > 0 ? 3 : 30));
    return *best;
}

static bool time_in_rounds(workbench *bench, arena *buffers) {
    contender *entrants[MAX_CONTENDERS + STREAMS_TIMED];
    int kernel_count = 0;
    for (int i = 0; i < bench->contender_count; i++) {
        contender *who = &bench->contenders[i];
        if (contender_in_play(who) && contender_bind(who, buffers->buffers)) {
            entrants[kernel_count++] = who;
        }
    }
    if (kernel_count == 0) {
        return true;
    }
    stream_race race;
    race.count = 0;
    if (!bench->options.no_roof) {
        bench->report.peak_rate = best_peak(bench);
        run_race(&race, buffers, &entrants[0]->request);
        run_second_heat(&race, buffers);
    }
    const int count = kernel_count + enter_winners(&race, &entrants[kernel_count]);
    const bool timed = stopwatch_rounds(buffers, &bench->options, entrants, count, kernel_count);
    bench->report.stream_seconds = end_race(&race);
    return timed;
}

/* It catches a kernel that is right only on its first calls, or only on unaligned buffers. */
static void check_again(workbench *bench, arena *buffers, data_kind kind, bool inputs_intact) {
    bool all_right = true;
    bool refill = !inputs_intact;
    for (int i = 0; i < bench->contender_count; i++) {
        contender *who = &bench->contenders[i];
        if (!contender_in_play(who)) {
            continue;
        }
        contenders_yield();
        (refill ? checker_fill : checker_reset_outputs)(buffers->checker, buffers->buffers);
        /* Binding again could mend the very state that has gone bad, so only a cold run does. */
        refill = !((buffers->set_count == 1 || contender_bind(who, buffers->buffers)) &&
                   judge_run(bench, who, kind, buffers->buffers, "after timing: "));
        all_right = all_right && !refill;
    }
    if (!inputs_intact && all_right) {
        retire_all(bench, STATUS_FAIL, "a kernel changed an input while this problem was timed");
    }
}

static bool any_in_play(const workbench *bench) {
    for (int i = 0; i < bench->contender_count; i++) {
        if (contender_in_play(&bench->contenders[i])) {
            return true;
        }
    }
    return false;
}

void time_contenders(workbench *bench) {
    const data_kind kind = feeds_on_output(&bench->entry.problem) ? DATA_TIMING : DATA_TYPICAL;
    checker *filler = any_in_play(bench) ? judge_checker(bench, kind) : nullptr;
    arena buffers;
    if (!filler || !arena_open(&buffers, bench, filler)) {
        retire_all(bench, STATUS_SKIP, "not enough memory for the timed tensors");
        return;
    }
    bench->report.level =
        buffers.cold ? CACHE_LEVELS : placement_level(&bench->team, buffers.traffic_bytes);
    const uint64_t inputs = digest_inputs(buffers.problem, buffers.buffers);
    if (!time_in_rounds(bench, &buffers)) {
        retire_all(bench, STATUS_SKIP, "not enough memory for the samples");
    }
    contenders_yield();
    check_again(bench, &buffers, kind, digest_inputs(buffers.problem, buffers.buffers) == inputs);
}
