#include "cli/settings.h"

#include "cli/backend_names.h"
#include "cli/values.h"

#include <builtin.h>
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool set_output(settings *target, const char *text, error *out) {
    target->output = strcmp(text, "/dev/stdout") == 0 ? "-" : text;
    return text[0] || fail(out, "give a file's name, or - for standard output");
}

static bool set_filter(settings *target, const char *text, error *out) {
    regex_t pattern;
    if (!parse_regex(text, &pattern, out)) {
        return false;
    }
    regfree(&pattern);
    target->filter = text;
    return true;
}

/* Reads "A", a separator and "B", where each is a whole number up to `high`. */
static bool parse_pair(const char *text, char separator, int64_t high, int64_t pair[2]) {
    char *end = nullptr;
    error unused;
    pair[0] = strtoll(text, &end, 10);
    return isdigit((unsigned char)text[0]) && *end == separator && pair[0] <= high &&
           parse_whole(end + 1, 0, high, &pair[1], &unused);
}

static bool set_shard(settings *target, const char *text, error *out) {
    int64_t pair[2];
    if (!parse_pair(text, '/', INT_MAX, pair) || pair[1] == 0 || pair[0] > pair[1]) {
        return fail(out, "'%s' is not I/N with I from 1 to N, such as 2/8", text);
    }
    target->shard = (int)pair[0];
    target->shard_count = (int)pair[1];
    return true;
}

static bool add_thread_count(void *target, const char *item, error *out) {
    run_options *run = target;
    int64_t count = strcasecmp(item, "all") == 0 ? THREADS_ALL : THREADS_SCALE;
    if (count != THREADS_ALL && strcasecmp(item, "scale") != 0 &&
        !parse_whole(item, 1, MAX_THREADS, &count, out)) {
        return fail(out, "'%s' is not all, scale or a count from 1 to %d", item, MAX_THREADS);
    }
    if (run->thread_count_count == MAX_THREAD_COUNTS) {
        return fail(out, "at most %d counts may be given", MAX_THREAD_COUNTS);
    }
    run->thread_counts[run->thread_count_count++] = (int)count;
    return true;
}

static bool set_threads(settings *target, const char *text, error *out) {
    target->run.thread_count_count = 0;
    return parse_items(text, add_thread_count, &target->run, out);
}

static bool add_cpus(void *target, const char *item, error *out) {
    pinning *pin = target;
    int64_t range[2];
    if (parse_whole(item, 0, INT16_MAX, &range[0], out)) {
        range[1] = range[0];
    } else if (!parse_pair(item, '-', INT16_MAX, range) || range[0] > range[1]) {
        return fail(out, "'%s' is not a CPU's number or a range such as 4-7", item);
    }
    for (int cpu = (int)range[0]; cpu <= range[1]; cpu++) {
        for (int i = 0; i < pin->count; i++) {
            if (pin->cpus[i] == cpu) {
                return fail(out, "CPU %d is listed twice", cpu);
            }
        }
        if (pin->count == MAX_THREADS) {
            return fail(out, "at most %d CPUs may be listed", MAX_THREADS);
        }
        pin->cpus[pin->count++] = cpu;
    }
    return true;
}

static bool set_pin(settings *target, const char *text, error *out) {
    static const char *const policies[] = {"compact", "spread", "none", nullptr};
    int policy = PIN_LIST;
    target->run.pin.count = 0;
    const bool ok = isdigit((unsigned char)text[0])
                        ? parse_items(text, add_cpus, &target->run.pin, out)
                        : parse_word(text, policies, &policy, out);
    target->run.pin.policy = (pin_policy)policy;
    return ok;
}

static bool set_numa(settings *target, const char *text, error *out) {
    int64_t numa = strcasecmp(text, "local") == 0 ? NUMA_LOCAL : NUMA_INTERLEAVE;
    if (numa != NUMA_LOCAL && strcasecmp(text, "interleave") != 0 &&
        !parse_whole(text, 0, INT16_MAX, &numa, out)) {
        return fail(out, "'%s' is not local, interleave or a node's number", text);
    }
    target->run.has_numa = true;
    target->run.numa = (int)numa;
    return true;
}

static bool set_unless(bool *opposite, const char *text, error *out) {
    bool on = false;
    const bool ok = parse_switch(text, &on, out);
    *opposite = !on;
    return ok;
}

static bool set_huge_pages(settings *target, const char *text, error *out) {
    return set_unless(&target->run.small_pages, text, out);
}

static bool set_roof(settings *target, const char *text, error *out) {
    return set_unless(&target->run.no_roof, text, out);
}

static bool set_backends(settings *target, const char *text, error *out) {
    return parse_backends(text, &target->run, out);
}

static bool add_isa(void *target, const char *item, error *out) {
    run_options *run = target;
    const char *words[ISA_COUNT + 2] = {[ISA_COUNT] = "all"};
    for (int isa = 0; isa < ISA_COUNT; isa++) {
        words[isa] = isa_name(isa);
    }
    int chosen = 0;
    bool ok = parse_word(item, words, &chosen, out);
    if (ok && chosen < ISA_COUNT && !isa_is_usable(words[chosen])) {
        return fail(out, "this machine cannot run %s; its best is %s", words[chosen], isa_best());
    }
    for (int isa = 0; isa < ISA_COUNT && ok; isa++) {
        if ((chosen == isa || chosen == ISA_COUNT) && isa_is_usable(words[isa])) {
            ok = add_once((char *)run->isas, sizeof run->isas[0], MAX_ISAS, &run->isa_count,
                          words[isa], out);
        }
    }
    return ok;
}

static bool set_isas(settings *target, const char *text, error *out) {
    target->run.isa_count = 0;
    return parse_items(text, add_isa, &target->run, out);
}

