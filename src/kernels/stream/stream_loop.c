/* The fastest plain way to move bytes: aligned vector loads and stores, with nothing computed. */
#include "common/loops.h"
#include "common/prefetch.h"
#include "common/typed.h"
#include "stream/job.h"

INLINE void read_block(const char *from, bool prefetches) {
    if (prefetches) {
        prefetch_ahead(from, STREAM_BLOCK);
    }
    UNROLLED
    for (int offset = 0; offset < STREAM_BLOCK; offset += SIMD_BYTES) {
        (void)*(const volatile vi *)(from + offset);
    }
}

INLINE void write_block(char *to, bool streams) {
    UNROLLED
    for (int offset = 0; offset < STREAM_BLOCK; offset += SIMD_BYTES) {
        /* Not zeros, which some CPUs store for free. */
        put_vector(to + offset, vi_lane_numbers() + 0x3c003c00, SIMD_BYTES, streams);
    }
}

/* With `is_even` every lane moves one block a round. */
INLINE void run_rounds(const stream_share *job, int reads, int writes, bool is_even) {
    stream_lane lanes[STREAM_MAX_LANES];
    for (int i = 0; i < reads + writes; i++) {
        lanes[i] = job->lanes[i];
    }
    const bool streams = job->streams;
    const bool prefetches = job->prefetches;
    for (int64_t round = job->rounds; round > 0; round--) {
        for (int i = 0; i < reads + writes; i++) {
            const char *end = lanes[i].data + (is_even ? STREAM_BLOCK : lanes[i].step);
            do {
                if (i < reads) {
                    read_block(lanes[i].data, prefetches);
                } else {
                    write_block(lanes[i].data, streams);
                }
                lanes[i].data += STREAM_BLOCK;
            } while (!is_even && lanes[i].data < end);
        }
    }
}

void PER_ISA(stream_bytes)(const stream_share *job) {
    const int reads = job->read_count;
    const int writes = job->write_count;
    bool is_even = true;
    for (int i = 0; i < reads + writes; i++) {
        is_even &= job->lanes[i].step == STREAM_BLOCK;
    }
    /* The common mixes keep their addresses in registers. */
    if (is_even && reads == 1 && writes == 0) {
        run_rounds(job, 1, 0, true);
    } else if (is_even && reads == 0 && writes == 1) {
        run_rounds(job, 0, 1, true);
    } else if (is_even && reads == 1 && writes == 1) {
        run_rounds(job, 1, 1, true);
    } else if (is_even && reads == 2 && writes == 1) {
        run_rounds(job, 2, 1, true);
    } else {
        run_rounds(job, reads, writes, false);
    }
}
