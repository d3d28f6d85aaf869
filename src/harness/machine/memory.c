#include "machine/memory.h"

#include <stdint.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* The size of a huge page, and of each fence. */
enum { FENCE = 2 << 20 };

/* MADV_COLLAPSE of Linux 6.1, which glibc names only from 2.37. */
enum { COLLAPSE_INTO_HUGE_PAGES = 25 };

size_t round_up(size_t value, size_t multiple) {
    return (value + multiple - 1) / multiple * multiple;
}

/* Two fences, and room to slide onto a huge page's boundary. */
static size_t mapping_bytes(size_t usable) {
    return usable + (size_t)3 * FENCE;
}

static bool lay_on_file(const region *area, int file) {
    struct stat was;
    if (fstat(file, &was) != 0 ||
        ((size_t)was.st_size < area->bytes && ftruncate(file, (off_t)area->bytes) != 0) ||
        mmap(area->start, area->bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file, 0) ==
            MAP_FAILED) {
        return false;
    }
    madvise(area->start, area->bytes, MADV_HUGEPAGE);
    /* Few systems take that advice for such a file, and a hole cannot be made into one. */
    for (size_t offset = (size_t)was.st_size; offset < area->bytes; offset += FENCE) {
        area->start[offset] = 0;
    }
    madvise(area->start, area->bytes, COLLAPSE_INTO_HUGE_PAGES);
    return true;
}

bool region_reserve(region *area, size_t bytes, const memory_policy *policy) {
    if (area->bytes >= bytes) {
        return true;
    }
    region_release(area);
    bytes = round_up(bytes, FENCE);
    char *mapping =
        mmap(nullptr, mapping_bytes(bytes), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) {
        return false;
    }
    char *start = mapping + (round_up((uintptr_t)mapping + FENCE, FENCE) - (uintptr_t)mapping);
    *area = (region){start, bytes, mapping};
    if (mprotect(start, bytes, PROT_READ | PROT_WRITE) != 0 ||
        (policy->file != PRIVATE_MEMORY && !lay_on_file(area, policy->file)) ||
        !topology_bind_memory(policy->machine, start, bytes, policy->numa)) {
        region_release(area);
        return false;
    }
    /* Only advice: the record says what the system offers. */
    madvise(start, bytes, policy->huge_pages ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
    return true;
}

void region_release(region *area) {
    if (area->mapping) {
        munmap(area->mapping, mapping_bytes(area->bytes));
    }
    *area = (region){};
}

bool region_holds(const region *area, const void *start, size_t bytes) {
    const size_t offset = (uintptr_t)start - (uintptr_t)area->start;
    return offset < area->bytes && bytes <= area->bytes - offset;
}

void first_touch(void *start, size_t bytes) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    volatile char *memory = start;
#pragma omp parallel for schedule(static)
    for (size_t offset = 0; offset < bytes; offset += page) {
        memory[offset] = 0;
    }
}
