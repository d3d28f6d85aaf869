/* Prefetches the input rows below those that a sweep is on, a few lines with each tile. */
#ifndef KERNELS_POOL_LOOKAHEAD_H
#define KERNELS_POOL_LOOKAHEAD_H

#include "common/prefetch.h"
#include "pool/sweep.h"

typedef struct {
    uintptr_t next;
    uintptr_t end; /* of what the tiles so far have earned */
} lookahead;

/* For `rows` rows of windows that start at `src`, and have so many lines. */
INLINE lookahead look_below(const pool_pass *pass, const char *src, int rows, int64_t lines) {
    const uintptr_t first =
        (uintptr_t)src + (uintptr_t)((rows - 1) * pass->row_step + lines * pass->line_step);
    return (lookahead){first, first};
}

/* For a tile of so many vectors, whose windows have so many planes. */
INLINE void look_further(lookahead *ahead, const pool_pass *pass, int vectors, int64_t planes) {
    if (SELDOM(pass->prefetch_bytes)) {
        ahead->end += (uintptr_t)(vectors * pass->prefetch_bytes);
        const uintptr_t first = ahead->next;
        for (; ahead->next < ahead->end; ahead->next += CACHE_LINE) {
            prefetch_line(ahead->next);
        }
        for (int64_t plane = 1; SELDOM(plane < planes); plane++) {
            for (uintptr_t line = first; line < ahead->end; line += CACHE_LINE) {
                prefetch_line(line + (uintptr_t)(plane * pass->plane_step));
            }
        }
    }
}

#endif
