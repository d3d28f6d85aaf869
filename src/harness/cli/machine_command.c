#include "cli/command.h"
#include "cli/method.h"
#include "results/terminal.h"

#include <core/names.h>

static void print_facts(const char *title, const fact_list *list) {
    printf("%s\n", title);
    for (int i = 0; i < list->count; i++) {
        fputs("  ", stdout);
        print_plain(stdout, list->facts[i].key, 15);
        print_plain_lines(stdout, " ", list->facts[i].value);
    }
}

static bool print_placement(const run_plan *plan, int threads, error *out) {
    placement team;
    if (!placement_choose(&plan->machine, &plan->options.pin, threads, &team, out)) {
        return false;
    }
    printf("\n%d thread%s, %s", threads, threads == 1 ? "" : "s",
           team.pinned ? "on CPUs" : "not pinned");
    for (int thread = 0; thread < threads && team.pinned; thread++) {
        printf(" %d", team.cpus[thread]);
    }
    putchar('\n');
    fflush(stdout);
    return true;
}

static void print_bandwidths(const ceilings_table *table) {
    printf("  %-8s %12s", "GB/s", "working set");
    for (traffic kind = 0; kind < TRAFFIC_COUNT; kind++) {
        printf(" %8s", traffic_name(kind));
    }
    for (int level = 0; level <= CACHE_LEVELS; level++) {
        const size_t kibibytes = table->working_set[level] >> 10;
        const bool large = kibibytes >= 10240;
        if (kibibytes > 0) {
            printf("\n  %-8s %8zu %s", level_name(level), large ? kibibytes >> 10 : kibibytes,
                   large ? "MiB" : "KiB");
        }
        for (traffic kind = 0; kind < TRAFFIC_COUNT && kibibytes > 0; kind++) {
            printf(" %8.1f", table->gbps[level][kind]);
        }
    }
    putchar('\n');
}

static void print_peaks(const ceilings_table *table) {
    printf("  %-12s", "Gop/s");
    for (rb_type type = 0; type < RB_TYPE_COUNT; type++) {
        printf(" %8s", type_name(type));
    }
    for (int isa = 0; isa < ISA_COUNT; isa++) {
        const bool measured = table->gops[isa][RB_F32] > 0;
        if (measured) {
            printf("\n  %-12s", isa_name(isa));
        }
        for (rb_type type = 0; type < RB_TYPE_COUNT && measured; type++) {
            printf(" %8.1f", table->gops[isa][type]);
        }
    }
    putchar('\n');
}

static bool print_teams(runner *state, ceilings_effort effort, error *out) {
    const run_plan *plan = runner_plan(state);
    for (int i = 0; i < plan->options.thread_count_count; i++) {
        const int threads = plan->options.thread_counts[i];
        ceilings_table table;
        if (!print_placement(plan, threads, out)) {
            return false;
        }
        if (effort == CEILINGS_OFF || !plan->machine.is_real) {
            continue;
        }
        if (!runner_ceilings(state, threads, (ceilings_request){.effort = effort}, &table, out)) {
            return false;
        }
        print_bandwidths(&table);
        print_peaks(&table);
    }
    return true;
}

static bool describe(runner *state, ceilings_effort effort, error *out) {
    static run_record run;
    if (!describe_run(runner_plan(state), &run, out)) {
        return false;
    }
    print_facts("Machine", &run.record.machine);
    print_facts("Build", &run.record.build);
    print_facts("Backends", &run.backends);
    if (!print_teams(state, effort, out)) {
        return false;
    }
    runner_stop_worker(state);
    record_finish(&run.record, &runner_plan(state)->machine, cpu_times_now());
    for (int i = 0; i < run.record.warning_count; i++) {
        print_plain_lines(stdout, i ? "Warning: " : "\nWarning: ", run.record.warnings[i]);
    }
    return true;
}

static bool unless_given(const invocation *call, settings *options, const char *name,
                         const char *text, error *out) {
    return invocation_find(call, name) || settings_apply(options, name, text, out);
}

static exit_status machine(const invocation *call, error *out) {
    static settings options;
    options = call->shared;
    if (call->operand_count > 0) {
        fail(out, "`machine` takes only options, not '%s'", call->operands[0]);
        return EXIT_BAD;
    }
    const bool ready = unless_given(call, &options, "threads", "1,all", out) &&
                       unless_given(call, &options, "backend", "all", out) &&
                       unless_given(call, &options, "ceilings", "full", out);
    runner *state = ready ? runner_open(&options.run, out) : nullptr;
    if (ready && !state && !invocation_find(call, "backend")) {
        /* A plug-in that cannot load is worth a message, but not the whole description. */
        options.run.backend_count = 0;
        state = runner_open(&options.run, out);
    }
    const bool ok = state && describe(state, options.ceilings, out);
    runner_close(state);
    return ok ? EXIT_OK : EXIT_BAD;
}

const command machine_command = {
    .name = "machine",
    .operands = "",
    .summary = "Describe this machine and measure its bandwidths and arithmetic peaks.",
    .examples = "ridgebench machine\n"
                "ridgebench machine --threads scale --pin spread --ceilings off\n",
    .groups = OPTIONS_PLACE | OPTIONS_BACKEND | OPTIONS_CEILINGS,
    .run = machine};
