/* Memory that is released all at once. A zeroed arena is an empty one. Each function returns
 * zeroed, fully aligned memory, or null when there is none left. */
#ifndef SPEC_ARENA_H
#define SPEC_ARENA_H

#include "error.h"

#include <stddef.h>

typedef struct {
    struct arena_chunk *newest;
} arena;

void *arena_take(arena *memory, size_t count, size_t size);
char *arena_copy(arena *memory, const char *text, size_t length); /* adds the terminator */

/* Makes room for item `count` of an array that has only ever been grown this way, one item at a
 * time. The array may move. */
void *arena_grow(arena *memory, void *items, size_t count, size_t size);

void arena_free(arena *memory);

/* True if `taken` is not null; otherwise says that memory ran out. */
static inline bool allocated(const void *taken, error *out) {
    if (taken == nullptr) {
        fail(out, "out of memory while reading the input");
    }
    return taken != nullptr;
}

#endif
