#include "machine/record.h"

#include <builtin.h>
#include <dlfcn.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

void fact_add(fact_list *list, const char *key, const char *format, ...) {
    if (list->count < MAX_FACTS) {
        va_list arguments;
        va_start(arguments, format);
        list->facts[list->count].key = key;
        vsnprintf(list->facts[list->count].value, sizeof list->facts[0].value, format, arguments);
        va_end(arguments);
        list->count++;
    }
}

[[gnu::format(printf, 2, 3)]] static void warn(machine_record *record, const char *format, ...) {
    if (record->warning_count < MAX_WARNINGS) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(record->warnings[record->warning_count++], sizeof record->warnings[0], format,
                  arguments);
        va_end(arguments);
    }
}

typedef struct {
    char text[128]; /* empty if the system has no such file */
} system_value;

static system_value read_system(const char *root, const char *file) {
    char path[PATH_MAX];
    system_value value = {""};
    snprintf(path, sizeof path, "%s/sys/%s", root, file);
    read_first_line(path, value.text, sizeof value.text);
    return value;
}

static void add_topology(fact_list *facts, const topology *machine, const placement *team) {
    struct utsname system = {};
    uname(&system);
    fact_add(facts, "host", "%s", system.nodename);
    fact_add(facts, "cpu", "%s", machine->cpu_model);
    fact_add(facts, "system", "%s %s %s", system.sysname, system.release, system.machine);
    fact_add(facts, "sockets", "%d", machine->packages);
    fact_add(facts, "numa_nodes", "%d", machine->numa_nodes);
    fact_add(facts, "l3_domains", "%d", machine->l3_domains);
    fact_add(facts, "core_kinds", "%d", machine->core_kinds);
    fact_add(facts, "cores", "%d", machine->cores);
    fact_add(facts, "cpus", "%d", machine->cpus);
    fact_add(facts, "usable_cores", "%d", machine->usable_cores);
    fact_add(facts, "usable_cpus", "%s", machine->usable_list);
    fact_add(facts, "l1d_bytes", "%zu", team->level_bytes[0] ? team->caches.l1 : 0);
    fact_add(facts, "l2_bytes", "%zu", team->level_bytes[1] ? team->caches.l2 : 0);
    fact_add(facts, "l3_bytes", "%zu", team->level_bytes[2]);
    fact_add(facts, "memory_bytes", "%zu", machine->memory_bytes);
}

static void add_isas(fact_list *facts) {
    char names[64] = "";
    for (int isa = 0; isa < ISA_COUNT; isa++) {
        const size_t length = strlen(names);
        if (isa_is_usable(isa_name(isa))) {
            snprintf(names + length, sizeof names - length, length ? " %s" : "%s", isa_name(isa));
        }
    }
    fact_add(facts, "isas", "%s", names);
}

static void add_frequency(machine_record *record, int cpu, const char *root) {
    char file[96];
    snprintf(file, sizeof file, "devices/system/cpu/cpu%d/cpufreq/scaling_governor", cpu);
    const system_value governor = read_system(root, file);
    fact_add(&record->machine, "governor", "%s", governor.text[0] ? governor.text : "unknown");
    if (governor.text[0] && strcmp(governor.text, "performance") != 0) {
        warn(record, "The CPU governor is '%s', not 'performance', so the clock follows the load.",
             governor.text);
    }
    const char boost = read_system(root, "devices/system/cpu/cpufreq/boost").text[0];
    const char no_turbo = read_system(root, "devices/system/cpu/intel_pstate/no_turbo").text[0];
    const bool turbo = boost == '1' || no_turbo == '0';
    const char *otherwise = boost || no_turbo ? "off" : "unknown";
    fact_add(&record->machine, "turbo", "%s", turbo ? "on" : otherwise);
    if (turbo) {
        warn(record, "Turbo is on, so the clock depends on heat and on how many cores are busy.");
    }
}

