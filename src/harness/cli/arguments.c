#include "cli/arguments.h"

#include "cli/values.h"
#include "spec/shipped.h"

#include <core/suggest.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

const command *const all_commands[] = {
#define COMMAND(name) &name##_command,
#include "cli/commands.def"
#undef COMMAND
    nullptr};

static const option config_option = {
    "config", "FILE", "a YAML file of these options, or a shipped one's name", 0, 0, nullptr};
static const option help_option = {"help", nullptr, "show this help", 'h', 0, nullptr};

void command_options(const command *which, const option *options[MAX_OPTIONS]) {
    int count = 0;
    for (const option *own = which->own_options; own && own->name; own++) {
        options[count++] = own;
    }
    for (const option *shared = shared_options; shared->name; shared++) {
        if (shared->group & which->groups) {
            options[count++] = shared;
        }
    }
    options[count++] = &config_option;
    options[count++] = &help_option;
    options[count] = nullptr;
}

/* A config may spell a dash as an underscore. */
static bool is_named(const option *known, const char *name) {
    if (known->letter && name[0] == known->letter && name[1] == '\0') {
        return true;
    }
    const char *own = known->name;
    for (; *own && (*own == *name || (*own == '-' && *name == '_')); own++) {
        name++;
    }
    return !*own && !*name;
}

static const option *find_option(const command *which, const char *name) {
    const option *options[MAX_OPTIONS];
    command_options(which, options);
    const option *const *known = options;
    while (*known && !is_named(*known, name)) {
        known++;
    }
    return *known;
}

static const command *find_command_with(const char *name) {
    const command *const *other = all_commands;
    while (*other && !find_option(*other, name)) {
        other++;
    }
    return *other;
}

static suggestion suggest_option(const command *which, const char *name) {
    const option *options[MAX_OPTIONS];
    const char *names[MAX_OPTIONS];
    size_t count = 0;
    for (command_options(which, options); options[count]; count++) {
        names[count] = options[count]->name;
    }
    return suggest(name, names, count);
}

const given_option *invocation_find(const invocation *call, const char *name) {
    for (size_t i = call->given_count; i-- > 0;) {
        if (strcmp(call->given[i].which->name, name) == 0) {
            return &call->given[i];
        }
    }
    return nullptr;
}

bool fail_option(error *out, const given_option *given, const char *cause) {
    error copy; /* the cause may be in `out` */
    fail(&copy, "%s", cause);
    return given->node ? fail_at(out, given->node->where, "%s: %s", given->which->name, copy.text)
                       : fail(out, "--%s: %s", given->which->name, copy.text);
}

bool read_percent_option(const invocation *call, const char *name, const char *usual,
                         double *fraction, error *out) {
    const given_option *given = invocation_find(call, name);
    return parse_percent(given ? given->text : usual, fraction, out) ||
           (given && fail_option(out, given, out->text));
}

static bool insert_given(invocation *call, size_t place, given_option given, error *out) {
    given_option *all = reallocarray(call->given, call->given_count + 1, sizeof *all);
    if (!all) {
        return fail(out, "out of memory");
    }
    memmove(all + place + 1, all + place, (call->given_count++ - place) * sizeof *all);
    all[place] = given;
    call->given = all;
    return true;
}

static bool fail_unknown(const command *which, const char *argument, error *out) {
    char name[64];
    argument += strspn(argument, "-");
    snprintf(name, sizeof name, "%.*s", (int)strcspn(argument, "="), argument);
    const command *other = find_command_with(name);
    if (other && !find_option(which, name)) {
        return fail(out, "--%s is an option of `%s`, not of `%s`", name, other->name, which->name);
    }
    return fail(out, "`%s` has no option '%s'; %s", which->name, name,
                suggest_option(which, name).text);
}

/* getopt_long's view of the options, in which each long one's value is its index and more. */
enum { FIRST_LONG = 256, OPERAND = 1 };

typedef struct {
    const option *options[MAX_OPTIONS];
    struct option longs[MAX_OPTIONS];
    char shorts[2 * MAX_OPTIONS + 3];
} getopt_tables;

static void make_tables(const command *which, getopt_tables *tables) {
    *tables = (getopt_tables){.shorts = "-:"}; /* operands come in order; no messages */
    command_options(which, tables->options);
    char *letters = tables->shorts + strlen(tables->shorts);
    for (int i = 0; tables->options[i]; i++) {
        const option *known = tables->options[i];
        tables->longs[i] =
            (struct option){known->name, known->value ? required_argument : optional_argument,
                            nullptr, FIRST_LONG + i};
        if (known->letter) {
            *letters++ = known->letter;
        }
        if (known->letter && known->value) {
            *letters++ = ':';
        }
    }
}

/* getopt_long takes any unique prefix, which would make `check --time` mean --timeout. */
static bool is_spelt_out(const option *known, const char *word) {
    return strcspn(word, "=") == strlen("--") + strlen(known->name);
}

