#include "cli/verdicts.h"

#include "cli/values.h"
#include "compare/writers.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const struct {
    const char *option;
    void (*write)(FILE *stream, const comparison *self);
} report_kinds[REPORT_KINDS] = {
    {"markdown", write_markdown}, {"junit", write_junit}, {"output", write_change_csv}};

static bool add_rule(thresholds *limits, const char *pattern, const char *percent, error *out) {
    threshold_rule *rules = reallocarray(limits->rules, limits->rule_count + 1, sizeof *rules);
    if (!rules) {
        return fail(out, "out of memory");
    }
    limits->rules = rules;
    threshold_rule *rule = &rules[limits->rule_count];
    if (!parse_percent(percent, &rule->threshold, out) ||
        !parse_regex(pattern, &rule->pattern, out)) {
        return false;
    }
    limits->rule_count++;
    return true;
}

static bool add_rules(thresholds *limits, const given_option *given, error *out) {
    const tree_node *map = given->node;
    if (map && map->kind != TREE_MAP) {
        return fail_option(out, given, "give a map, such as {resnet: 5%}");
    }
    for (size_t i = 0; map && i < map->count; i++) {
        if (!add_rule(limits, map->keys[i]->text, map->items[i]->text, out)) {
            return fail_option(out, &(given_option){given->which, "", map->keys[i]}, out->text);
        }
    }
    if (map) {
        return true;
    }
    const char *equals = strrchr(given->text, '=');
    if (!equals) {
        return fail_option(out, given, "give REGEX=PERCENT, such as resnet=5%");
    }
    char *pattern = strndup(given->text, (size_t)(equals - given->text));
    const bool added =
        pattern ? add_rule(limits, pattern, equals + 1, out) : fail(out, "out of memory");
    free(pattern);
    return added || fail_option(out, given, out->text);
}

static bool read_thresholds(const invocation *call, const char *usual, thresholds *limits,
                            error *out) {
    /* Backwards, so that the command line's rules come before the config's. */
    for (size_t i = call->given_count; i-- > 0;) {
        const given_option *given = &call->given[i];
        if (strcmp(given->which->name, "thresholds") == 0 && !add_rules(limits, given, out)) {
            return false;
        }
    }
    return read_percent_option(call, "threshold", usual, &limits->usual, out);
}

static bool is_same_file(const char *path, const char *other) {
    struct stat a;
    struct stat b;
    return other && stat(path, &a) == 0 && stat(other, &b) == 0 && S_ISREG(a.st_mode) &&
           a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static bool is_in_use(const verdicts *self, const invocation *call, const char *path) {
    const given_option *config = invocation_find(call, "config");
    bool in_use = config && is_same_file(path, config->text);
    for (int i = 0; i < call->operand_count; i++) {
        in_use |= is_same_file(path, call->operands[i]);
    }
    for (int side = 0; side < SIDES; side++) {
        in_use |= is_same_file(path, self->result.labels[side]);
        for (size_t i = 0; i < self->result.results[side].count; i++) {
            in_use |= is_same_file(path, self->result.results[side].files[i].path);
        }
    }
    for (int kind = 0; kind < REPORT_KINDS; kind++) {
        in_use |= self->paths[kind] &&
                  (strcmp(path, self->paths[kind]) == 0 || is_same_file(path, self->paths[kind]));
    }
    return in_use;
}

static bool open_report(verdicts *self, const invocation *call, int kind, error *out) {
    const given_option *given = invocation_find(call, report_kinds[kind].option);
    if (!given) {
        return true;
    }
    if (is_in_use(self, call, given->text)) {
        fail(out, "%s is already an input or an output; choose another file", given->text);
        return fail_option(out, given, out->text);
    }
    self->paths[kind] = given->text;
    self->reports[kind] = strcmp(given->text, "-") == 0 ? stdout : fopen(given->text, "we");
    return self->reports[kind] || fail(out, "cannot write %s: %s", given->text, strerror(errno));
}

bool verdicts_open(verdicts *self, const invocation *call, const char *usual_threshold,
                   error *out) {
    const given_option *strict = invocation_find(call, "fail-inconclusive");
    if (strict && !parse_switch(strict->text, &self->result.fails_inconclusive, out)) {
        return fail_option(out, strict, out->text);
    }
    bool ok = read_thresholds(call, usual_threshold, &self->limits, out);
    for (int kind = 0; ok && kind < REPORT_KINDS; kind++) {
        ok = open_report(self, call, kind, out);
    }
    return ok;
}

exit_status verdicts_report(verdicts *self, error *out) {
    static const exit_status statuses[] = {[OUTCOME_WRONG] = EXIT_WRONG,
                                           [OUTCOME_INCOMPLETE] = EXIT_BAD,
                                           [OUTCOME_REGRESSION] = EXIT_REGRESSION,
                                           [OUTCOME_PASS] = EXIT_OK};
    comparison_sort(&self->result);
    exit_status status = statuses[comparison_outcome(&self->result, out)];
    FILE *table = stdout;
    for (int kind = 0; kind < REPORT_KINDS; kind++) {
        FILE *stream = self->reports[kind];
        if (!stream) {
            continue;
        }
        table = stream == stdout ? stderr : table;
        report_kinds[kind].write(stream, &self->result);
        if (fflush(stream) != 0 || ferror(stream)) {
            fail(out, "cannot write %s: %s", self->paths[kind], strerror(errno));
            status = status == EXIT_WRONG ? status : EXIT_BAD;
        }
    }
    write_terminal_table(table, &self->result);
    return status;
}

void verdicts_free(verdicts *self) {
    for (int kind = 0; kind < REPORT_KINDS; kind++) {
        if (self->reports[kind] && self->reports[kind] != stdout) {
            fclose(self->reports[kind]);
        }
    }
    for (size_t i = 0; i < self->limits.rule_count; i++) {
        regfree(&self->limits.rules[i].pattern);
    }
    free(self->limits.rules);
    comparison_free(&self->result);
}
