#include "box/tables.h"

#include <stdlib.h>
#include <string.h>

struct table_entry {
    uint64_t hash;
    size_t offset;
    size_t size;
};

static uint64_t hash_of(const char *item, size_t size) {
    uint64_t hash = 0;
    for (size_t done = 0; done < size; done += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, item + done, sizeof word);
        hash = (hash ^ hash >> 29 ^ word) * 0x9e3779b97f4a7c15;
    }
    return hash;
}

/* No item is smaller than 8 bytes, which bounds the entries. */
static bool make_room(tables *in, size_t size) {
    if (size <= in->capacity) {
        return true;
    }
    char *bytes = size < INT32_MAX ? realloc(in->bytes, 2 * size) : nullptr;
    in->bytes = bytes ? bytes : in->bytes;
    struct table_entry *entries =
        bytes ? realloc(in->entries, size / 4 * sizeof *entries) : nullptr;
    if (!entries) {
        return kernel_refuse(in->owner, "not enough memory to plan the kernel");
    }
    in->entries = entries;
    in->capacity = 2 * size;
    return true;
}

int32_t tables_put(tables *into, const void *item, size_t size, int alignment) {
    const uint64_t hash = hash_of(item, size);
    for (size_t i = into->entry_count; i > 0; i--) {
        const struct table_entry *known = &into->entries[i - 1];
        if (known->hash == hash && known->size == size &&
            memcmp(into->bytes + known->offset, item, size) == 0) {
            return (int32_t)known->offset;
        }
    }
    const size_t offset = (size_t)round_up((int64_t)into->size, alignment);
    if (size == 0 || !make_room(into, offset + size)) {
        return 0;
    }
    memcpy(into->bytes + offset, item, size);
    into->entries[into->entry_count++] = (struct table_entry){hash, offset, size};
    into->size = offset + size;
    return (int32_t)offset;
}

const char *tables_finish(tables *done) {
    char *copy = kernel_allocate(done->owner, done->size);
    if (copy && done->size > 0) {
        memcpy(copy, done->bytes, done->size);
    }
    free(done->bytes);
    free(done->entries);
    return copy;
}
