#include "common/cpu.h"

#include "common/loops.h"

/* Each kind is named for a CPU that its rules were fitted on. */
const cpu_kind *this_cpu() {
#ifdef __x86_64__
    static const cpu_kind ice_lake = {2200, .has_line_wide_vectors = true, .has_mesh = true};
    static const cpu_kind zen_1 = {2000, .cache_share = .5, .has_weak_prefetchers = true,
                                   .splits_vectors = true};
    /* All Xeons since Ice Lake have AMX. */
    if (__builtin_cpu_is("icelake-server") || __builtin_cpu_supports("amx-tile")) {
        return &ice_lake;
    }
    if (__builtin_cpu_is("znver1")) {
        return &zen_1;
    }
#endif
    static const cpu_kind zen_5 = {3800, .cache_share = 1, .has_line_wide_vectors = true};
    static const cpu_kind zen_3 = {4800, .cache_share = .5};
    return isa_find("avx512") ? &zen_5 : &zen_3;
}
