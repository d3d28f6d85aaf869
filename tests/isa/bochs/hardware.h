/* The emulated PC's disk, page tables and processor. */
#ifndef TESTS_ISA_HARDWARE_H
#define TESTS_ISA_HARDWARE_H

#include "machine.h"

#include <stdint.h>

enum { PAGE = 4096 };

/* Memory is mapped one to one. */
static inline void *at(uint64_t address) {
    return (void *)address; /* NOLINT(performance-no-int-to-ptr) */
}

/* Maps all memory, and sends system calls to serve() and exceptions to crash(). */
void prepare_processor();
void set_accessible(uint64_t address, uint64_t bytes, bool is_accessible);
void set_thread_pointer(uint64_t address);
[[noreturn]] void power_off();

/* Between memory and the same place on the disk, in whole sectors. */
void disk_read(uint64_t address, uint64_t bytes);
void disk_write(uint64_t address, uint64_t bytes);

/* boot.S defines the first three and calls the others. */
void on_syscall();
void on_exception();
[[noreturn]] void enter_program(uint64_t entry, uint64_t *stack);
[[noreturn]] void start_system();
int64_t serve(uint64_t first, uint64_t second, uint64_t third, uint64_t number);
[[noreturn]] void crash();

#endif
