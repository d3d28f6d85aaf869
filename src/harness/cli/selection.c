#include "cli/selection.h"

#include "check/digest.h"
#include "cli/values.h"

#include <stdlib.h>
#include <string.h>

static bool matches(const regex_t *pattern, const suite_entry *entry) {
    return regexec(pattern, entry->id, 0, nullptr, 0) == 0 ||
           (entry->name[0] && regexec(pattern, entry->name, 0, nullptr, 0) == 0);
}

/* Shard N of N is shard 0, so job arrays may count from either 0 or 1. */
static bool in_shard(const settings *options, const char *id) {
    const uint64_t count = (uint64_t)options->shard_count;
    return count == 0 ||
           digest_bytes(id, strlen(id), 0) % count == (uint64_t)options->shard % count;
}

static bool narrow(const settings *options, selection *chosen, error *out) {
    const int64_t total = chosen->count;
    regex_t pattern;
    chosen->indices = calloc((size_t)total + 1, sizeof *chosen->indices);
    if (!chosen->indices) {
        return fail(out, "out of memory");
    }
    if (options->filter && !parse_regex(options->filter, &pattern, out)) {
        return false;
    }
    int64_t matched = 0;
    chosen->count = 0;
    for (int64_t index = 0; index < total; index++) {
        suite_entry entry;
        suite_get(chosen->problems, index, &entry);
        if (!options->filter || matches(&pattern, &entry)) {
            matched++;
            chosen->indices[chosen->count] = index;
            chosen->count += in_shard(options, entry.id);
        }
    }
    if (!options->filter) {
        return true;
    }
    regfree(&pattern);
    return matched > 0 ||
           fail(out, "--filter: '%s' matches the id or name of none of the %lld problems",
                options->filter, (long long)total);
}

bool selection_load(const invocation *call, selection *chosen, error *out) {
    *chosen = (selection){};
    if (call->operand_count == 0) {
        return fail(out, "name a suite, as in `ridgebench %s quick`", call->argv[1]);
    }
    chosen->problems = suite_load(call->operand_count, call->operands, out);
    if (!chosen->problems) {
        return false;
    }
    chosen->count = suite_size(chosen->problems);
    if ((call->shared.filter || call->shared.shard_count) && !narrow(&call->shared, chosen, out)) {
        selection_free(chosen);
        return false;
    }
    return true;
}

void selection_free(selection *chosen) {
    if (chosen->problems) {
        suite_free(chosen->problems);
    }
    free(chosen->indices);
    *chosen = (selection){};
}

void selection_get(const selection *chosen, int64_t index, suite_entry *entry) {
    suite_get(chosen->problems, chosen->indices ? chosen->indices[index] : index, entry);
}
