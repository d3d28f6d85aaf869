#include "machine/resources.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/times.h>
#include <unistd.h>

bool read_first_line(const char *path, char *line, size_t size) {
    FILE *file = fopen(path, "re");
    if (!file) {
        return false;
    }
    const bool read = fgets(line, (int)size, file) != nullptr;
    fclose(file);
    if (read) {
        line[strcspn(line, "\n")] = '\0';
    }
    return read;
}

/* Word `index` of a cgroup's file. "max", -1 and a missing file all mean no limit. */
static double read_limit(const char *folder, const char *file, int index) {
    char path[PATH_MAX + 64];
    char line[128];
    snprintf(path, sizeof path, "%s/%s", folder, file);
    if (!read_first_line(path, line, sizeof line)) {
        return INFINITY;
    }
    char *word = line;
    double value = 0;
    for (int i = 0; i <= index; i++) {
        value = strtod(word, &word);
    }
    return value > 0 ? value : INFINITY;
}

static double quota_in(const char *folder, bool version_2) {
    const double quota = read_limit(folder, version_2 ? "cpu.max" : "cpu.cfs_quota_us", 0);
    const double period =
        version_2 ? read_limit(folder, "cpu.max", 1) : read_limit(folder, "cpu.cfs_period_us", 0);
    return isfinite(period) ? quota / period : INFINITY;
}

static double memory_limit_in(const char *folder, bool version_2) {
    return read_limit(folder, version_2 ? "memory.max" : "memory.limit_in_bytes", 0);
}

typedef double limit_reader(const char *folder, bool version_2);

/* Inside a container the group's own folder may be missing, with its files at the mount's top. */
static double tightest_on_path(const char *root, const char *mount, char *group,
                               limit_reader *read) {
    double tightest = INFINITY;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        char folder[PATH_MAX];
        *end = '\0';
        snprintf(folder, sizeof folder, "%s/sys/fs/cgroup/%s%s", root, mount, group);
        tightest = fmin(tightest, read(folder, mount[0] == '\0'));
    }
    return tightest;
}

static bool list_has(char *comma_list, const char *word) {
    for (const char *item; (item = strsep(&comma_list, ","));) {
        if (strcmp(item, word) == 0) {
            return true;
        }
    }
    return false;
}

/* Each line of /proc/self/cgroup is NUMBER:CONTROLLERS:PATH, with no controllers in version 2. */
static double tightest_limit(const char *root, const char *controller, limit_reader *read) {
    char line[PATH_MAX];
    snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
    FILE *groups = fopen(line, "re");
    double tightest = INFINITY;
    while (groups && fgets(line, sizeof line, groups)) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        char *group = strsep(&rest, "\n");
        if (group && controllers[0] == '\0') {
            tightest = fmin(tightest, tightest_on_path(root, "", group, read));
        } else if (group && list_has(controllers, controller)) {
            tightest = fmin(tightest, tightest_on_path(root, controller, group, read));
        }
    }
    if (groups) {
        fclose(groups);
    }
    return tightest;
}

double cgroup_cpu_quota(const char *root) {
    return tightest_limit(root, "cpu", quota_in);
}

double cgroup_memory_limit(const char *root) {
    return tightest_limit(root, "memory", memory_limit_in);
}

static double system_memory_available() {
    static const char key[] = "MemAvailable:";
    FILE *info = fopen("/proc/meminfo", "re");
    double bytes = INFINITY;
    char line[128];
    while (info && fgets(line, sizeof line, info)) {
        if (strncmp(line, key, strlen(key)) == 0) {
            bytes = 1024 * strtod(line + strlen(key), nullptr);
        }
    }
    if (info) {
        fclose(info);
    }
    return bytes;
}

double memory_available() {
    struct rlimit address_space = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &address_space);
    return fmin(fmin(system_memory_available(), cgroup_memory_limit("")),
                (double)address_space.rlim_cur);
}

cpu_times cpu_times_now() {
    enum { USER, NICE, SYSTEM, IDLE, IO_WAIT, IRQ, SOFT_IRQ, STEAL, FIELDS };
    const double tick = 1.0 / (double)sysconf(_SC_CLK_TCK);
    double seconds[FIELDS] = {};
    cpu_times now = {};
    char line[256];
    if (read_first_line("/proc/stat", line, sizeof line)) {
        char *word = line + strcspn(line, " ");
        for (int field = 0; field < FIELDS; field++) {
            seconds[field] = tick * strtod(word, &word);
            now.total += seconds[field];
        }
    }
    struct tms own;
    times(&own);
    now.stolen = seconds[STEAL];
    now.others = seconds[USER] + seconds[NICE] + seconds[SYSTEM] -
                 tick * (double)(own.tms_utime + own.tms_stime + own.tms_cutime + own.tms_cstime);
    return now;
}
