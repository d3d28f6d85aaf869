/* Plans and runs the stream loop. Each thread takes the same fraction of every span, and moves
 * through them all in step, as a kernel does, so that reads and writes overlap. */
#include "ceilings.h"
#include "common/loops.h"
#include "common/numbers.h"
#include "stream/job.h"

#include <omp.h>
#include <stdlib.h>

/* Below this, streaming stores and prefetches only lose; above the second, so does one thread. */
enum { SMALL_JOB = 256 << 10, LARGE_JOB = 4 << 20 };

/* A phase of whole blocks, or else an edge that does not fill one. All zeros does nothing. */
typedef struct {
    char *edge;
    char *edge_end;
    bool writes_edge;
    stream_share phase;
} stream_step;

/* Planning takes as long as a pass over L1 does, so it is all done beforehand. */
struct stream_loop {
    const isa_loops *loops;
    stream_span spans[2 * RB_ARG_COUNT]; /* reads, then writes */
    int read_count;
    int count;
    int threads;
    int ways; /* how many places in each large span to move through at once */
    bool streams;
    bool prefetches;
    bool couples;
    int steps_each; /* thread */
    stream_step steps[];
};

static int take_option(int *variant, int *combinations, int options) {
    const int option = *variant % options;
    *variant /= options;
    *combinations *= options;
    return option;
}

/* Returns how many variants there are. */
static int decode_variant(const stream_job *job, int threads, int variant, stream_loop *loop) {
    size_t bytes = 0;
    for (int i = 0; i < job->read_count + job->write_count; i++) {
        loop->spans[i] = i < job->read_count ? job->reads[i] : job->writes[i - job->read_count];
        bytes += loop->spans[i].bytes;
    }
    loop->read_count = job->read_count;
    loop->count = job->read_count + job->write_count;
    const bool is_small = bytes < SMALL_JOB && !job->cold;
    int variants = 1;
    loop->threads =
        take_option(&variant, &variants, threads > 1 && bytes < LARGE_JOB ? 2 : 1) ? 1 : threads;
    loop->streams = take_option(&variant, &variants, is_small || !job->write_count ? 1 : 2);
    loop->prefetches = take_option(&variant, &variants, is_small || !job->read_count ? 1 : 2);
    /* The order of accesses: in blocks through 1, 2 or 4 places at once, or else coupled. */
    const int block_orders = bytes < LARGE_JOB ? 1 : 3;
    const int order =
        take_option(&variant, &variants, block_orders + (job->read_count && job->write_count));
    loop->couples = order == block_orders;
    loop->ways = loop->couples ? 1 : 1 << order;
    return variants;
}

int stream_variant_count(const stream_job *job, int threads) {
    stream_loop unused;
    return decode_variant(job, threads, 0, &unused);
}

/* Plans a move through the spans that are within 16 times of the longest, for as long as all last.
 * Returns false once no span has a block left. */
static bool plan_phase(const stream_loop *loop, char *next[], char *const end[],
                       stream_share *job) {
    int64_t longest = 0;
    for (int i = 0; i < loop->count; i++) {
        longest = max64(longest, (end[i] - next[i]) / STREAM_BLOCK);
    }
    int64_t shortest = longest;
    int taken = 0;
    for (int i = 0; i < loop->count; i++) {
        const int64_t blocks = (end[i] - next[i]) / STREAM_BLOCK;
        if (blocks > longest / 16) {
            shortest = min64(shortest, blocks);
            taken++;
        }
    }
    const int ways =
        shortest >= loop->ways && taken * loop->ways <= STREAM_MAX_LANES ? loop->ways : 1;
    job->read_count = job->write_count = 0;
    job->rounds = shortest / ways;
    job->streams = loop->streams;
    job->prefetches = loop->prefetches;
    job->couples = loop->couples;
    for (int i = 0; i < loop->count; i++) {
        const int64_t blocks = (end[i] - next[i]) / STREAM_BLOCK;
        for (int way = 0; way < ways && blocks > longest / 16; way++) {
            const int64_t step = blocks / shortest * STREAM_BLOCK;
            job->lanes[job->read_count + job->write_count] = (stream_lane){next[i], step};
            *(i < loop->read_count ? &job->read_count : &job->write_count) += 1;
            next[i] += step * job->rounds;
        }
    }
    return longest > 0;
}

