#include "run/arena.h"

#include "check/digest.h"

#include <core/cost.h>
#include <stdckdint.h>
#include <string.h>

enum { PAGE = 4096, LINE_PAIR = 128, SMALL_SET = 64 << 10 };

/* A prefetcher that runs on past the end of one buffer would take lines of the next from the thread
 * that writes them. Separate allocations are not that close. */
enum { BUFFER_GAP = 1 << 20 };

bool feeds_on_output(const rb_problem *problem) {
    return problem->inplace || problem->tensors[RB_DST].access == RB_READ_WRITE;
}

static size_t largest_slack(const workbench *bench) {
    size_t slack = 0;
    for (int i = 0; i < bench->contender_count; i++) {
        const contender *who = &bench->contenders[i];
        if (contender_in_play(who) && who->result.info.read_slack > slack) {
            slack = who->result.info.read_slack;
        }
    }
    return slack;
}

/* Small cold sets are packed, since memory that no call touches evicts nothing. */
static void lay_out_set(arena *self) {
    const bool packed = self->cold && self->traffic_bytes < SMALL_SET;
    size_t end = 0;
    size_t stagger = 0;
    for (int arg = 0; arg < TIMED_BUFFERS; arg++) {
        if (self->sizes[arg] > 0) {
            end += end > 0 && !self->cold ? BUFFER_GAP : 0;
            self->offsets[arg] = packed ? round_up(end, LINE_PAIR) : round_up(end, PAGE) + stagger;
            end = self->offsets[arg] + self->sizes[arg];
            stagger = (stagger + BUFFER_STAGGER) % PAGE;
        }
    }
    self->set_bytes = round_up(end, packed ? LINE_PAIR : PAGE);
}

/* A power of two for many small sets, which lets set_start scatter them. */
static int64_t count_cold_sets(const arena *self, const placement *team) {
    const size_t least = self->set_bytes / 4;
    const size_t touched = self->traffic_bytes > least ? self->traffic_bytes : least;
    const size_t beyond = beyond_cache_bytes(team);
    const int64_t needed = (int64_t)(round_up(beyond, touched) / touched);
    int64_t power = 1;
    while (power < needed) {
        power *= 2;
    }
    return self->set_bytes < SMALL_SET ? power : needed;
}

/* If small sets took their turns in address order, a prefetcher would warm the next one. */
static char *set_start(const arena *self, int64_t set) {
    const int64_t odd_step = self->set_bytes < SMALL_SET ? 40503 : 1;
    return self->start + (size_t)(set * odd_step % self->set_count) * self->set_bytes;
}

static void find_buffers(const arena *self, int64_t set, void *buffers[TIMED_BUFFERS]) {
    char *start = set_start(self, set);
    for (int arg = 0; arg < TIMED_BUFFERS; arg++) {
        buffers[arg] = self->sizes[arg] > 0 ? start + self->offsets[arg] : nullptr;
    }
    if (self->problem->inplace) {
        buffers[RB_DST] = buffers[RB_SRC];
    }
}

/* In the order of their turns, so that the next one up is the longest out of the cache. */
static void copy_first_set(arena *self) {
    enum { PIECE = 64 << 10 };
#pragma omp parallel if (self->set_count > 1 && self->set_bytes > PIECE)
    for (int64_t set = 1; set < self->set_count; set++) {
        char *target = set_start(self, set);
#pragma omp for schedule(static) nowait
        for (size_t done = 0; done < self->set_bytes; done += PIECE) {
            const size_t left = self->set_bytes - done;
            memcpy(target + done, self->start + done, left < PIECE ? left : PIECE);
        }
    }
    self->next_set = 1 % self->set_count;
    if (ckd_mul(&self->calls_left, checker_safe_calls(self->checker), self->set_count)) {
        self->calls_left = INT64_MAX;
    }
    if (self->is_shared && self->calls_left > 1) {
        self->calls_left /= 2;
    }
}

