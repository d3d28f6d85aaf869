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

struct stream_loop {
    const isa_loops *loops;
    stream_span spans[2 * RB_ARG_COUNT]; /* reads, then writes */
    int read_count;
    int count;
    int threads;
    int ways; /* how many places in each large span to move through at once */
    bool streams;
    bool prefetches;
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
    const bool is_small = bytes < SMALL_JOB;
    int variants = 1;
    loop->threads =
        take_option(&variant, &variants, threads > 1 && bytes < LARGE_JOB ? 2 : 1) ? 1 : threads;
    loop->streams = take_option(&variant, &variants, is_small || !job->write_count ? 1 : 2);
    loop->prefetches = take_option(&variant, &variants, is_small || !job->read_count ? 1 : 2);
    loop->ways = 1 << take_option(&variant, &variants, bytes < LARGE_JOB ? 1 : 3);
    return variants;
}

int stream_variant_count(const stream_job *job, int threads) {
    stream_loop unused;
    return decode_variant(job, threads, 0, &unused);
}

stream_loop *stream_create(const stream_job *job, const char *isa, int threads, int variant) {
    stream_loop *loop = calloc(1, sizeof *loop);
    if (loop) {
        loop->loops = isa_find(isa);
        decode_variant(job, threads, variant, loop);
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

/* Moves through the spans that are within 16 times of the longest, for as long as all last.
 * Returns false once no span has a block left. */
static bool run_phase(const stream_loop *loop, char *next[], char *const end[]) {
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
    stream_share job;
    job.read_count = job.write_count = 0;
    job.rounds = shortest / ways;
    job.streams = loop->streams;
    job.prefetches = loop->prefetches;
    for (int i = 0; i < loop->count; i++) {
        const int64_t blocks = (end[i] - next[i]) / STREAM_BLOCK;
        for (int way = 0; way < ways && blocks > longest / 16; way++) {
            const int64_t step = blocks / shortest * STREAM_BLOCK;
            job.lanes[job.read_count + job.write_count] = (stream_lane){next[i], step};
            *(i < loop->read_count ? &job.read_count : &job.write_count) += 1;
            next[i] += step * job.rounds;
        }
    }
    if (longest > 0) {
        loop->loops->stream_bytes(&job);
    }
    return longest > 0;
}

static void run_share(const stream_loop *loop, size_t thread, size_t threads) {
    char *next[2 * RB_ARG_COUNT];
    char *end[2 * RB_ARG_COUNT];
    for (int i = 0; i < loop->count; i++) {
        const stream_span span = loop->spans[i];
        const size_t part = (size_t)round_up((int64_t)(span.bytes / threads + 1), STREAM_BLOCK);
        char *begin = (char *)span.data + min64((int64_t)(part * thread), (int64_t)span.bytes);
        end[i] = (char *)span.data + min64((int64_t)(part * (thread + 1)), (int64_t)span.bytes);
        next[i] = begin + min64((int64_t)(-(uintptr_t)begin % CACHE_LINE), end[i] - begin);
        touch_lines(begin, next[i], i >= loop->read_count);
    }
    while (run_phase(loop, next, end)) {
    }
    for (int i = 0; i < loop->count; i++) {
        touch_lines(next[i], end[i], i >= loop->read_count);
    }
    if (loop->streams) {
        loop->loops->fence();
    }
}

void stream_run(const stream_loop *loop) {
    if (loop->threads == 1) {
        run_share(loop, 0, 1);
        return;
    }
#pragma omp parallel num_threads(loop->threads)
    run_share(loop, (size_t)omp_get_thread_num(), (size_t)omp_get_num_threads());
}

double peak_run(const char *isa, rb_type type, int64_t rounds) {
    double operations = 0;
    isa_find(isa)->peak_arithmetic(&(peak_job){type, rounds, &operations});
    return operations;
}