static void add_sharing(machine_record *record, const topology *machine, const placement *team,
                        const char *root) {
    fact_add(&record->machine, "smt", "%s", machine->cpus > machine->cores ? "on" : "off");
    if (team->threads > machine->usable_cpus) {
        warn(record, "%d threads share %d CPUs.", team->threads, machine->usable_cpus);
    } else if (team->threads > machine->usable_cores) {
        warn(record, "%d threads share %d cores through SMT.", team->threads,
             machine->usable_cores);
    }
    if (!team->pinned) {
        warn(record, "Threads are not pinned, so the system may move them.");
    }
    const double quota = cgroup_cpu_quota(root);
    fact_add(&record->machine, "cpu_quota", isfinite(quota) ? "%g" : "none", quota);
    if (quota < machine->usable_cpus) {
        warn(record, "A cgroup quota allows only %g of the %d usable CPUs.", quota,
             machine->usable_cpus);
    }
    double load = 0;
    getloadavg(&load, 1);
    fact_add(&record->machine, "load", "%.2f", load);
}

/* The file lists every mode, with the one in force in brackets. */
static void add_huge_pages(machine_record *record, const char *root) {
    const system_value modes = read_system(root, "kernel/mm/transparent_hugepage/enabled");
    char mode[16] = "never";
    sscanf(modes.text + strcspn(modes.text, "["), "[%15[a-z]", mode);
    fact_add(&record->machine, "huge_pages", "%s", mode);
    if (strcmp(mode, "never") == 0) {
        warn(record, "The system gives no transparent huge pages, so large tensors miss the TLB.");
    }
}

static void add_build(machine_record *record) {
#ifdef __clang__
    fact_add(&record->build, "compiler", "clang %d.%d.%d", __clang_major__, __clang_minor__,
             __clang_patchlevel__);
#else
    fact_add(&record->build, "compiler", "gcc %s", __VERSION__);
#endif
    fact_add(&record->build, "build_type", "%s%s", RIDGEBENCH_BUILD_TYPE,
             RIDGEBENCH_SANITIZED ? " with sanitizers" : "");
    Dl_info runtime = {};
    dladdr(dlsym(RTLD_DEFAULT, "omp_get_max_threads"), &runtime);
    fact_add(&record->build, "openmp", "%s",
             runtime.dli_fname ? basename(runtime.dli_fname) : "static");
#if !defined(__OPTIMIZE__) || RIDGEBENCH_SANITIZED
    warn(record, "This is a debug build: its times say nothing about the machine.");
#endif
}

void record_start(machine_record *record, const topology *machine, const placement *team,
                  const char *root) {
    *record = (machine_record){.at_start = cpu_times_now()};
    add_topology(&record->machine, machine, team);
    add_isas(&record->machine);
    add_frequency(record, team->cpus[0], root);
    add_sharing(record, machine, team, root);
    add_huge_pages(record, root);
    add_build(record);
    if (!machine->is_real) {
        warn(record, "hwloc was told to describe another machine than this one.");
    }
}

void record_finish(machine_record *record, const topology *machine, cpu_times at_end) {
    const double total = at_end.total - record->at_start.total;
    /* The system counts in hundredths of a second, too coarse for a run of under a second. */
    if (total < machine->cpus) {
        return;
    }
    const double stolen_pct = 100 * (at_end.stolen - record->at_start.stolen) / total;
    const double others_pct = fmax(0, 100 * (at_end.others - record->at_start.others) / total);
    fact_add(&record->machine, "steal_pct", "%.1f", stolen_pct);
    fact_add(&record->machine, "other_load_pct", "%.1f", others_pct);
    if (stolen_pct > 2) {
        warn(record, "The hypervisor took %.0f%% of the CPU time.", stolen_pct);
    }
    if (others_pct > 5) {
        warn(record, "Other processes used %.0f%% of the CPU time.", others_pct);
    }
}
