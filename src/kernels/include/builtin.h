/* ridgebench's own kernels, as one more backend, and the instruction sets that they run on. */
#ifndef KERNELS_BUILTIN_H
#define KERNELS_BUILTIN_H

#include <ridgebench/backend.h>

extern const rb_backend builtin_backend;

/* Every instruction set that ridgebench knows, slowest first on any one machine. */
enum { ISA_COUNT = 4 };
const char *isa_name(int index);

/* Whether this build has it, and both the CPU and the operating system support it. */
bool isa_is_usable(const char *name);
const char *isa_best();

#endif
