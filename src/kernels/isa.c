/* Which instruction sets this build has, and which of them this machine can run. */
#include "builtin.h"
#include "common/loops.h"

#include <string.h>

extern const isa_loops loops_portable, loops_avx2, loops_avx512, loops_neon;

static const isa_loops *find_portable() {
    return &loops_portable;
}

#ifdef __x86_64__
/* __builtin_cpu_supports also checks that the operating system saves the wide registers. */
static const isa_loops *find_avx2() {
    const bool usable = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                        __builtin_cpu_supports("f16c") && __builtin_cpu_supports("bmi2");
    return usable ? &loops_avx2 : nullptr;
}

static const isa_loops *find_avx512() {
    const bool usable = find_avx2() && __builtin_cpu_supports("avx512f") &&
                        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                        __builtin_cpu_supports("avx512vl");
    return usable ? &loops_avx512 : nullptr;
}
#else
#define find_avx2 nullptr
#define find_avx512 nullptr
#endif

#ifdef __aarch64__
static const isa_loops *find_neon() {
    return &loops_neon;
}
#else
#define find_neon nullptr
#endif

static const struct {
    const char *name;
    const isa_loops *(*find)();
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
    return nullptr;
}

const isa_loops *isa_halved(const isa_loops *loops) {
    return loops == isa_find("avx512") ? isa_find("avx2") : nullptr;
}

bool isa_is_usable(const char *name) {
    return isa_find(name) != nullptr;
}

const char *isa_best() {
    int best = ISA_COUNT - 1;
    while (!isa_is_usable(isas[best].name)) {
        best--;
    }
    return isas[best].name;
}