/* `code` is what getopt_long made of `word`. */
static bool take_word(const command *which, const getopt_tables *tables, int code, const char *word,
                      invocation *call, error *out) {
    const char letter[] = {(char)(code == '?' ? optopt : code), '\0'};
    if (code == OPERAND) {
        call->operands[call->operand_count++] = optarg;
        return true;
    }
    if (code == ':') {
        return fail(out, "%s needs a value", word);
    }
    const bool is_long = code >= FIRST_LONG;
    const option *known = is_long ? tables->options[code - FIRST_LONG] : find_option(which, letter);
    if (code == '?' || !known || (is_long && !is_spelt_out(known, word))) {
        return fail_unknown(which, word, out);
    }
    return insert_given(call, call->given_count,
                        (given_option){known, optarg ? optarg : "true", nullptr}, out);
}

static bool read_command_line(const command *which, invocation *call, error *out) {
    getopt_tables tables;
    make_tables(which, &tables);
    char **words = call->argv + 1;
    const int count = call->argc - 1;
    optind = 0;
    for (int code, next = 1;
         (code = getopt_long(count, words, tables.shorts, tables.longs, nullptr)) != -1;
         next = optind) {
        if (!take_word(which, &tables, code, words[next], call, out)) {
            return false;
        }
    }
    while (optind < count) {
        call->operands[call->operand_count++] = words[optind++];
    }
    return true;
}

/* Null when out of memory. */
static const char *config_text(arguments *parsed, const tree_node *value) {
    if (value->kind != TREE_LIST) {
        return value->text;
    }
    char **joined = &parsed->joined_lists[parsed->joined_count++];
    size_t length = 0;
    FILE *stream = open_memstream(joined, &length);
    for (size_t i = 0; stream && i < value->count; i++) {
        fprintf(stream, i ? ",%s" : "%s", value->items[i]->text);
    }
    return stream && fclose(stream) == 0 ? *joined : nullptr;
}

/* One config may serve several commands, so another command's key is passed over. */
static bool read_config_keys(const command *which, const tree_node *map, arguments *parsed,
                             error *out) {
    parsed->joined_lists = calloc(map->count + 1, sizeof *parsed->joined_lists);
    size_t place = 0;
    for (size_t i = 0; i < map->count; i++) {
        const tree_node *key = map->keys[i];
        const option *known = find_option(which, key->text);
        if (known == &config_option || known == &help_option) {
            return fail_at(out, key->where, "'%s' has no place in a config", key->text);
        }
        if (!known && !find_command_with(key->text)) {
            return fail_at(out, key->where, "unknown option '%s'; %s", key->text,
                           suggest_option(which, key->text).text);
        }
        if (!known || map->items[i]->is_null) {
            continue;
        }
        const given_option given = {
            known, parsed->joined_lists ? config_text(parsed, map->items[i]) : nullptr,
            map->items[i]};
        if (!given.text) {
            return fail(out, "out of memory");
        }
        if (known->apply && given.node->kind != TREE_LIST && !given.text[0]) {
            return fail_option(out, &given, "give it a value, or a list of them");
        }
        if (!insert_given(&parsed->call, place++, given, out)) {
            return false;
        }
    }
    return true;
}

static bool read_config(const command *which, const given_option *given, arguments *parsed,
                        error *out) {
    struct stat status;
    const bool is_path =
        strpbrk(given->text, "/.") || (stat(given->text, &status) == 0 && !S_ISDIR(status.st_mode));
    char *shipped = is_path ? nullptr : shipped_find(SHIPPED_CONFIGS, given->text, out);
    if (!is_path && !shipped) {
        return fail_option(out, given, out->text);
    }
    parsed->config = tree_load(is_path ? given->text : shipped, out);
    free(shipped);
    if (!parsed->config) {
        return false;
    }
    const tree_node *documents = tree_documents(parsed->config);
    if (documents->count == 0) {
        return true;
    }
    const tree_node *last = documents->items[documents->count - 1];
    if (documents->count > 1 || last->kind != TREE_MAP) {
        return fail_at(out, last->where, "a config is one map of options, such as `threads: 1,2`");
    }
    return read_config_keys(which, last, parsed, out);
}

bool arguments_parse(const command *which, int argc, char **argv, arguments *parsed, error *out) {
    invocation *call = &parsed->call;
    call->argc = argc;
    call->argv = argv;
    call->operands = calloc((size_t)argc, sizeof *call->operands);
    if (!call->operands) {
        return fail(out, "out of memory");
    }
    if (!read_command_line(which, call, out)) {
        return false;
    }
    parsed->wants_help = invocation_find(call, help_option.name) != nullptr;
    const given_option *config = invocation_find(call, config_option.name);
    if (parsed->wants_help || (config && !read_config(which, config, parsed, out))) {
        return parsed->wants_help;
    }
    for (size_t i = 0; i < call->given_count; i++) {
        const given_option *given = &call->given[i];
        /* A config's value that the command line replaces may not even suit this machine. */
        const bool replaced = given->node && !invocation_find(call, given->which->name)->node;
        if (given->which->apply && !replaced &&
            !given->which->apply(&call->shared, given->text, out)) {
            return fail_option(out, given, out->text);
        }
    }
    out->text[0] = '\0';
    return true;
}

void arguments_free(arguments *parsed) {
    for (size_t i = 0; i < parsed->joined_count; i++) {
        free(parsed->joined_lists[i]);
    }
    if (parsed->config) {
        tree_free(parsed->config);
    }
    free(parsed->joined_lists);
    free(parsed->call.operands);
    free(parsed->call.given);
}
