/* What the programs that run under emulators share. They need libc and OpenMP, and nothing else. */
#ifndef TESTS_ISA_SUPPORT_H
#define TESTS_ISA_SUPPORT_H

#include <stddef.h>
#include <stdint.h>

enum { STATUS_SKIPPED = 77 };

/* Ends the program with the message unless `holds`. */
#define require(holds, ...) ((holds) ? (void)0 : give_up(__VA_ARGS__))
[[noreturn, gnu::format(printf, 1, 2)]] void give_up(const char *format, ...);

/* The instruction set that the first argument names. Ends with STATUS_SKIPPED if it is unusable. */
const char *isa_to_test(int argc, char **argv);

/* Bochs 2.7 rounds f16 ties away from zero, where real CPUs round them to even. Tests that run
 * there have BOCHS_F16_TIES in their environment, and let those ties, and no others, go either way.
 */
bool f16_ties_are_unreliable();

typedef enum { AT_START, AT_END } page_edge;
enum { SLOT_COUNT = 20, SLOT_BYTES = 5 << 20 };

/* A buffer with an unmapped page at one end and marker bytes at the other. It holds until the next
 * call for the same slot. */
uint8_t *guarded(int slot, size_t bytes, page_edge edge);
bool markers_intact(int slot);

#endif
