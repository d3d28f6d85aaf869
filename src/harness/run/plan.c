#include "run/plan.h"

#include "machine/resources.h"
#include "machine/team.h"

#include <builtin.h>
#include <math.h>
#include <stdio.h>

thread_limits thread_limits_here() {
    return (thread_limits){cgroup_cpu_quota(""), team_thread_limit(), team_threads_asked()};
}

static int least(int a, int b) {
    return a < b ? a : b;
}

static int quota_threads(thread_limits limits) {
    return (int)fmax(1, fmin(floor(limits.cpu_quota), MAX_THREADS));
}

static int all_threads(const run_options *options, const topology *machine, thread_limits limits) {
    const int cpus = options->pin.policy == PIN_LIST ? options->pin.count : machine->usable_cores;
    return least(cpus, least(quota_threads(limits), limits.thread_limit));
}

/* Threads that share a CPU give right results, but times that mean nothing. */
static bool allow_threads(int threads, const run_options *options, const topology *machine,
                          thread_limits limits, error *out) {
    if (threads > limits.thread_limit) {
        return fail(out, "%d threads were asked for, but OMP_THREAD_LIMIT is %d", threads,
                    limits.thread_limit);
    }
    if (options->pin.policy == PIN_LIST && threads > options->pin.count) {
        return fail(out, "%d threads were asked for, but --pin lists only %d CPU(s)", threads,
                    options->pin.count);
    }
    if (!options->timed || options->pin.policy == PIN_NONE) {
        return true;
    }
    if (threads > machine->usable_cpus) {
        return fail(out,
                    "%d threads were asked for, but this process may use only %d CPU(s): %s; "
                    "ask for fewer, or share CPUs with --pin none",
                    threads, machine->usable_cpus, machine->usable_list);
    }
    return threads <= quota_threads(limits) ||
           fail(out,
                "%d threads were asked for, but the cgroup's quota is %g CPU(s); "
                "ask for fewer, or accept throttling with --pin none",
                threads, limits.cpu_quota);
}

static bool resolve_threads(run_options *options, const topology *machine, thread_limits limits,
                            error *out) {
    const int all = all_threads(options, machine, limits);
    bool wanted[MAX_THREADS + 1] = {false};
    wanted[least(all, limits.threads_asked)] = options->thread_count_count == 0;
    for (int i = 0; i < options->thread_count_count; i++) {
        const int asked = options->thread_counts[i];
        wanted[asked > 0 ? asked : all] = true;
        for (int threads = 1; asked == THREADS_SCALE && threads < all; threads *= 2) {
            wanted[threads] = true;
        }
    }
    options->thread_count_count = 0;
    for (int threads = 1; threads <= MAX_THREADS; threads++) {
        if (!wanted[threads]) {
            continue;
        }
        if (options->thread_count_count == MAX_THREAD_COUNTS) {
            return fail(out, "--threads comes to more than %d counts", MAX_THREAD_COUNTS);
        }
        if (!allow_threads(threads, options, machine, limits, out)) {
            return false;
        }
        options->thread_counts[options->thread_count_count++] = threads;
    }
    return true;
}

static void fill_defaults(run_options *options) {
    if (options->backend_count == 0) {
        snprintf(options->backends[options->backend_count++], PATH_MAX, "builtin");
    }
    if (options->isa_count == 0) {
        snprintf(options->isas[options->isa_count++], sizeof options->isas[0], "%s", isa_best());
    }
    options->cache_modes = options->cache_modes ? options->cache_modes : CACHE_WARM;
    options->numa = options->has_numa ? options->numa : NUMA_LOCAL;
}

bool options_resolve(run_options *options, const topology *machine, thread_limits limits,
                     error *out) {
    fill_defaults(options);
    if (options->timed && !machine->is_real) {
        return fail(out, "hwloc describes another machine than this one, so threads cannot be "
                         "pinned; unset HWLOC_SYNTHETIC and HWLOC_XMLFILE to time anything");
    }
    if (options->numa >= 0 && !topology_has_node(machine, options->numa)) {
        return fail(out, "--numa names node %d, which this process cannot use; the machine has %d",
                    options->numa, machine->numa_nodes);
    }
    placement probe;
    return placement_choose(machine, &options->pin, 1, &probe, out) &&
           resolve_threads(options, machine, limits, out);
}
