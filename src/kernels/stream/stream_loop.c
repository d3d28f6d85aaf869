/* The fastest plain way to move bytes: aligned vector loads and stores, with nothing computed. */
#include "common/loops.h"
#include "common/prefetch.h"
#include "simd/simd.h"
#include "stream/job.h"

INLINE void put_vector(char *to, vi value, bool streams) {
    if (SIMD_STREAMS && streams) {
        vi_stream(to, value, SIMD_BYTES);
    } else {
        vi_store(to, value, SIMD_BYTES);
    }
}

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
        put_vector(to + offset, vi_lane_numbers() + 0x3c003c00, streams);
    }
}

static void run_rounds(const stream_share *job) {
    const int reads = job->read_count;
    const int count = reads + job->write_count;
    const bool streams = job->streams;
    const bool prefetches = job->prefetches;
    for (int64_t round = 0; round < job->rounds; round++) {
        for (int i = 0; i < count; i++) {
            char *data = job->lanes[i].data + round * job->lanes[i].step;
            for (const char *end = data + job->lanes[i].step; data < end; data += STREAM_BLOCK) {
                if (i < reads) {
                    read_block(data, prefetches);
                } else {
                    write_block(data, streams);
                }
            }
        }
    }
}

/* For up to two reads and one write, where every lane moves one block a round. */
INLINE void run_even(const stream_share *job, int reads, int writes, bool streams,
                     bool prefetches) {
    const char *first = job->lanes[0].data;
    const char *second = job->lanes[reads > 1].data;
    char *output = job->lanes[reads + writes - 1].data;
    const int64_t bytes = job->rounds * STREAM_BLOCK;
    for (int64_t offset = 0; offset < bytes; offset += STREAM_BLOCK) {
        if (reads > 0) {
            read_block(first + offset, prefetches);
        }
        if (reads > 1) {
            read_block(second + offset, prefetches);
        }
        if (writes > 0) {
            write_block(output + offset, streams);
        }
    }
}

/* A vector at a time, each store waiting for its loads as a kernel's would. Lines then enter the
 * cache in another order, which keeps more of a job that only just overflows it, and requests to
 * memory come evenly rather than in bursts. */
INLINE void run_coupled(const stream_share *job, int reads, bool streams, bool prefetches) {
    const char *first = job->lanes[0].data;
    const char *second = job->lanes[reads > 1].data;
    char *output = job->lanes[reads].data;
    const int64_t bytes = job->rounds * STREAM_BLOCK;
    _Pragma("GCC unroll 2") for (int64_t offset = 0; offset < bytes; offset += SIMD_BYTES) {
        if (prefetches && offset % CACHE_LINE == 0) {
            prefetch_ahead(first + offset, CACHE_LINE);
            prefetch_ahead(second + offset, reads > 1 ? CACHE_LINE : 0);
        }
        vi value = *(const volatile vi *)(first + offset) | 0x3c003c00;
        if (reads > 1) {
            value |= *(const volatile vi *)(second + offset);
        }
        put_vector(output + offset, value, streams);
    }
}

INLINE void run_even_rounds(const stream_share *job, int reads, int writes, bool streams,
                            bool prefetches) {
    for (int64_t left = job->repeats; left >= 0; left--) {
        if (job->couples && reads > 0 && writes > 0) {
            run_coupled(job, reads, streams, prefetches);
        } else {
            run_even(job, reads, writes, streams, prefetches);
        }
    }
}

/* In the first levels of cache even a branch that is never taken shows. */
INLINE void run_mix(const stream_share *job, int reads, int writes) {
    if (job->streams || job->prefetches) {
        run_even_rounds(job, reads, writes, job->streams, job->prefetches);
    } else {
        run_even_rounds(job, reads, writes, false, false);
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
        run_mix(job, 1, 0);
    } else if (is_even && reads == 0 && writes == 1) {
        run_mix(job, 0, 1);
    } else if (is_even && reads == 1 && writes == 1) {
        run_mix(job, 1, 1);
    } else if (is_even && reads == 2 && writes == 1) {
        run_mix(job, 2, 1);
    } else {
        for (int64_t left = job->repeats; left >= 0; left--) {
            run_rounds(job);
        }
    }
}