static void touch_sets(const arena *self, int64_t count) {
    for (int64_t set = 0; set < count && self->set_bytes >= SMALL_SET; set++) {
        for (int arg = 0; arg < TIMED_BUFFERS; arg++) {
            first_touch(set_start(self, set) + self->offsets[arg], self->sizes[arg]);
        }
    }
}

bool arena_open(arena *self, workbench *bench, checker *filler) {
    const rb_problem *problem = &bench->entry.problem;
    const cost work = problem_cost(problem);
    *self = (arena){.problem = problem,
                    .checker = filler,
                    .cold = bench->job.cold,
                    .is_shared = bench->memory.file != PRIVATE_MEMORY,
                    .feeds_on_output = feeds_on_output(problem),
                    .traffic_bytes = (size_t)work.bytes,
                    .cache_bytes = placement_cache_bytes(&bench->team)};
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        self->sizes[arg] = owns_buffer(problem, arg) ? rb_tensor_span(&problem->tensors[arg]) : 0;
    }
    self->sizes[WORKSPACE_BUFFER] = (size_t)(work.workspace_read + work.workspace_written);
    lay_out_set(self);
    self->set_count = self->cold ? count_cold_sets(self, &bench->team) : 1;
    /* Old pages lie on the nodes that suited an earlier problem. */
    if (bench->machine.numa_nodes > 1) {
        region_release(&bench->timed);
    }
    const size_t bytes = (size_t)self->set_count * self->set_bytes + largest_slack(bench);
    if (!region_reserve(&bench->timed, bytes, &bench->memory)) {
        return false;
    }
    self->start = bench->timed.start;
    find_buffers(self, 0, self->buffers);
    contenders_yield();
    touch_sets(self, bench->machine.numa_nodes > 1 ? self->set_count : 1);
    workbench_fill(bench, filler, self->buffers);
    copy_first_set(self);
    return true;
}

/* The stream loop leaves nonsense in the outputs, and a kernel's own calls make them drift. */
static int64_t claim_calls(arena *self, const contender *who, int64_t calls) {
    if (!self->feeds_on_output) {
        return calls;
    }
    if (who->backend == &stream_backend) {
        self->calls_left = 0;
        return calls;
    }
    if (self->calls_left == 0) {
        contenders_yield();
        checker_reset_outputs(self->checker, self->buffers);
        copy_first_set(self);
    }
    calls = calls < self->calls_left ? calls : self->calls_left;
    self->calls_left -= calls;
    return calls;
}

/* A backend that builds its workspace in `bind` has just brought it into the cache. Reading the
 * sets that were used last pushes it out again. */
static void evict_workspace(const arena *self, int64_t set) {
    contenders_yield();
    size_t read = 0;
    for (int64_t back = 1; back < self->set_count && read < 3 * self->cache_bytes; back++) {
        digest_bytes(set_start(self, (set + self->set_count - back) % self->set_count),
                     self->set_bytes, 0);
        read += self->set_bytes;
    }
}

static double time_cold(arena *self, contender *who, int64_t calls) {
    double seconds = 0;
    for (int64_t call = 0; call < calls; call++) {
        void *buffers[TIMED_BUFFERS];
        find_buffers(self, self->next_set, buffers);
        if (!contender_bind(who, buffers)) {
            break;
        }
        if (self->problem->tensors[RB_SRC].access == RB_READ_AT_BIND) {
            evict_workspace(self, self->next_set);
        }
        seconds += contender_run(who, 1);
        self->next_set = (self->next_set + 1) % self->set_count;
    }
    return seconds;
}

double arena_time(arena *self, contender *who, int64_t calls) {
    double seconds = 0;
    while (calls > 0 && contender_in_play(who)) {
        const int64_t now = claim_calls(self, who, calls);
        seconds += self->set_count > 1 ? time_cold(self, who, now) : contender_run(who, now);
        calls -= now;
    }
    return seconds;
}
