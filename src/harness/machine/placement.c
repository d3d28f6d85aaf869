#include "machine/placement.h"

#include <hwloc.h>
#include <stdlib.h>

/* A usable CPU, with the keys that order it: most significant first, and lowest first. */
typedef struct {
    int64_t keys[3];
    int cpu;
} candidate;

static int compare_candidates(const void *left, const void *right) {
    const candidate *a = left;
    const candidate *b = right;
    for (size_t i = 0; i < sizeof a->keys / sizeof a->keys[0]; i++) {
        if (a->keys[i] != b->keys[i]) {
            return a->keys[i] < b->keys[i] ? -1 : 1;
        }
    }
    return 0;
}

/* An object's turn if each level of the tree deals out to its children in rotation: its path from
 * the root, read as a number whose lowest digit is the choice at the root. */
static int64_t spread_turn(hwloc_obj_t object) {
    int64_t turn = 0;
    for (; object->parent; object = object->parent) {
        turn = turn * object->parent->arity + object->sibling_rank;
    }
    return turn;
}

static candidate rank_cpu(hwloc_topology_t hwloc, hwloc_obj_t cpu, pin_policy policy) {
    const bool in_core = cpu->parent->type == HWLOC_OBJ_CORE;
    const int kind = hwloc_cpukinds_get_by_cpuset(hwloc, cpu->cpuset, 0); /* higher is faster */
    const int64_t turn = policy == PIN_SPREAD ? spread_turn(cpu) : cpu->logical_index;
    return (candidate){{in_core ? cpu->sibling_rank : 0, -kind, turn}, (int)cpu->os_index};
}

static bool place_by_policy(const topology *machine, pin_policy policy, placement *chosen,
                            error *out) {
    const int count = machine->usable_cpus;
    candidate *order = calloc((size_t)count, sizeof *order);
    if (!order) {
        return fail(out, "out of memory");
    }
    for (int i = 0; i < count; i++) {
        hwloc_obj_t cpu = hwloc_get_obj_by_type(machine->hwloc, HWLOC_OBJ_PU, (unsigned)i);
        order[i] = rank_cpu(machine->hwloc, cpu, policy);
    }
    qsort(order, (size_t)count, sizeof *order, compare_candidates);
    for (int thread = 0; thread < chosen->threads; thread++) {
        chosen->cpus[thread] = order[thread % count].cpu;
    }
    free(order);
    return true;
}

static bool place_by_list(const topology *machine, const pinning *pin, placement *chosen,
                          error *out) {
    for (int i = 0; i < pin->count; i++) {
        if (!hwloc_get_pu_obj_by_os_index(machine->hwloc, (unsigned)pin->cpus[i])) {
            return fail(out, "--pin names CPU %d, but this process may use only %s", pin->cpus[i],
                        machine->usable_list);
        }
    }
    for (int thread = 0; thread < chosen->threads; thread++) {
        chosen->cpus[thread] = pin->cpus[thread % pin->count];
    }
    return true;
}

/* Adds up one level's caches over the team, and finds the smallest of them. */
static size_t sum_caches(hwloc_topology_t hwloc, hwloc_obj_type_t type, const placement *team,
                         size_t *smallest) {
    size_t total = 0;
    *smallest = 0;
    for (hwloc_obj_t cache = hwloc_get_next_obj_by_type(hwloc, type, nullptr); cache;
         cache = cache->next_cousin) {
        bool reached = false;
        for (int thread = 0; thread < team->threads && !reached; thread++) {
            reached = hwloc_bitmap_isset(cache->cpuset, (unsigned)team->cpus[thread]);
        }
        if (reached) {
            const size_t size = cache->attr->cache.size;
            *smallest = total == 0 || size < *smallest ? size : *smallest;
            total += size;
        }
    }
    return total;
}

/* Some virtual machines name no caches, and a planner still needs sizes to work with. */
static void find_caches(const topology *machine, placement *team) {
    static const hwloc_obj_type_t types[] = {HWLOC_OBJ_L1CACHE, HWLOC_OBJ_L2CACHE,
                                             HWLOC_OBJ_L3CACHE};
    const size_t usual_l1 = (size_t)32 << 10;
    const size_t usual_l2 = (size_t)512 << 10;
    const size_t usual_last_level = (size_t)32 << 20;
    size_t smallest[CACHE_LEVELS];
    team->caches.last_level = usual_last_level;
    for (int level = 0; level < CACHE_LEVELS; level++) {
        team->level_bytes[level] = sum_caches(machine->hwloc, types[level], team, &smallest[level]);
        if (level > 0 && team->level_bytes[level] > 0) {
            team->caches.last_level = team->level_bytes[level];
        }
    }
    team->caches.l1 = smallest[0] ? smallest[0] : usual_l1;
    team->caches.l2 = smallest[1] ? smallest[1] : usual_l2;
}

bool placement_choose(const topology *machine, const pinning *pin, int threads, placement *chosen,
                      error *out) {
    chosen->threads = threads;
    chosen->pinned = pin->policy != PIN_NONE;
    const bool placed = pin->policy == PIN_LIST
                            ? place_by_list(machine, pin, chosen, out)
                            : place_by_policy(machine, pin->policy, chosen, out);
    if (placed) {
        find_caches(machine, chosen);
    }
    return placed;
}

int placement_level(const placement *team, size_t bytes) {
    int level = 0;
    while (level < CACHE_LEVELS && bytes > team->level_bytes[level]) {
        level++;
    }
    return level;
}

const char *level_name(int level) {
    static const char *const names[CACHE_LEVELS + 1] = {"L1", "L2", "L3", "DRAM"};
    return names[level];
}

size_t placement_cache_bytes(const placement *team) {
    return team->caches.last_level + (team->level_bytes[2] > 0 ? team->level_bytes[1] : 0);
}
