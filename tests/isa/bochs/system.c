/* Just enough of Linux to run one static, single-threaded program: its standard streams, and
 * memory that can be protected. Any other system call fails with ENOSYS. */
#include "hardware.h"

#include <asm/prctl.h>
#include <elf.h>
#include <errno.h>
#include <sys/mman.h>
#include <sys/syscall.h>

enum { STACK_BYTES = 8 << 20, STATUS_CRASHED = 139 };

typedef struct {
    uint64_t start;
    uint64_t size;
    uint64_t done;
} stream;

static stream streams[] = {{INPUT_AT, 0, 0},
                           {OUTPUT_AT, MEMORY_BYTES - OUTPUT_AT, 0},
                           {ERRORS_AT, EXECUTABLE_AT - ERRORS_AT, 0}};
static uint64_t heap_end;
static uint64_t next_mapping = MAPPINGS_AT;

static void copy(uint64_t to, uint64_t from, uint64_t bytes) {
    __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(bytes) : : "memory");
}

static void clear(uint64_t to, uint64_t bytes) {
    __asm__ volatile("rep stosb" : "+D"(to), "+c"(bytes) : "a"(0) : "memory");
}

static uint64_t whole_pages(uint64_t bytes) {
    return (bytes + PAGE - 1) / PAGE * PAGE;
}

[[noreturn]] static void finish(uint64_t status) {
    uint64_t *report = at(REPORT_AT);
    report[0] = status;
    for (int file = 1; file <= 2; file++) {
        report[file] = streams[file].done;
        disk_write(streams[file].start, streams[file].done);
    }
    disk_write(REPORT_AT, 3 * sizeof *report);
    power_off();
}

static int64_t read_or_write(uint64_t file, uint64_t buffer, uint64_t bytes) {
    stream *self = &streams[file];
    const uint64_t left = self->size - self->done, place = self->start + self->done;
    if (file != 0 && bytes > left) {
        return -ENOSPC;
    }
    bytes = bytes < left ? bytes : left;
    copy(file == 0 ? buffer : place, file == 0 ? place : buffer, bytes);
    self->done += bytes;
    return (int64_t)bytes;
}

void crash() {
    static const char message[] = "the emulated CPU raised an exception\n";
    read_or_write(2, (uint64_t)message, sizeof message - 1);
    finish(STATUS_CRASHED);
}

static int64_t move_heap_end(uint64_t end) {
    if (end >= PROGRAM_AT && end <= PROGRAM_STACK - STACK_BYTES) {
        clear(heap_end, end > heap_end ? end - heap_end : 0);
        heap_end = end;
    }
    return (int64_t)heap_end;
}

/* Addresses are never used twice, so a mapping is as the emulator made it: zero. */
static int64_t map(uint64_t bytes, uint64_t protection) {
    const uint64_t start = next_mapping;
    if (bytes > REQUEST_AT - start) {
        return -ENOMEM;
    }
    next_mapping += whole_pages(bytes);
    set_accessible(start, bytes, protection != PROT_NONE);
    return (int64_t)start;
}

int64_t serve(uint64_t first, uint64_t second, uint64_t third, uint64_t number) {
    switch (number) {
    case SYS_read:
        return first == 0 ? read_or_write(first, second, third) : -EBADF;
    case SYS_write:
        return first == 1 || first == 2 ? read_or_write(first, second, third) : -EBADF;
    case SYS_brk:
        return move_heap_end(first);
    case SYS_mmap:
        return map(second, third);
    case SYS_munmap:
    case SYS_mprotect:
        set_accessible(first, second, number == SYS_mprotect && third != PROT_NONE);
        return 0;
    case SYS_arch_prctl:
        if (first != ARCH_SET_FS) {
            return -EINVAL;
        }
        set_thread_pointer(second);
        return 0;
    case SYS_futex: /* there is no other thread to wake */
        return 0;
    case SYS_exit_group:
        finish(first);
    default:
        return -ENOSYS;
    }
}

static const Elf64_Ehdr *load_program() {
    const Elf64_Ehdr *header = at(EXECUTABLE_AT);
    const Elf64_Phdr *parts = at(EXECUTABLE_AT + header->e_phoff);
    for (const Elf64_Phdr *part = parts; part < parts + header->e_phnum; part++) {
        if (part->p_type == PT_LOAD) {
            clear(part->p_vaddr, part->p_memsz);
            copy(part->p_vaddr, EXECUTABLE_AT + part->p_offset, part->p_filesz);
            heap_end = whole_pages(part->p_vaddr + part->p_memsz);
        }
    }
    return header;
}

static uint64_t take_number(const char **text) {
    uint64_t number = 0;
    for (char digit; (digit = *(*text)++);) {
        number = number * 10 + (uint64_t)(digit - '0');
    }
    return number;
}

/* What a program finds at its start: argc, argv, the environment and the auxiliary vector. */
static uint64_t *build_stack(const Elf64_Ehdr *header, const char *arguments) {
    uint64_t *const stack = at(PROGRAM_STACK - PAGE);
    uint64_t count = 0;
    while (*arguments) {
        stack[++count] = (uint64_t)arguments;
        while (*arguments++) {
        }
    }
    stack[0] = count;
    stack[++count] = 0;
    stack[++count] = (uint64_t)"OMP_THREAD_LIMIT=1";
    stack[++count] = (uint64_t)"BOCHS_F16_TIES=1";
    stack[++count] = 0;
    const uint64_t auxiliary[][2] = {{AT_PAGESZ, PAGE},
                                     {AT_PHDR, PROGRAM_AT + header->e_phoff},
                                     {AT_PHNUM, header->e_phnum},
                                     {AT_RANDOM, SYSTEM_AT},
                                     {AT_NULL, 0}};
    copy((uint64_t)(stack + count + 1), (uint64_t)auxiliary, sizeof auxiliary);
    return stack;
}

void start_system() {
    prepare_processor();
    disk_read(REQUEST_AT, PAGE);
    const char *request = at(REQUEST_AT);
    disk_read(EXECUTABLE_AT, take_number(&request));
    streams[0].size = take_number(&request);
    disk_read(INPUT_AT, streams[0].size);
    const Elf64_Ehdr *header = load_program();
    enter_program(header->e_entry, build_stack(header, request));
}
