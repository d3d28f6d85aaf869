/* A command is one file that defines a `command`, and one line in commands.def. Its arguments and
 * config are parsed, and its --help is written, from the tables that it names here. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "cli/settings.h"
#include "spec/yaml_tree.h"

typedef enum {
    EXIT_OK = 0,
    EXIT_WRONG = 1, /* a wrong result or a crashed backend */
    EXIT_BAD = 2,   /* bad usage or input, a failed write, or nothing ran */
    EXIT_REGRESSION = 3,
    EXIT_INTERRUPTED = 130
} exit_status;

/* An option as the user gave it. */
typedef struct {
    const option *which;
    const char *text;      /* "true" for a bare flag; a config's list is joined with commas */
    const tree_node *node; /* in the config; null on the command line */
} given_option;

typedef struct {
    settings shared;
    int operand_count;
    char **operands;
    int argc; /* the whole command line, for the record */
    char **argv;
    size_t given_count;
    given_option *given; /* the config's first, then the command line's */
} invocation;

typedef struct {
    const char *name;
    const char *operands; /* for the usage line, such as "SUITE..." */
    const char *summary;  /* one line */
    const char *examples; /* lines for --help, each ended by a newline */
    unsigned groups;      /* the OPTIONS_ groups of shared options that it takes */
    /* Null, or its own options, ended by {0}. They need no `group` or `apply`. */
    const option *own_options;
    /* The program prints `out` on stderr if the command leaves a message there. */
    exit_status (*run)(const invocation *call, error *out);
} command;

#define COMMAND(name) extern const command name##_command;
#include "cli/commands.def"
#undef COMMAND

/* Only `gate` runs it, so the help, the man page and completion leave it out. */
extern const command sample_command;

/* The value that counts for an option: the last one given. Null if there is none. */
const given_option *invocation_find(const invocation *call, const char *name);

/* An option such as "2.5%", as a fraction; `usual` stands in if it was not given. */
bool read_percent_option(const invocation *call, const char *name, const char *usual,
                         double *fraction, error *out);

/* Says where a bad value was given and why it is bad, and returns false. */
bool fail_option(error *out, const given_option *given, const char *cause);

#endif
