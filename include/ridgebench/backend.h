/* The plug-in interface. A backend is a shared library that defines `ridgebench_backend`;
 * docs/backends.md walks through one. */
#ifndef RIDGEBENCH_BACKEND_H
#define RIDGEBENCH_BACKEND_H

#include <ridgebench/problem.h>

/* Changes with the layout or meaning of anything in these headers. */
#define RB_INTERFACE_VERSION 2

/* Named, bounded departures from ridgebench's arithmetic, which docs/arithmetic.md defines. */
typedef enum {
    RB_RELAX_TIES = 1 << 0,
    RB_RELAX_ONE_UNIT = 1 << 1,
    RB_RELAX_S32_THROUGH_F32 = 1 << 2,
    RB_RELAX_F16_SUMS = 1 << 3,
    RB_RELAX_FLUSHED_SUBNORMALS = 1 << 4,
    RB_RELAX_NON_FINITE = 1 << 5,
    RB_RELAX_BF16_SUMS = 1 << 6,
    RB_RELAX_FAST_FUNCTIONS = 1 << 7,
    RB_RELAX_NARROW_FUNCTIONS = 1 << 8
} rb_relaxation;

/* Data cache sizes in bytes. */
typedef struct {
    size_t l1;         /* of one core */
    size_t l2;         /* of one core */
    size_t last_level; /* of all the last-level caches that the team's CPUs use */
} rb_caches;

/* What the host asks for. It and its problem outlive the kernel. */
typedef struct {
    const rb_problem *problem;
    /* The host has pinned an OpenMP team of this size, and made it omp_get_max_threads(). */
    int32_t threads;
    const char *isa; /* "portable", "avx2", "avx512" or "neon"; a backend may choose its own */
    int32_t variant; /* 0 for the backend's own choice, else up to rb_kernel_info.variants - 1 */
    rb_caches caches;
    bool cold; /* every call will find its tensors out of cache */
    /* For a backend with its own pool: binds the calling thread to the CPU of team member `index`.
     * The thread that calls `run` is member 0. */
    bool (*pin_thread)(int32_t index);
} rb_request;

/* What a backend says of a kernel. The host zeroes it before `create`; `bind` may amend it. */
typedef struct {
    char impl[96];    /* the implementation's name, for the results */
    char isa[16];     /* the instruction set that it runs on; empty if unknown */
    char reason[160]; /* why, when `create` or `bind` does not answer RB_OK */
    int32_t threads_used;
    int32_t variants;     /* how many ways it has to do this problem; 0 means 1 */
    uint32_t relaxations; /* rb_relaxation bits */
    size_t read_slack;    /* bytes that it may read, but not write, past the end of a buffer */
} rb_kernel_info;

typedef enum { RB_OK, RB_UNSUPPORTED, RB_FAILED } rb_status;

typedef struct {
    uint32_t interface_version; /* RB_INTERFACE_VERSION; the first member in every version */
    const char *name;
    /* Of the library behind the backend, for the run's record. */
    const char *(*version)(void);

    /* Plans a kernel, untimed. Several kernels may be alive at once. */
    rb_status (*create)(const rb_request *request, void **kernel, rb_kernel_info *info);
    /* Gives the kernel its buffers, indexed by rb_arg and aligned at least to their element type;
     * untimed. The inputs already hold their values, and the host binds again whenever it moves a
     * buffer or changes an RB_READ_AT_BIND one. Other inputs may change between runs. `bind` leaves
     * every buffer as it found it. */
    rb_status (*bind)(void *kernel, void *const buffers[RB_ARG_COUNT], rb_kernel_info *info);
    /* The timed call. It neither allocates nor chooses, and returns once the outputs are whole. */
    rb_status (*run)(void *kernel);
    void (*destroy)(void *kernel);

    /* NULL unless the backend runs on a thread pool other than OpenMP's: returns once that pool has
     * stopped spinning. The host calls it before it times anything else, and lets OpenMP's threads
     * fall idle before it times this backend. */
    void (*rest)(void *kernel);
} rb_backend;

/* The one symbol that a plug-in exports. */
extern const rb_backend ridgebench_backend __attribute__((visibility("default")));

#endif
