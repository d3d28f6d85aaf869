#include "machine/placement.h"
#include "synthetic.h"

#include <hwloc.h>
#include <string.h>

static pinning pin;
static placement team;

static void place(const topology *machine, pin_policy policy, int threads) {
    error problem;
    pin.policy = policy;
    assert_true(placement_choose(machine, &pin, threads, &team, &problem));
}

#define ASSERT_CPUS(...)                                                                           \
    assert_memory_equal(team.cpus, ((int[]){__VA_ARGS__}), sizeof((int[]){__VA_ARGS__}))

static void counts_the_parts_of_a_machine(void **) {
    topology machine = synthetic(LARGE_SERVER);
    assert_int_equal(machine.packages, 2);
    assert_int_equal(machine.numa_nodes, 4);
    assert_int_equal(machine.l3_domains, 16);
    assert_int_equal(machine.usable_cores, 128);
    assert_int_equal(machine.usable_cpus, 256);
    assert_true(topology_has_node(&machine, 3));
    assert_false(topology_has_node(&machine, 4));
    topology_free(&machine);
}

static void compact_fills_a_cache_domain_first(void **) {
    topology machine = synthetic(LARGE_SERVER);
    place(&machine, PIN_COMPACT, 8);
    ASSERT_CPUS(0, 1, 2, 3, 4, 5, 6, 7);
    assert_int_equal(team.caches.last_level, 32 << 20);
    assert_int_equal(team.caches.l2, 1 << 20);
    assert_int_equal(team.level_bytes[0], 8 * 49152);
    place(&machine, PIN_COMPACT, 9);
    assert_int_equal(team.caches.last_level, 64 << 20);
    topology_free(&machine);
}

static void spread_deals_over_sockets_then_nodes_then_domains(void **) {
    topology machine = synthetic(LARGE_SERVER);
    place(&machine, PIN_SPREAD, 17);
    ASSERT_CPUS(0, 64, 32, 96, 8, 72, 40, 104, 16, 80, 48, 112, 24, 88, 56, 120, 1);
    assert_int_equal(team.caches.last_level, (size_t)16 * 32 << 20);
    topology_free(&machine);
}

static void siblings_come_only_after_every_core(void **) {
    topology machine = synthetic(LARGE_SERVER);
    for (pin_policy policy = PIN_COMPACT; policy <= PIN_SPREAD; policy++) {
        bool taken[256] = {false};
        place(&machine, policy, 256);
        for (int thread = 0; thread < 256; thread++) {
            assert_int_equal(team.cpus[thread] >= 128, thread >= 128);
            assert_false(taken[team.cpus[thread]]);
            taken[team.cpus[thread]] = true;
        }
        assert_int_equal(team.level_bytes[1], 128 << 20);
    }
    topology_free(&machine);
}

static void adjacent_numbers_may_be_siblings(void **) {
    topology machine = synthetic("pack:1 core:3 pu:2");
    place(&machine, PIN_COMPACT, 8);
    ASSERT_CPUS(0, 2, 4, 1, 3, 5, 0, 2);
    topology_free(&machine);
}

static void add_kind(const topology *machine, const char *cpus, int efficiency) {
    hwloc_bitmap_t set = hwloc_bitmap_alloc();
    hwloc_bitmap_list_sscanf(set, cpus);
    assert_int_equal(hwloc_cpukinds_register(machine->hwloc, set, efficiency, 0, nullptr, 0), 0);
    hwloc_bitmap_free(set);
}

static void fast_cores_come_first_wherever_they_are(void **) {
    topology machine = synthetic("pack:1 core:4 pu:2");
    add_kind(&machine, "0-3", 0);
    add_kind(&machine, "4-7", 1);
    for (pin_policy policy = PIN_COMPACT; policy <= PIN_SPREAD; policy++) {
        place(&machine, policy, 6);
        ASSERT_CPUS(4, 6, 0, 2, 5, 7);
    }
    topology_free(&machine);
}

static void a_list_keeps_its_order_and_must_be_usable(void **) {
    topology machine = synthetic("pack:1 core:4 pu:1");
    pin = (pinning){.count = 2, .cpus = {3, 1}};
    place(&machine, PIN_LIST, 2);
    ASSERT_CPUS(3, 1);
    error problem;
    pin.cpus[1] = 4;
    assert_false(placement_choose(&machine, &pin, 1, &team, &problem));
    assert_non_null(strstr(problem.text, "only 0-3"));
    topology_free(&machine);
}

static void a_level_is_the_first_that_holds_the_bytes(void **) {
    topology machine = synthetic(LARGE_SERVER);
    place(&machine, PIN_COMPACT, 2);
    assert_string_equal(level_name(placement_level(&team, 2 * 49152)), "L1");
    assert_string_equal(level_name(placement_level(&team, 2 * 49152 + 1)), "L2");
    assert_string_equal(level_name(placement_level(&team, 3 << 20)), "L3");
    assert_string_equal(level_name(placement_level(&team, 40 << 20)), "DRAM");
    topology_free(&machine);
}

static void a_machine_may_name_no_cores_or_caches(void **) {
    topology machine = synthetic("pu:3");
    assert_int_equal(machine.usable_cores, 3);
    place(&machine, PIN_SPREAD, 3);
    ASSERT_CPUS(0, 1, 2);
    assert_true(team.caches.l1 > 0 && team.caches.l2 > 0 && team.caches.last_level > 0);
    topology_free(&machine);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_the_parts_of_a_machine),
        cmocka_unit_test(compact_fills_a_cache_domain_first),
        cmocka_unit_test(spread_deals_over_sockets_then_nodes_then_domains),
        cmocka_unit_test(siblings_come_only_after_every_core),
        cmocka_unit_test(adjacent_numbers_may_be_siblings),
        cmocka_unit_test(fast_cores_come_first_wherever_they_are),
        cmocka_unit_test(a_list_keeps_its_order_and_must_be_usable),
        cmocka_unit_test(a_level_is_the_first_that_holds_the_bytes),
        cmocka_unit_test(a_machine_may_name_no_cores_or_caches)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
