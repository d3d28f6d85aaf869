#include "arena.h"

#include <stdckdint.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 1 << 16 };

struct arena_chunk {
    struct arena_chunk *older;
    size_t used;
    size_t capacity;
    alignas(max_align_t) char bytes[];
};

void *arena_take(arena *memory, size_t count, size_t size) {
    const size_t unit = _Alignof(max_align_t);
    size_t bytes = 0;
    if (ckd_mul(&bytes, count, size) || bytes > SIZE_MAX / 2) {
        return nullptr;
    }
    bytes = (bytes + unit - 1) / unit * unit;
    struct arena_chunk *chunk = memory->newest;
    if (chunk == nullptr || chunk->capacity - chunk->used < bytes) {
        const size_t capacity = bytes > CHUNK_BYTES ? bytes : CHUNK_BYTES;
        chunk = calloc(1, sizeof *chunk + capacity);
        if (chunk == nullptr) {
            return nullptr;
        }
        chunk->older = memory->newest;
        chunk->capacity = capacity;
        memory->newest = chunk;
    }
    chunk->used += bytes;
    return chunk->bytes + chunk->used - bytes;
}

char *arena_copy(arena *memory, const char *text, size_t length) {
    char *copy = arena_take(memory, length + 1, 1);
    return copy != nullptr ? memcpy(copy, text, length) : nullptr;
}

void *arena_grow(arena *memory, void *items, size_t count, size_t size) {
    const bool full = (count & (count - 1)) == 0;
    if (!full) {
        return items;
    }
    void *larger = arena_take(memory, count > 0 ? 2 * count : 1, size);
    return larger != nullptr && count > 0 ? memcpy(larger, items, count * size) : larger;
}

void arena_free(arena *memory) {
    while (memory->newest != nullptr) {
        struct arena_chunk *older = memory->newest->older;
        free(memory->newest);
        memory->newest = older;
    }
}
