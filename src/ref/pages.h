/* A dense array of doubles too large to keep: its pages are made on demand and cached. */
#ifndef REF_PAGES_H
#define REF_PAGES_H

#include "ref/reference.h"

enum { PAGE_VALUES = 64, PAGE_SLOTS = 512 };

typedef struct {
    int64_t number; /* -1 when the slot is free */
    double values[PAGE_VALUES];
} page;

typedef struct {
    ref_reader *read;
    void *source;
    rb_arg arg;
    int64_t size;
    page *slots;
} pages;

/* False when out of memory. Closing a zeroed `pages` does nothing. */
bool pages_open(pages *array, ref_reader *read, void *source, rb_arg arg, int64_t size);
void pages_close(pages *array);
void pages_forget(pages *array);
/* Cold, so that the loops around pages_at() keep their sums in registers. */
[[gnu::cold]] void pages_load(pages *array, page *slot, int64_t number);

static inline double pages_at(pages *array, int64_t index) {
    const uint64_t number = (uint64_t)index / PAGE_VALUES;
    /* Skewed, so that planes whose size is a power of two do not share a slot. */
    page *slot = &array->slots[(number + number / PAGE_SLOTS * 37) % PAGE_SLOTS];
    if (slot->number != (int64_t)number) {
        pages_load(array, slot, (int64_t)number);
    }
    return slot->values[(uint64_t)index % PAGE_VALUES];
}

/* For a walk that would use only one value of each page. */
static inline double pages_at_uncached(const pages *array, int64_t index) {
    double value;
    array->read(array->source, array->arg, index, 1, &value);
    return value;
}

#endif
