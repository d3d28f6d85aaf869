/* Software prefetch, for inputs that come from beyond the core's own caches. */
#ifndef KERNELS_PREFETCH_H
#define KERNELS_PREFETCH_H

#include "common/numbers.h"
#include "simd/simd.h"

/* Addresses are numbers here, since they may lie past the tensor; a prefetch never faults. */
INLINE void prefetch_line(uintptr_t address) {
    __builtin_prefetch((const void *)address, 0, 3); /* NOLINT(performance-no-int-to-ptr) */
}

/* Into the second-level cache, for data that would not last in the first until it is used. */
INLINE void prefetch_line_far(uintptr_t address) {
    __builtin_prefetch((const void *)address, 0, 2); /* NOLINT(performance-no-int-to-ptr) */
}

/* For a loop that is about to read `bytes` from `from`, and will carry on in address order. */
INLINE void prefetch_ahead(const void *from, int bytes) {
    UNROLLED
    for (int offset = 0; offset < bytes; offset += CACHE_LINE) {
        prefetch_line((uintptr_t)from + PREFETCH_DISTANCE + (unsigned)offset);
    }
}

#endif
