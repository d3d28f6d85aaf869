#include "cli/gate_sides.h"

#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <wordexp.h>

/* Adds `--name=value`, or the bare value if there is no name. */
static bool add_word(gate_side *side, const char *name, const char *value, error *out) {
    size_t count = 0;
    while (side->options && side->options[count]) {
        count++;
    }
    char **options = reallocarray(side->options, count + 2, sizeof *options);
    if (!options) {
        return fail(out, "out of memory");
    }
    side->options = options;
    options[count + 1] = nullptr;
    if ((name ? asprintf(&options[count], "--%s=%s", name, value)
              : asprintf(&options[count], "%s", value)) < 0) {
        options[count] = nullptr;
        return fail(out, "out of memory");
    }
    return true;
}

static bool add_shared_options(const invocation *call, gate_side *side, error *out) {
    /* By default, the data that `run` checks with. */
    bool ok = invocation_find(call, "data") || add_word(side, "data", "typical", out);
    for (size_t i = 0; ok && i < call->given_count; i++) {
        const given_option *given = &call->given[i];
        if (given->which->group && given == invocation_find(call, given->which->name)) {
            ok = add_word(side, given->which->name, given->text, out);
        }
    }
    return ok;
}

static bool add_own_options(const given_option *given, gate_side *side, error *out) {
    bool ok = true;
    if (given->node && given->node->kind == TREE_LIST) {
        for (size_t i = 0; ok && i < given->node->count; i++) {
            ok = add_word(side, nullptr, given->node->items[i]->text, out);
        }
        return ok;
    }
    wordexp_t words;
    if (wordexp(given->text, &words, WRDE_NOCMD) != 0) {
        return fail_option(out, given, "write the options as in a shell, such as '--isa avx2'");
    }
    for (size_t i = 0; ok && i < words.we_wordc; i++) {
        ok = add_word(side, nullptr, words.we_wordv[i], out);
    }
    wordfree(&words);
    return ok;
}

static bool is_plugin(const char *path) {
    return fnmatch("*.so", path, 0) == 0 || fnmatch("*.so.[0-9]*", path, 0) == 0;
}

/* This executable hosts it. */
static bool add_plugin(const given_option *given, gate_side *side, error *out) {
    static char own_path[PATH_MAX];
    char path[PATH_MAX];
    side->program = realpath("/proc/self/exe", own_path);
    if (!side->program || !realpath(given->text, path)) {
        fail(out, "cannot open %s: %s", given->text, strerror(errno));
        return fail_option(out, given, out->text);
    }
    return add_word(side, "backend", path, out);
}

bool gate_side_read(const invocation *call, const char *name, gate_side *side, error *out) {
    char args_name[16];
    snprintf(args_name, sizeof args_name, "%s-args", name);
    const given_option *given = invocation_find(call, name);
    const given_option *args = invocation_find(call, args_name);
    if (!given) {
        return fail(out, "`gate` needs --%s: a ridgebench executable, or a plug-in (.so)", name);
    }
    side->label = side->program = given->text;
    return add_shared_options(call, side, out) &&
           (!is_plugin(given->text) || add_plugin(given, side, out)) &&
           (!args || add_own_options(args, side, out));
}

void gate_side_free(gate_side *side) {
    for (char **word = side->options; word && *word; word++) {
        free(*word);
    }
    free(side->options);
}
