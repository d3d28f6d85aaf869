#include "support.h"

#include "builtin.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { LARGEST_PAGE = 64 << 10, MARKER = 0xa5, MARKER_BYTES = 512 };

static struct {
    uint8_t *start;
    uint8_t *markers;
} slots[SLOT_COUNT];

void give_up(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    _Exit(EXIT_FAILURE);
}

const char *isa_to_test(int argc, char **argv) {
    require(argc == 2, "usage: %s ISA", argv[0]);
    if (!isa_is_usable(argv[1])) {
        fprintf(stderr, "this CPU lacks %s\n", argv[1]);
        exit(STATUS_SKIPPED);
    }
    return argv[1];
}

bool f16_ties_are_unreliable() {
    return getenv("BOCHS_F16_TIES") != nullptr;
}

static uint8_t *map_between_guards() {
    uint8_t *all =
        mmap(nullptr, SLOT_BYTES + 2 * LARGEST_PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    require(all != MAP_FAILED &&
                mprotect(all + LARGEST_PAGE, SLOT_BYTES, PROT_READ | PROT_WRITE) == 0,
            "cannot map a guarded buffer");
    return all + LARGEST_PAGE;
}

uint8_t *guarded(int slot, size_t bytes, page_edge edge) {
    require(slot < SLOT_COUNT && bytes + MARKER_BYTES <= SLOT_BYTES, "no slot %d of %zu bytes",
            slot, bytes);
    if (!slots[slot].start) {
        slots[slot].start = map_between_guards();
    }
    uint8_t *buffer = slots[slot].start + (edge == AT_END ? SLOT_BYTES - bytes : 0);
    slots[slot].markers = edge == AT_END ? buffer - MARKER_BYTES : buffer + bytes;
    memset(slots[slot].markers, MARKER, MARKER_BYTES);
    return buffer;
}

bool markers_intact(int slot) {
    const uint8_t *markers = slots[slot].markers;
    return markers[0] == MARKER && memcmp(markers, markers + 1, MARKER_BYTES - 1) == 0;
}
