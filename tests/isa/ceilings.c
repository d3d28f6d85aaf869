/* Runs the loops behind the ceilings on one instruction set: a roof is too high if its stream skips
 * bytes. */
#include "ceilings.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

enum { LINE = 64, THREADS = 3, MOST_SPANS = 3 };

/* The sizes of the spans, up to the first 0. */
typedef struct {
    size_t reads[MOST_SPANS];
    size_t writes[MOST_SPANS];
} job_sizes;

/* Cold jobs have variants that stream and prefetch; the last is large enough to be split too. */
static const job_sizes jobs[] = {{{5000}, {0}},
                                 {{0}, {5000}},
                                 {{4999}, {4999}},
                                 {{3}, {1}},
                                 {{4096}, {4096}},
                                 {{6000, 6000}, {6000}},
                                 {{40000, 100, 9000}, {9000, 20001}},
                                 {{4 << 20}, {300077}}};

static int place_spans(const size_t sizes[], int first_slot, page_edge edge, stream_span spans[]) {
    int count = 0;
    for (; count < MOST_SPANS && sizes[count] > 0; count++) {
        spans[count] = (stream_span){guarded(first_slot + count, sizes[count], edge), sizes[count]};
        memset(spans[count].data, 0, sizes[count]);
    }
    return count;
}

static bool is_zero(const uint8_t *bytes, size_t count) {
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, count - 1) == 0;
}

static bool has_every_line_written(stream_span span) {
    const uint8_t *at = span.data, *const end = at + span.bytes;
    for (const uint8_t *next; at < end; at = next) {
        next = at + LINE - (uintptr_t)at % LINE;
        if (is_zero(at, (size_t)((next < end ? next : end) - at))) {
            return false;
        }
    }
    return true;
}

/* Returns how many variants the job has. */
static int check_stream(const char *isa, int index, int variant, page_edge edge) {
    stream_job job = {.cold = true};
    job.read_count = place_spans(jobs[index].reads, 0, edge, job.reads);
    job.write_count = place_spans(jobs[index].writes, MOST_SPANS, edge, job.writes);
    stream_loop *loop = stream_create(&job, isa, THREADS, variant);
    require(loop, "out of memory");
    stream_repeat(loop, 1 + variant % 2);
    free(loop);
    for (int i = 0; i < job.read_count; i++) {
        require(is_zero(job.reads[i].data, job.reads[i].bytes) && markers_intact(i),
                "job %d, variant %d: input %d was written", index, variant, i);
    }
    for (int i = 0; i < job.write_count; i++) {
        require(has_every_line_written(job.writes[i]) && markers_intact(MOST_SPANS + i),
                "job %d, variant %d: output %d has a gap or an overrun", index, variant, i);
    }
    return stream_variant_count(&job, THREADS);
}

static void check_peak(const char *isa, rb_type type) {
    const double one_round = peak_run(isa, type, 1);
    require(one_round > 0 && peak_run(isa, type, 100) == 100 * one_round,
            "type %d: operations are not in step with rounds", type);
}

int main(int argc, char **argv) {
    const char *isa = isa_to_test(argc, argv);
    for (int index = 0; index < (int)(sizeof jobs / sizeof *jobs); index++) {
        for (int variant = 0, variants = 1; variant < variants; variant++) {
            variants = check_stream(isa, index, variant, variant % 3 == 1 ? AT_START : AT_END);
        }
    }
    for (rb_type type = 0; type < RB_TYPE_COUNT; type++) {
        check_peak(isa, type);
    }
    return 0;
}
