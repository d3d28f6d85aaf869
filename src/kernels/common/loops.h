/* The inner loops, which are compiled once for each instruction set. They use neither libc nor
 * OpenMP, so that they also run on a bare emulated CPU. */
#ifndef KERNELS_LOOPS_H
#define KERNELS_LOOPS_H

#include <stdint.h>

/* Each loop's name, and the struct that it takes. */
#define EACH_LOOP(X)                                                                               \
    X(map_chain, map_run)                                                                          \
    X(map_fused, map_run)                                                                          \
    X(map_native, map_run)                                                                         \
    X(map_exact, map_run)                                                                          \
    X(map_convert, map_conversion)                                                                 \
    X(map_transfer, map_transfer)                                                                  \
    X(map_sum, map_transfer)                                                                       \
    X(map_sum_products, map_products)                                                              \
    X(map_move, map_transfer)                                                                      \
    X(pool_direct, pool_sweep)                                                                     \
    X(pool_columns, pool_sweep)                                                                    \
    X(pool_across, pool_sweep)                                                                     \
    X(pool_general_columns, pool_sweep)                                                            \
    X(pool_general_across, pool_sweep)                                                             \
    X(pool_rolling, pool_roll)                                                                     \
    X(pool_strips, pool_block)                                                                     \
    X(pool_argmax, pool_sweep)                                                                     \
    X(pool_gradient, gradient_job)                                                                 \
    X(box_fold, box_pass)                                                                          \
    X(reduce_columns, reduce_block)                                                                \
    X(reduce_rows, reduce_block)                                                                   \
    X(stream_bytes, stream_share)                                                                  \
    X(peak_arithmetic, peak_job)

#define DECLARE_ARGUMENT(name, argument) struct argument;
EACH_LOOP(DECLARE_ARGUMENT)

typedef struct {
    int vector_bytes;
    bool masked_tails;
    bool streams;
    bool shuffles;
    bool two_pieces;
    int word;
    void (*fence)(); /* after streaming stores */
    /* Prefetches for writing; for reading, where the instruction set has no such hint. */
    void (*claim)(const char *first, int64_t bytes);
#define DECLARE_MEMBER(name, argument) void (*name)(const struct argument *); /* NOLINT */
    EACH_LOOP(DECLARE_MEMBER)
} isa_loops;

/* Null unless the instruction set is usable here. */
const isa_loops *isa_find(const char *name);
/* The same instructions on vectors of half the width; null if there are none. */
const isa_loops *isa_halved(const isa_loops *loops);

#ifdef SIMD_NAME
#define PASTE_NAMES(name, isa) name##_##isa
#define EXPAND_NAMES(name, isa) PASTE_NAMES(name, isa)
/* A loop file's public names carry the instruction set that it is being compiled for. */
#define PER_ISA(name) EXPAND_NAMES(name, SIMD_NAME)
extern const isa_loops PER_ISA(loops);
#define DECLARE_LOOP(name, argument) void PER_ISA(name)(const struct argument *);
EACH_LOOP(DECLARE_LOOP)
#endif

#endif
