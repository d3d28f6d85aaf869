#include "gate/scatter.h"

#include <link.h>
#include <stdint.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <unistd.h>

/* The first write to a page of a private mapping makes the system copy it. */
[[gnu::no_sanitize("address")]] static void copy_pages(uintptr_t address, size_t bytes,
                                                       int protection) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *start = (char *)(address - address % page); // NOLINT(performance-no-int-to-ptr)
    bytes += address % page;
    /* NOLINTNEXTLINE(clang-analyzer-security.MmapWriteExec): this very code may be among them. */
    if (mprotect(start, bytes, protection | PROT_WRITE) != 0) {
        return;
    }
    for (volatile char *byte = start; byte < start + bytes; byte += page) {
        *byte = *byte;
    }
    mprotect(start, bytes, protection);
}

static int copy_object(struct dl_phdr_info *object, size_t, void *) {
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        const uintptr_t address = object->dlpi_addr + segment->p_vaddr;
        const bool is_the_systems = address == getauxval(AT_SYSINFO_EHDR);
        if (segment->p_type == PT_LOAD && !(segment->p_flags & PF_W) && !is_the_systems) {
            copy_pages(address, segment->p_filesz,
                       PROT_READ | (segment->p_flags & PF_X ? PROT_EXEC : 0));
        }
    }
    return 0;
}

void scatter_code() {
    dl_iterate_phdr(copy_object, nullptr);
}

size_t scatter_padding() {
    uint16_t drawn = 0;
    return getrandom(&drawn, sizeof drawn, 0) > 0 ? 1 + drawn % 4096U : 1;
}
