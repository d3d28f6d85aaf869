/* Four windows, each a row below the last, cover three rows at the top, three at the bottom, and
 * between those the rows that they all share. So each row need be folded only once. */
#ifndef KERNELS_POOL_SLIDE_H
#define KERNELS_POOL_SLIDE_H

#include "common/fold.h"
#include "pool/sweep.h"

enum { EDGE_ROWS = GROUP_ROWS - 1 };

INLINE void add_shared_rows(fold_kind kind, vi edges[2 * EDGE_ROWS], vi shared) {
    edges[2] = fold_combine(kind, edges[2], shared);
    edges[5] = fold_combine(kind, edges[5], shared);
}

INLINE void fold_edges(fold_kind kind, const vi edges[2 * EDGE_ROWS], vi windows[GROUP_ROWS]) {
    const vi upper = fold_combine(kind, edges[1], edges[2]);
    const vi lower = fold_combine(kind, edges[3], edges[4]);
    windows[0] = fold_combine(kind, edges[0], upper);
    windows[1] = fold_combine(kind, upper, edges[3]);
    windows[2] = fold_combine(kind, edges[2], lower);
    windows[3] = fold_combine(kind, lower, edges[5]);
}

#endif
