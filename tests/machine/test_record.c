/* The limits and the record, read from made-up /proc and /sys folders. */
#include "machine/record.h"
#include "synthetic.h"

#include <ftw.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static char root[32];
static machine_record record;

static int make_root(void **) {
    snprintf(root, sizeof root, "root-XXXXXX");
    return mkdtemp(root) ? 0 : -1;
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *) {
    return remove(path);
}

static int remove_root(void **) {
    return nftw(root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static void put(const char *file, const char *text) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", root, file);
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *stream = fopen(path, "w");
    assert_true(stream && fprintf(stream, "%s\n", text) > 0 && fclose(stream) == 0);
}

static void version_2_takes_the_tightest_ancestor(void **) {
    put("proc/self/cgroup", "0::/jobs/7/step");
    put("sys/fs/cgroup/jobs/7/step/cpu.max", "max 100000");
    assert_true(isinf(cgroup_cpu_quota(root)));
    put("sys/fs/cgroup/jobs/7/cpu.max", "400000 100000");
    put("sys/fs/cgroup/jobs/cpu.max", "125000 50000");
    put("sys/fs/cgroup/jobs/7/memory.max", "1048576");
    put("sys/fs/cgroup/jobs/memory.max", "max");
    assert_true(cgroup_cpu_quota(root) == 2.5);
    assert_true(cgroup_memory_limit(root) == 1048576);
}

static void version_1_in_a_container_is_at_the_top_of_the_mount(void **) {
    put("proc/self/cgroup", "5:cpuset:/other\n4:memory:/docker/ab\n3:cpuacct,cpu:/docker/ab\n0::/");
    put("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000");
    put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1");
    put("sys/fs/cgroup/cpu/other/cpu.cfs_period_us", "100000");
    put("sys/fs/cgroup/cpu/other/cpu.cfs_quota_us", "1000");
    assert_true(isinf(cgroup_cpu_quota(root)));
    put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "150000");
    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "4096");
    assert_true(cgroup_cpu_quota(root) == 1.5);
    assert_true(cgroup_memory_limit(root) == 4096);
}

static bool warns(const char *words) {
    for (int i = 0; i < record.warning_count; i++) {
        if (strstr(record.warnings[i], words)) {
            return true;
        }
    }
    return false;
}

static const char *fact(const char *key) {
    for (int i = 0; i < record.machine.count; i++) {
        if (strcmp(record.machine.facts[i].key, key) == 0) {
            return record.machine.facts[i].value;
        }
    }
    return "missing";
}

/* Of a run of 100 CPU seconds. */
static void make_record(int threads, double stolen, double others) {
    static const pinning pin;
    placement team;
    error problem;
    topology machine = synthetic("pack:1 core:2 pu:2");
    assert_true(placement_choose(&machine, &pin, threads, &team, &problem));
    record_start(&record, &machine, &team, root);
    const cpu_times start = record.at_start;
    record_finish(&record, &machine,
                  (cpu_times){start.total + 100, start.stolen + stolen, start.others + others});
    topology_free(&machine);
}

static const char *const unfair[] = {"governor",   "Turbo",          "SMT", "quota", "huge pages",
                                     "hypervisor", "Other processes"};

static void an_unfair_machine_gets_every_warning(void **) {
    put("sys/devices/system/cpu/cpu0/cpufreq/scaling_governor", "powersave");
    put("sys/devices/system/cpu/intel_pstate/no_turbo", "0");
    put("sys/kernel/mm/transparent_hugepage/enabled", "always madvise [never]");
    put("proc/self/cgroup", "0::/");
    put("sys/fs/cgroup/cpu.max", "300000 100000");
    make_record(3, 7, 20);
    for (size_t i = 0; i < sizeof unfair / sizeof unfair[0]; i++) {
        assert_true(warns(unfair[i]));
    }
    assert_string_equal(fact("governor"), "powersave");
    assert_string_equal(fact("turbo"), "on");
    assert_string_equal(fact("cpu_quota"), "3");
    assert_string_equal(fact("steal_pct"), "7.0");
}

static void a_fair_machine_gets_none(void **) {
    put("sys/devices/system/cpu/cpu0/cpufreq/scaling_governor", "performance");
    put("sys/devices/system/cpu/cpufreq/boost", "0");
    put("sys/kernel/mm/transparent_hugepage/enabled", "always [madvise] never");
    make_record(2, 0.1, 1);
    for (size_t i = 0; i < sizeof unfair / sizeof unfair[0]; i++) {
        assert_false(warns(unfair[i]));
    }
    assert_string_equal(fact("turbo"), "off");
    assert_string_equal(fact("smt"), "on");
    assert_string_equal(fact("huge_pages"), "madvise");
    assert_string_equal(fact("cpu_quota"), "none");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, make_root, remove_root)

int main() {
    const struct CMUnitTest tests[] = {TEST(version_2_takes_the_tightest_ancestor),
                                       TEST(version_1_in_a_container_is_at_the_top_of_the_mount),
                                       TEST(an_unfair_machine_gets_every_warning),
                                       TEST(a_fair_machine_gets_none)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
