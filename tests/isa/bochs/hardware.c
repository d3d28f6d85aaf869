#include "hardware.h"

#include <sys/io.h>

enum { PRESENT = 1, WRITABLE = 2, TABLE_ENTRIES = 512, BOOT_DIRECTORY = 0x3000 };
enum { CODE_SEGMENT = 8, EXCEPTIONS = 32, INTERRUPT_GATE = 0x8e, SHUTDOWN_PORT = 0x8900 };

/* The first ATA channel. */
enum { ATA_DATA = 0x1f0, ATA_COUNT = 0x1f2, ATA_ADDRESS = 0x1f3, ATA_COMMAND = 0x1f7 };
enum { ATA_READ = 0x20, ATA_WRITE = 0x30, ATA_BUSY = 0x80, SECTOR = 512, MOST_SECTORS = 128 };

#define MSR_SYSCALL_SEGMENTS 0xc0000081
#define MSR_SYSCALL_ENTRY 0xc0000082
#define MSR_FS_BASE 0xc0000100

static void write_msr(uint32_t number, uint64_t value) {
    __asm__ volatile("wrmsr" : : "c"(number), "a"((uint32_t)value), "d"(value >> 32));
}

void set_thread_pointer(uint64_t address) {
    write_msr(MSR_FS_BASE, address);
}

static void forget_translations() {
    __asm__ volatile("mov %%cr3, %%rax; mov %%rax, %%cr3" : : : "rax", "memory");
}

void set_accessible(uint64_t address, uint64_t bytes, bool is_accessible) {
    uint64_t *pages = at(PAGE_TABLES_AT);
    for (uint64_t page = address; page < address + bytes; page += PAGE) {
        pages[page / PAGE] = is_accessible ? page | PRESENT | WRITABLE : 0;
    }
    forget_translations();
}

static void map_small_pages() {
    set_accessible(0, MEMORY_BYTES, true);
    uint64_t *directory = at(BOOT_DIRECTORY);
    for (uint64_t table = 0; table < MEMORY_BYTES / PAGE / TABLE_ENTRIES; table++) {
        directory[table] = (PAGE_TABLES_AT + table * PAGE) | PRESENT | WRITABLE;
    }
    set_accessible(0, PAGE, false);
}

static void catch_exceptions() {
    static uint64_t gates[EXCEPTIONS][2];
    for (int i = 0; i < EXCEPTIONS; i++) { /* the handler lies in the first 64 KB */
        gates[i][0] = (uint64_t)on_exception | CODE_SEGMENT << 16 | (uint64_t)INTERRUPT_GATE << 40;
    }
    const struct [[gnu::packed]] {
        uint16_t limit;
        void *base;
    } table = {sizeof gates - 1, gates};
    __asm__ volatile("lidt %0" : : "m"(table) : "memory");
}

void prepare_processor() {
    map_small_pages();
    catch_exceptions();
    write_msr(MSR_SYSCALL_SEGMENTS, (uint64_t)CODE_SEGMENT << 32);
    write_msr(MSR_SYSCALL_ENTRY, (uint64_t)on_syscall);
}

void power_off() {
    for (;;) {
        outsb(SHUTDOWN_PORT, "Shutdown", 8);
    }
}

static void wait_for_disk() {
    while (inb(ATA_COMMAND) & ATA_BUSY) {
    }
}

static void start_transfer(uint8_t command, uint64_t sector, uint64_t count) {
    const uint64_t address = sector | 0xe0000000; /* by sector number, on the first drive */
    for (int i = 0; i < 4; i++) {
        outb((uint8_t)(address >> 8 * i), (uint16_t)(ATA_ADDRESS + i));
    }
    outb((uint8_t)count, ATA_COUNT);
    outb(command, ATA_COMMAND);
}

static void transfer(uint8_t command, uint64_t address, uint64_t bytes) {
    const uint64_t sectors = (bytes + SECTOR - 1) / SECTOR;
    for (uint64_t done = 0; done < sectors; done++, address += SECTOR) {
        if (done % MOST_SECTORS == 0) {
            const uint64_t left = sectors - done;
            start_transfer(command, address / SECTOR, left < MOST_SECTORS ? left : MOST_SECTORS);
        }
        wait_for_disk();
        __asm__ volatile("" : : : "memory"); /* libc's insl and outsl do not say that they use it */
        if (command == ATA_READ) {
            insl(ATA_DATA, at(address), SECTOR / 4);
        } else {
            outsl(ATA_DATA, at(address), SECTOR / 4);
        }
        wait_for_disk();
    }
}

void disk_read(uint64_t address, uint64_t bytes) {
    transfer(ATA_READ, address, bytes);
}

void disk_write(uint64_t address, uint64_t bytes) {
    transfer(ATA_WRITE, address, bytes);
}
