/* Where a tensor's elements lie, in the order of a space. Shared by planners and loops. */
#ifndef KERNELS_VIEW_H
#define KERNELS_VIEW_H

#include "common/numbers.h"

enum { MAX_DIGITS = RB_MAX_RANK + RB_MAX_BLOCKS };

typedef struct {
    int64_t size;
    int64_t stride;       /* in elements; 0 broadcasts */
    const int64_t *table; /* in place of the stride, where offsets are not evenly spaced */
} view_dim;

/* Innermost dimension first, with neighbours merged where they can be. There is at least one. */
typedef struct {
    int count;
    view_dim dims[MAX_DIGITS];
    /* If the space has block padding that the tensor lacks, offsets from here on are outside the
     * tensor. Otherwise 0. */
    int64_t limit;
} view;

static inline int64_t dim_offset(const view_dim *dim, int64_t index) {
    return dim->table ? dim->table[index] : index * dim->stride;
}

static inline bool dim_has_stride(const view_dim *dim, int64_t stride) {
    return !dim->table && dim->stride == stride;
}

/* Adds an outer dimension, merged with the last one if it can be. */
static inline void view_append(view *to, view_dim outer) {
    view_dim *last = &to->dims[max64(to->count - 1, 0)];
    if (to->count > 0 && !last->table && dim_has_stride(&outer, last->size * last->stride)) {
        last->size *= outer.size;
    } else if (outer.size > 1) {
        to->dims[to->count++] = outer;
    }
}

/* The offset of the space's element number `position`. */
static inline int64_t view_offset(const view *of, int64_t position) {
    int64_t offset = 0;
    for (int d = 0; d < of->count - 1; d++) {
        offset += dim_offset(&of->dims[d], position % of->dims[d].size);
        position /= of->dims[d].size;
    }
    return offset + dim_offset(&of->dims[of->count - 1], position);
}

#endif
