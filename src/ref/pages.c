#include "pages.h"

#include <stdlib.h>

static int64_t slots_in_use(const pages *array) {
    const int64_t page_count = array->size / PAGE_VALUES + 1;
    return page_count < PAGE_SLOTS ? page_count : PAGE_SLOTS;
}

bool pages_open(pages *array, ref_reader *read, void *source, rb_arg arg, int64_t size) {
    *array = (pages){.read = read, .source = source, .arg = arg, .size = size};
    array->slots = malloc((size_t)slots_in_use(array) * sizeof(page));
    if (!array->slots) {
        return false;
    }
    pages_forget(array);
    return true;
}

void pages_close(pages *array) {
    free(array->slots);
}

void pages_forget(pages *array) {
    for (int64_t slot = 0; array->slots && slot < slots_in_use(array); slot++) {
        array->slots[slot].number = -1;
    }
}

void pages_load(pages *array, page *slot, int64_t number) {
    const int64_t first = number * PAGE_VALUES;
    const int64_t left = array->size - first;
    array->read(array->source, array->arg, first, left < PAGE_VALUES ? left : PAGE_VALUES,
                slot->values);
    slot->number = number;
}
