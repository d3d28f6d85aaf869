#include "cli/arguments.h"
#include "spec/benchdnn/drivers.h"

#include "results/terminal.h"

#include <core/fields.h>
#include <string.h>

void print_overview(FILE *stream) {
    fputs("Usage: ridgebench COMMAND [OPTION]... [ARGUMENT]...\n"
          "Checks and times the memory-bound kernels of neural networks against their roofline.\n"
          "\nCommands:\n",
          stream);
    for (const command *const *which = all_commands; *which; which++) {
        fprintf(stream, "  %-11s %s\n", (*which)->name, (*which)->summary);
    }
    fputs("  " DRIVER_OPTIONS " ...   benchdnn's command line\n"
          "\nExamples:\n"
          "  ridgebench run quick\n"
          "  ridgebench run headline --backend all --threads 1,all\n"
          "  ridgebench check pool/max/1x64x56x56/kernel=3/dtype=s8 --isa all\n"
          "\n`ridgebench COMMAND --help` gives a command's options, and --version the version.\n"
          "Exit status: 0 all well; 1 a wrong result or a crashed backend; 2 bad usage or input,\n"
          "a failed write, or nothing ran; 3 a regression; 130 interrupted.\n",
          stream);
}

static void print_option(const option *known, FILE *stream) {
    char letter[8] = "";
    char usage[64];
    if (known->letter) {
        snprintf(letter, sizeof letter, "-%c,", known->letter);
    }
    snprintf(usage, sizeof usage, "--%s %s", known->name, known->value ? known->value : "");
    fprintf(stream, "  %-3s %-20s %s\n", letter, usage, known->help);
}

void print_help(const command *which, FILE *stream) {
    fprintf(stream, "Usage: ridgebench %s [OPTION]...%s%s\n%s\n", which->name,
            which->operands[0] ? " " : "", which->operands, which->summary);
    if (strstr(which->operands, "SUITE")) {
        fputs(
            "A SUITE is a YAML file, a folder of them, a shipped suite's name, - for stdin, or a\n"
            "problem's id. `ridgebench list --help` gives a problem's keys.\n",
            stream);
    }
    fputs("\nOptions:\n", stream);
    const option *options[MAX_OPTIONS];
    command_options(which, options);
    for (const option *const *known = options; *known; known++) {
        print_option(*known, stream);
    }
    if (which == &list_command) {
        fputc('\n', stream);
        print_field_help(stream);
    }
    fputs("\nExamples:\n", stream);
    print_plain_lines(stream, "  ", which->examples);
}
