#include "machine/ceilings_table.h"

#include "machine/resources.h"
#include "machine/team.h"

#include <ceilings.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>

static const struct {
    const char *name;
    int reads;
    int writes;
} traffics[TRAFFIC_COUNT] = {{"read", 1, 0}, {"write", 0, 1}, {"copy", 1, 1}, {"add", 2, 1}};

enum { PAGE = 4096, SLICE_SPARE = 4 * PAGE };

const char *traffic_name(traffic kind) {
    return traffics[kind].name;
}

size_t beyond_cache_bytes(const placement *team) {
    return (size_t)fmin(8.0 * (double)placement_cache_bytes(team), memory_available() / 4);
}

/* Well inside a level, and well beyond the one before. */
static size_t working_set(const placement *team, int level) {
    if (level == CACHE_LEVELS) {
        return beyond_cache_bytes(team);
    }
    /* A pass over L1 is so short that the call around it shows, so it gets all the room it can. */
    if (level == 0) {
        return team->level_bytes[0] * 2 / 3;
    }
    const size_t inner = team->level_bytes[level - 1];
    const size_t inside = inner + team->level_bytes[level] / 2;
    if (team->level_bytes[level] == 0) {
        return 0;
    }
    return inner > 0 && 4 * inner < inside ? 4 * inner : inside;
}

/* With under half of its working set, a level's figure would owe too much to the one before. */
static size_t held_within(size_t most_bytes, size_t wanted) {
    if (most_bytes == 0 || wanted <= most_bytes) {
        return wanted;
    }
    return most_bytes >= wanted / 2 ? most_bytes : 0;
}

/* Each thread streams a slice of its own, many times between two barriers: a parallel region for
 * each pass would cost more than a pass over L1. */
typedef struct {
    char *memory;
    size_t slice_bytes; /* streamed by one thread */
    traffic kind;
    int passes;
} bandwidth_test;

static size_t span_bytes(const bandwidth_test *test) {
    const size_t spans = (size_t)traffics[test->kind].reads + (size_t)traffics[test->kind].writes;
    return test->slice_bytes / spans / PAGE * PAGE;
}

static stream_job slice_job(const bandwidth_test *test, int thread) {
    stream_job job = {.read_count = traffics[test->kind].reads,
                      .write_count = traffics[test->kind].writes};
    char *next = test->memory + (size_t)thread * (test->slice_bytes + SLICE_SPARE);
    for (int i = 0; i < job.read_count + job.write_count; i++) {
        stream_span *span = i < job.read_count ? &job.reads[i] : &job.writes[i - job.read_count];
        *span = (stream_span){next, span_bytes(test)};
        next += span->bytes + BUFFER_STAGGER;
    }
    return job;
}

/* GB/s; 0 when out of memory. */
static double bandwidth_trial(const bandwidth_test *test, int variant) {
    double start = 0;
    double end = 0;
    double bytes = 0;
#pragma omp parallel reduction(+ : bytes)
    {
        const stream_job job = slice_job(test, omp_get_thread_num());
        stream_loop *loop = stream_create(&job, isa_best(), 1, variant);
#pragma omp single
        start = seconds_now();
        if (loop) {
            stream_repeat(loop, test->passes);
            bytes += (double)span_bytes(test) * (job.read_count + job.write_count) * test->passes;
        }
#pragma omp barrier
#pragma omp single nowait
        end = seconds_now();
        free(loop);
    }
    return 1e-9 * bytes / (end - start);
}

/* A race picks a variant, which then runs on its own: only so does it pay for all its own dirty
 * lines, and for none of another's. */
static double best_bandwidth(const bandwidth_test *test, int races, double seconds) {
    const stream_job job = slice_job(test, 0);
    int winner = 0;
    double best = 0;
    for (int variant = 0; variant < stream_variant_count(&job, 1); variant++) {
        for (int race = 0; race < races; race++) {
            const double gbps = bandwidth_trial(test, variant);
            winner = gbps > best ? variant : winner;
            best = fmax(best, gbps);
        }
    }
    bandwidth_trial(test, winner);
    best = 0;
    const double deadline = seconds_now() + seconds;
    for (int trial = 0; trial < 2 || seconds_now() < deadline; trial++) {
        best = fmax(best, bandwidth_trial(test, winner));
    }
    return best;
}

static bool measure_level(const memory_policy *policy, ceilings_effort effort, int level,
                          ceilings_table *table) {
    const bool full = effort == CEILINGS_FULL;
    const size_t threads = (size_t)table->threads;
    const size_t slice = round_up(table->working_set[level] / threads, PAGE);
    const size_t trial_bytes = (size_t)(full ? 128 : 32) << 20;
    region area = {};
    if (!region_reserve(&area, threads * (slice + SLICE_SPARE), policy)) {
        return false;
    }
    first_touch(area.start, threads * (slice + SLICE_SPARE));
    for (traffic kind = 0; kind < TRAFFIC_COUNT; kind++) {
        const bandwidth_test test = {area.start, slice, kind, (int)(trial_bytes / slice) + 1};
        table->gbps[level][kind] = best_bandwidth(&test, full ? 3 : 1, full ? 0.1 : 0.002);
    }
    region_release(&area);
    return true;
}

double peak_measure(const char *isa, rb_type type, int trials) {
    enum { ROUNDS = 10000 };
    double best = 0;
    for (int trial = 0; trial < trials; trial++) {
        double rate = 0;
#pragma omp parallel reduction(+ : rate)
        {
#pragma omp barrier
            const double start = seconds_now();
            const double operations = peak_run(isa, type, ROUNDS);
            rate += operations / (seconds_now() - start);
        }
        best = fmax(best, rate);
    }
    return best;
}

bool ceilings_measure(const placement *team, const memory_policy *policy, ceilings_request request,
                      ceilings_table *table) {
    const ceilings_effort effort = request.effort;
    *table = (ceilings_table){.threads = team->threads};
    for (int level = 0; level <= CACHE_LEVELS; level++) {
        table->working_set[level] = held_within(request.most_bytes, working_set(team, level));
        if (table->working_set[level] > 0 && !measure_level(policy, effort, level, table)) {
            return false;
        }
    }
    for (int isa = 0; isa < ISA_COUNT; isa++) {
        for (rb_type type = 0; type < RB_TYPE_COUNT && isa_is_usable(isa_name(isa)); type++) {
            table->gops[isa][type] =
                1e-9 * peak_measure(isa_name(isa), type, effort == CEILINGS_FULL ? 200 : 10);
        }
    }
    return true;
}