static bool set_impl(settings *target, const char *text, error *out) {
    static const char *const words[] = {"pick", "all", nullptr};
    int index = 0;
    const bool ok = parse_word(text, words, &index, out);
    target->run.all_variants = index == 1;
    return ok;
}

/* Of two choices and then "both", whose indices plus one are their bits. */
static bool add_bits(unsigned *bits, const char *const words[], const char *item, error *out) {
    int index = 0;
    const bool ok = parse_word(item, words, &index, out);
    *bits |= (unsigned)index + 1;
    return ok;
}

static bool add_cache_mode(void *bits, const char *item, error *out) {
    return add_bits(bits, (const char *const[]){"warm", "cold", "both", nullptr}, item, out);
}

static bool set_cache(settings *target, const char *text, error *out) {
    target->run.cache_modes = 0;
    return parse_items(text, add_cache_mode, &target->run.cache_modes, out);
}

static bool add_data_kind(void *bits, const char *item, error *out) {
    return add_bits(bits, (const char *const[]){"typical", "edge", "both", nullptr}, item, out);
}

static bool set_data(settings *target, const char *text, error *out) {
    target->run.data_kinds = 0;
    return parse_items(text, add_data_kind, &target->run.data_kinds, out);
}

static bool set_seed(settings *target, const char *text, error *out) {
    int64_t seed = 0;
    const bool ok = parse_whole(text, 0, INT64_MAX, &seed, out);
    target->run.seed = (uint64_t)seed;
    return ok;
}

static bool set_strict(settings *target, const char *text, error *out) {
    return parse_switch(text, &target->run.strict, out);
}

static bool set_dump(settings *target, const char *text, error *out) {
    const int length = snprintf(target->run.dump_folder, PATH_MAX, "%s", text);
    return (length > 0 && length < PATH_MAX) || fail(out, "give a folder's name");
}

static bool set_timeout(settings *target, const char *text, error *out) {
    return parse_duration(text, &target->run.timeout_seconds, out);
}

static bool set_time(settings *target, const char *text, error *out) {
    return parse_duration(text, &target->run.budget_seconds, out);
}

static bool set_ceilings(settings *target, const char *text, error *out) {
    static const char *const efforts[] = {"quick", "full", "off", nullptr};
    int effort = 0;
    const bool ok = parse_word(text, efforts, &effort, out);
    target->ceilings = (ceilings_effort)effort;
    return ok;
}

static bool set_resume(settings *target, const char *text, error *out) {
    return parse_switch(text, &target->resume, out);
}

static bool set_quiet(settings *target, const char *text, error *out) {
    return parse_switch(text, &target->quiet, out);
}

const option shared_options[] = {
    {"output", "FILE", "the CSV, or - for stdout; %h is the host and %r the shard", 'o',
     OPTIONS_OUTPUT, set_output},
    {"filter", "REGEX", "only problems whose id or name matches", 0, OPTIONS_SELECT, set_filter},
    {"shard", "I/N", "only part I of N, chosen by id", 0, OPTIONS_SELECT, set_shard},
    {"threads", "LIST", "counts such as 1,2,4; all (the default); scale (1, 2, 4 ... all)", 0,
     OPTIONS_PLACE, set_threads},
    {"pin", "HOW", "compact (the default), spread, none, or CPUs such as 0,2,4-7", 0, OPTIONS_PLACE,
     set_pin},
    {"numa", "WHERE", "memory: local (the default), interleave, or a node's number", 0,
     OPTIONS_PLACE, set_numa},
    {"huge-pages", "on|off", "ask for transparent huge pages (default on)", 0, OPTIONS_PLACE,
     set_huge_pages},
    {"backend", "LIST", "builtin (the default), onednn, xnnpack, a plug-in's path; all", 0,
     OPTIONS_BACKEND, set_backends},
    {"isa", "LIST", "portable, avx2, avx512, neon; all (default: the best here)", 0, OPTIONS_CHECK,
     set_isas},
    {"impl", "pick|all", "the planner's pick (the default), or a row for every variant", 0,
     OPTIONS_CHECK, set_impl},
    {"cache", "LIST", "warm (the default), cold, both", 0, OPTIONS_CHECK, set_cache},
    {"data", "LIST", "typical, edge, both (default typical; both to `check` builtin)", 0,
     OPTIONS_CHECK, set_data},
    {"seed", "N", "other data for the same problems (default 0)", 0, OPTIONS_CHECK, set_seed},
    {"strict", nullptr, "allow no backend its relaxations", 0, OPTIONS_CHECK, set_strict},
    {"dump", "DIR", "write inputs, outputs and expected values there as .npy", 0, OPTIONS_CHECK,
     set_dump},
    {"timeout", "TIME", "a longer call is a hang (default 20s; more for large problems)", 0,
     OPTIONS_CHECK, set_timeout},
    {"time", "TIME", "time each row this long (default: until steady, 200ms at most)", 0,
     OPTIONS_TIME, set_time},
    {"roof", "on|off", "time each row's stream loop, for its roofline (default on)", 0,
     OPTIONS_TIME, set_roof},
    {"ceilings", "HOW", "measure the machine's ceilings: quick, full or off", 0,
     OPTIONS_TIME | OPTIONS_CEILINGS, set_ceilings},
    {"resume", nullptr, "complete the unfinished run in the file that -o names", 0, OPTIONS_SESSION,
     set_resume},
    {"quiet", nullptr, "print only failures", 'q', OPTIONS_SESSION, set_quiet},
    {0}};

bool settings_apply(settings *target, const char *name, const char *text, error *out) {
    for (const option *known = shared_options; known->name; known++) {
        if (strcmp(known->name, name) == 0) {
            return known->apply(target, text, out);
        }
    }
    return fail(out, "there is no option --%s", name);
}
