/* Which instruction sets this build has, and which of them this machine can run. */
#include "builtin.h"
#include "common/loops.h"

#include <string.h>

extern const isa_loops loops_portable, loops_avx2, loops_avx512, loops_neon;

static const isa_loops *find_portable(void) {
    return &loops_portable;
}

#ifdef __x86_64__
#include <cpuid.h>

/* __builtin_cpu_supports also checks that the operating system saves the wide registers. */
static const isa_loops *find_avx2(void) {
    /* CPUID traps to the hypervisor in a virtual machine, so it is asked once. Older clangs have no
     * name for F16C in the builtin. */
    static int has_f16c = -1;
    if (has_f16c < 0) {
        unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
        has_f16c = __get_cpuid(1, &eax, &ebx, &ecx, &edx) && (ecx & bit_F16C);
    }
    const bool usable = has_f16c && __builtin_cpu_supports("avx2") &&
                        __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
    return usable ? &loops_avx2 : NULL;
}

static const isa_loops *find_avx512(void) {
    const bool usable = find_avx2() && __builtin_cpu_supports("avx512f") &&
                        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                        __builtin_cpu_supports("avx512vl");
    return usable ? &loops_avx512 : NULL;
}

/* They are the CPUs that have AMX. */
bool is_mesh_xeon(void) {
    enum { AMX_TILE = 1 << 24 };
    static int has_amx = -1;
    if (has_amx < 0) {
        unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
        has_amx = __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) && (edx & AMX_TILE);
    }
    return has_amx;
}
#else
#define find_avx2 NULL
#define find_avx512 NULL

bool is_mesh_xeon(void) {
    return false;
}
#endif

#ifdef __aarch64__
static const isa_loops *find_neon(void) {
    return &loops_neon;
}
#else
#define find_neon NULL
#endif

static const struct {
    const char *name;
    const isa_loops *(*find)(void);
} isas[ISA_COUNT] = {
    {"portable", find_portable}, {"avx2", find_avx2}, {"avx512", find_avx512}, {"neon", find_neon}};

const char *isa_name(int index) {
    return isas[index].name;
}

const isa_loops *isa_find(const char *name) {
    for (int i = 0; i < ISA_COUNT; i++) {
        if (isas[i].find && strcmp(isas[i].name, name) == 0) {
            return isas[i].find();
        }
    }
    return NULL;
}

const isa_loops *isa_halved(const isa_loops *loops) {
    return loops == isa_find("avx512") ? isa_find("avx2") : NULL;
}

bool isa_is_usable(const char *name) {
    return isa_find(name) != NULL;
}

const char *isa_best(void) {
    int best = ISA_COUNT - 1;
    while (!isa_is_usable(isas[best].name)) {
        best--;
    }
    return isas[best].name;
}
