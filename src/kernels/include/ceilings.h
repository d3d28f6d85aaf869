/* The loops that measure a machine's ceilings: plain streams of bytes, and bare arithmetic. */
#ifndef KERNELS_CEILINGS_H
#define KERNELS_CEILINGS_H

#include <ridgebench/problem.h>

typedef struct {
    void *data;
    size_t bytes;
} stream_span;

/* Bytes to read once and bytes to write once; either list may be empty. A span that is in both is
 * streamed in place. What is written has no meaning. */
typedef struct {
    stream_span reads[RB_ARG_COUNT];
    stream_span writes[RB_ARG_COUNT];
    int read_count;
    int write_count;
    bool cold; /* every run will find the spans out of cache, however small they are */
} stream_job;

/* One way to run a job: a kind of store, a prefetch distance, one thread or all. No way is fastest
 * everywhere, so a roof is the best of them all. */
typedef struct stream_loop stream_loop;

int stream_variant_count(const stream_job *job, int threads);
/* `isa` must be usable. Null when out of memory; release with free(). */
stream_loop *stream_create(const stream_job *job, const char *isa, int threads, int variant);
void stream_run(const stream_loop *loop);

/* As so many runs, but with no calls between them where it can: those cost a twentieth of a pass
 * over L1. */
void stream_repeat(const stream_loop *loop, int passes);

/* Does `rounds` rounds of register-only arithmetic on the calling thread, at the best rate at which
 * a kernel could work on elements of this type, and returns how many operations that was. A fused
 * multiply-add counts as two. A round takes a few nanoseconds. */
double peak_run(const char *isa, rb_type type, int64_t rounds);

#endif
