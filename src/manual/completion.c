#include "manual.h"

#include <string.h>

static const char opening[] =
    "# bash completion for ridgebench, written by its build.\n"
    "\n"
    "# The names of the shipped files in a folder of the program's prefix.\n"
    "_ridgebench_shipped() {\n"
    "    local program file\n"
    "    program=$(readlink -f \"$(command -v \"${COMP_WORDS[0]}\")\")\n"
    "    for file in \"${program%/*}\"/{.,..}/\"$1\"/*.\"$2\"; do\n"
    "        [[ ! -e $file ]] || basename \"$file\" \".$2\"\n"
    "    done\n"
    "}\n"
    "\n"
    "_ridgebench() {\n"
    "    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words=\n"
    "    case $COMP_CWORD:${COMP_WORDS[1]}:$previous:$word in\n";

static const char closing[] =
    "    esac\n"
    "    # In a list with commas, the last item is the one to complete.\n"
    "    mapfile -t COMPREPLY < <(compgen -P \"${word%\"${word##*,}\"}\" -W \"$words\" -- "
    "\"${word##*,}\")\n"
    "}\n"
    "\n"
    "complete -o default -F _ridgebench ridgebench\n";

/* The option table spells out only short sets of values, as "on|off". These are the others. */
static const char *const longer_choices[][2] = {
    {"backend", "builtin all $(_ridgebench_shipped lib/ridgebench so)"},
    {"config", "$(_ridgebench_shipped share/ridgebench/configs yaml)"},
    {"threads", "all scale"},
    {"pin", "compact spread none"},
    {"numa", "local interleave"},
    {"isa", "portable avx2 avx512 neon all"},
    {"cache", "warm cold both"},
    {"data", "typical edge both"},
    {"ceilings", "quick full off"},
};

/* With no words to offer, bash completes a file's name. */
static void write_values(FILE *stream, const command *which, const option *known) {
    fprintf(stream, "    *:%s:--%s:*", which->name, known->name);
    if (known->letter != 0) {
        fprintf(stream, " | *:%s:-%c:*", which->name, known->letter);
    }
    fputs(") words=\"", stream);
    for (const char *next = known->value; strchr(known->value, '|') != nullptr && *next != 0;
         next++) {
        fputc(*next == '|' ? ' ' : *next, stream);
    }
    for (size_t i = 0; i < sizeof longer_choices / sizeof *longer_choices; i++) {
        if (strcmp(known->name, longer_choices[i][0]) == 0) {
            fputs(longer_choices[i][1], stream);
        }
    }
    fputs("\" ;;\n", stream);
}

static void write_command(FILE *stream, const command *which) {
    const option *options[MAX_OPTIONS];
    command_options(which, options);
    for (const option *const *known = options; *known != nullptr; known++) {
        if ((*known)->value != nullptr) {
            write_values(stream, which, *known);
        }
    }
    fprintf(stream, "    *:%s:*:-*) words=\"", which->name);
    for (const option *const *known = options; *known != nullptr; known++) {
        fprintf(stream, " --%s", (*known)->name);
    }
    fputs("\" ;;\n", stream);
    if (strstr(which->operands, "SUITE") != nullptr) {
        fprintf(stream,
                "    *:%s:*) words=$(_ridgebench_shipped share/ridgebench/suites yaml) ;;\n",
                which->name);
    }
}

void write_bash_completion(FILE *stream) {
    fputs(opening, stream);
    fputs("    1:-*) words=\"--help --version --pool --binary --prelu --eltwise\" ;;\n", stream);
    fputs("    1:*) words=\"", stream);
    for (const command *const *which = all_commands; *which != nullptr; which++) {
        fprintf(stream, " %s", (*which)->name);
    }
    fputs("\" ;;\n", stream);
    for (const command *const *which = all_commands; *which != nullptr; which++) {
        write_command(stream, *which);
    }
    fputs(closing, stream);
}
