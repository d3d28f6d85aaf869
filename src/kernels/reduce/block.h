/* What the reduce engine's loops take. Both leave totals of stored values: in the lanes of the
 * fold that totals_fold() gives. */
#ifndef KERNELS_REDUCE_BLOCK_H
#define KERNELS_REDUCE_BLOCK_H

#include "common/fold_spec.h"

[[gnu::always_inline]] static inline fold_kind totals_fold(fold_kind kind) {
    return kind == MAX_S32 || kind == SUM_EXACT ? kind : general_fold(traits_of(kind).sums, false);
}

/* reduce_columns folds `rows` rows of `width` contiguous elements into `width` totals.
 * reduce_rows folds each such row into one total. */
typedef struct reduce_block {
    const fold_spec *fold;
    const char *src;
    int64_t rows;
    int64_t width;
    int64_t row_step; /* bytes */
    int64_t lines; /* reduce_columns does that for this many sets of rows, into the same totals */
    int64_t line_step;
    /* Dense narrow rows are read this many at a time, as one row of whole vectors. It is a power of
     * two, and `totals` has room for as many copies. */
    int64_t copies;
    bool spreads_rows; /* reduce_columns explains it */
    bool prefetches;   /* reduce_rows only */
    void *totals;
    char *buffer; /* room for the accumulators of a fold whose lanes are not totals */
} reduce_block;

#endif
