#include "cli/method.h"

#include <stdlib.h>
#include <string.h>

/* Adds an item to the value of the last fact. */
static void append(fact_list *list, const char *item) {
    char *value = list->facts[list->count - 1].value;
    const size_t length = strlen(value);
    snprintf(value + length, sizeof list->facts[0].value - length, length ? ",%s" : "%s", item);
}

static void add_numbers(fact_list *list, const char *key, const int numbers[], int count) {
    fact_add(list, key, "%s", "");
    for (int i = 0; i < count; i++) {
        char number[16];
        snprintf(number, sizeof number, "%d", numbers[i]);
        append(list, number);
    }
}

static void add_placement(fact_list *method, const run_options *options) {
    static const char *const policies[] = {"compact", "spread", "none"};
    add_numbers(method, "threads", options->thread_counts, options->thread_count_count);
    if (options->pin.policy == PIN_LIST) {
        add_numbers(method, "pin", options->pin.cpus, options->pin.count);
    } else {
        fact_add(method, "pin", "%s", policies[options->pin.policy]);
    }
    if (options->numa >= 0) {
        fact_add(method, "numa", "%d", options->numa);
    } else {
        fact_add(method, "numa", "%s", options->numa == NUMA_LOCAL ? "local" : "interleave");
    }
    fact_add(method, "huge_pages", "%s", options->small_pages ? "off" : "on");
    fact_add(method, "buffer_offset_step", "%d", BUFFER_STAGGER);
    const char *waiting = getenv("OMP_WAIT_POLICY");
    fact_add(method, "omp_wait_policy", "%s", waiting ? waiting : "default");
}

static void add_checks(fact_list *method, const run_options *options) {
    static const char *const data_kinds[] = {"default", "typical", "edge", "both"};
    fact_add(method, "isa", "%s", "");
    for (int i = 0; i < options->isa_count; i++) {
        append(method, options->isas[i]);
    }
    fact_add(method, "impl", "%s", options->all_variants ? "all" : "pick");
    fact_add(method, "data", "%s", data_kinds[options->data_kinds]);
    fact_add(method, "seed", "%llu", (unsigned long long)options->seed);
    fact_add(method, "strict", "%s", options->strict ? "true" : "false");
}

static void add_timing(fact_list *method, const run_options *options) {
    static const char *const cache_modes[] = {"", "warm", "cold", "both"};
    fact_add(method, "cache", "%s", cache_modes[options->cache_modes]);
    if (!options->timed) {
        fact_add(method, "time", "none");
    } else if (options->timing_varies) {
        fact_add(method, "time", "varies by problem");
    } else if (options->fixed_calls > 0) {
        fact_add(method, "time", "%lld calls", (long long)options->fixed_calls);
    } else if (options->budget_seconds > 0) {
        fact_add(method, "time", "%gms", 1e3 * options->budget_seconds);
    } else {
        fact_add(method, "time", "until steady");
    }
    fact_add(method, "roof", "%s", options->timed && !options->no_roof ? "on" : "off");
}

bool describe_run(const run_plan *plan, run_record *run, error *out) {
    const run_options *options = &plan->options;
    placement largest;
    if (!placement_choose(&plan->machine, &options->pin,
                          options->thread_counts[options->thread_count_count - 1], &largest, out)) {
        return false;
    }
    run->started = time(nullptr);
    record_start(&run->record, &plan->machine, &largest, "");
    for (int i = 0; i < options->backend_count; i++) {
        fact_add(&run->backends, plan->backends[i].name, "%s", plan->backends[i].version);
    }
    add_placement(&run->method, options);
    add_checks(&run->method, options);
    add_timing(&run->method, options);
    return true;
}

static bool check_same(const result_file *earlier, const char *key, const char *then,
                       const char *now, error *out) {
    return strcmp(then, now) == 0 ||
           fail(out, "%s: cannot resume, as its %s was '%s' and is now '%s'", earlier->path, key,
                then, now);
}

static bool check_same_facts(const result_file *earlier, const char *section, const fact_list *now,
                             error *out) {
    const tree_node *facts = tree_find(earlier->meta, section);
    bool same = true;
    for (int i = 0; i < now->count && same; i++) {
        const tree_node *then = tree_find(facts, now->facts[i].key);
        same =
            !then || check_same(earlier, now->facts[i].key, then->text, now->facts[i].value, out);
    }
    return same;
}

bool check_same_method(const result_file *earlier, const run_plan *plan, const run_record *run,
                       error *out) {
    const result_row *row = earlier->rows;
    return (earlier->count == 0 ||
            (check_same(earlier, "version", row->version, RIDGEBENCH_VERSION, out) &&
             check_same(earlier, "CPU", row->cpu, plan->machine.cpu_model, out))) &&
           check_same_facts(earlier, "method", &run->method, out) &&
           check_same_facts(earlier, "backends", &run->backends, out);
}
