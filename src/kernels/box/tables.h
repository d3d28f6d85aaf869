/* A growing block of memory that holds each distinct item once. */
#ifndef KERNELS_BOX_TABLES_H
#define KERNELS_BOX_TABLES_H

#include "common/kernel.h"

typedef struct {
    kernel *owner; /* marked as failed when out of memory */
    char *bytes;
    size_t size;
    size_t capacity;
    struct table_entry *entries;
    size_t entry_count;
} tables;

/* Returns the item's offset, a multiple of `alignment`. Its size is a multiple of 8. */
int32_t tables_put(tables *into, const void *item, size_t size, int alignment);
/* Frees the block, and returns a copy that lasts as long as the kernel; null on failure. */
const char *tables_finish(tables *done);

#endif
