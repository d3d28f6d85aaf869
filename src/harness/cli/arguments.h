/* Reads a command's arguments, and the config that they name, against the option tables. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "cli/command.h"

/* Ended by null. */
extern const command *const all_commands[];

/* The options that a command takes, in the order of --help and ended by null. */
enum { MAX_OPTIONS = 96 };
void command_options(const command *which, const option *options[MAX_OPTIONS]);

/* Start from {0}. */
typedef struct {
    invocation call;
    bool wants_help; /* and then nothing else has been checked */
    tree *config;
    char **joined_lists; /* the storage behind the config's lists as text */
    size_t joined_count;
} arguments;

/* argv[1] is the command's name. */
bool arguments_parse(const command *which, int argc, char **argv, arguments *parsed, error *out);
void arguments_free(arguments *parsed);

/* help.c */
void print_overview(FILE *stream);
void print_help(const command *which, FILE *stream);

#endif
