/* Where things lie in the emulated machine's memory. The disk is a picture of that memory: the
 * system reads the parts that `run` has filled, and writes back those that it reads. `run` takes
 * its numbers from these lines. */
#ifndef TESTS_ISA_MACHINE_H
#define TESTS_ISA_MACHINE_H

#define SYSTEM_AT 0x7c00 /* but at the start of the disk, where the BIOS looks */
#define SYSTEM_STACK 0x90000
#define PAGE_TABLES_AT 0x100000
#define PROGRAM_AT 0x400000 /* where the linker puts a static executable */
#define PROGRAM_STACK 0x4000000
#define MAPPINGS_AT 0x4000000
#define REQUEST_AT 0xd000000 /* strings: the sizes of program and input, then the arguments */
#define REPORT_AT 0xd001000  /* 64-bit numbers: the status, then the sizes of output and errors */
#define ERRORS_AT 0xd002000
#define EXECUTABLE_AT 0xd100000
#define INPUT_AT 0x10000000
#define OUTPUT_AT 0x18000000
#define MEMORY_BYTES 0x30000000

#endif