typedef struct {
    stream_step *steps; /* Null only to count them */
    int count;
} step_list;

static void add_step(step_list *list, const stream_step *step) {
    if (list->steps) {
        list->steps[list->count] = *step;
    }
    list->count++;
}

static void add_edge(step_list *list, char *from, char *end, bool writes) {
    if (from < end) {
        add_step(list, &(stream_step){.edge = from, .edge_end = end, .writes_edge = writes});
    }
}

/* Returns how many steps the thread has. */
static int plan_share(const stream_loop *loop, size_t thread, stream_step *steps) {
    step_list list = {steps, 0};
    char *next[2 * RB_ARG_COUNT];
    char *end[2 * RB_ARG_COUNT];
    for (int i = 0; i < loop->count; i++) {
        const stream_span span = loop->spans[i];
        const size_t part = (size_t)round_up((int64_t)span.bytes / loop->threads + 1, STREAM_BLOCK);
        char *begin = (char *)span.data + min64((int64_t)(part * thread), (int64_t)span.bytes);
        end[i] = (char *)span.data + min64((int64_t)(part * (thread + 1)), (int64_t)span.bytes);
        next[i] = begin + min64((int64_t)(-(uintptr_t)begin % CACHE_LINE), end[i] - begin);
        add_edge(&list, begin, next[i], i >= loop->read_count);
    }
    for (stream_step step = {}; plan_phase(loop, next, end, &step.phase);) {
        add_step(&list, &step);
    }
    for (int i = 0; i < loop->count; i++) {
        add_edge(&list, next[i], end[i], i >= loop->read_count);
    }
    return list.count;
}

stream_loop *stream_create(const stream_job *job, const char *isa, int threads, int variant) {
    stream_loop head = {.loops = isa_find(isa)};
    decode_variant(job, threads, variant, &head);
    for (int thread = 0; thread < head.threads; thread++) {
        head.steps_each = (int)max64(head.steps_each, plan_share(&head, (size_t)thread, nullptr));
    }
    const size_t steps = (size_t)head.threads * (size_t)head.steps_each;
    stream_loop *loop = calloc(1, sizeof *loop + steps * sizeof(stream_step));
    if (loop) {
        *loop = head;
    }
    for (int thread = 0; loop && thread < head.threads; thread++) {
        plan_share(loop, (size_t)thread, &loop->steps[thread * head.steps_each]);
    }
    return loop;
}

/* Bytes that do not fill a block: one access to each cache line moves them. */
static void touch_lines(char *from, const char *end, bool writes) {
    for (; from < end; from += CACHE_LINE - (uintptr_t)from % CACHE_LINE) {
        if (writes) {
            *(volatile char *)from = 1;
        } else {
            (void)*(volatile char *)from;
        }
    }
}

static void run_share(const stream_loop *loop, int thread) {
    const stream_step *steps = &loop->steps[thread * loop->steps_each];
    for (const stream_step *step = steps; step < steps + loop->steps_each; step++) {
        if (step->phase.rounds > 0) {
            loop->loops->stream_bytes(&step->phase);
        } else {
            touch_lines(step->edge, step->edge_end, step->writes_edge);
        }
    }
    if (loop->streams) {
        loop->loops->fence();
    }
}

void stream_run(const stream_loop *loop) {
    if (loop->threads == 1) {
        run_share(loop, 0);
        return;
    }
#pragma omp parallel num_threads(loop->threads)
    for (int share = omp_get_thread_num(); share < loop->threads; share += omp_get_num_threads()) {
        run_share(loop, share);
    }
}

void stream_repeat(const stream_loop *loop, int passes) {
    if (loop->threads > 1 || loop->steps_each != 1 || loop->steps->phase.rounds == 0) {
        for (int pass = 0; pass < passes; pass++) {
            stream_run(loop);
        }
        return;
    }
    stream_share whole = loop->steps->phase;
    whole.repeats = passes - 1;
    loop->loops->stream_bytes(&whole);
    loop->loops->fence();
}

double peak_run(const char *isa, rb_type type, int64_t rounds) {
    double operations = 0;
    isa_find(isa)->peak_arithmetic(&(peak_job){type, rounds, &operations});
    return operations;
}
