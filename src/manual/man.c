#include "manual.h"

static const char opening[] =
    ".TH RIDGEBENCH 1 \"\" \"ridgebench " MANUAL_VERSION "\"\n"
    ".SH NAME\n"
    "ridgebench \\- check and time the memory-bound kernels of neural networks\n"
    ".SH SYNOPSIS\n"
    ".B ridgebench\n"
    ".IR COMMAND \" [\" OPTION \"]... [\" ARGUMENT ]...\n"
    ".br\n"
    ".B ridgebench\n"
    ".BR \\-\\-pool | \\-\\-binary | \\-\\-prelu | \\-\\-eltwise\n"
    ".IR BENCHDNN_ARGUMENT ...\n"
    ".SH DESCRIPTION\n"
    "ridgebench checks pooling and element-wise kernels against a reference, times them on\n"
    "pinned threads, and rates each against the roofline of the machine.\n"
    ".PP\n"
    "A SUITE is a YAML file, a folder of them, the name of a shipped suite, \\- for standard\n"
    "input, or a problem's id.\n"
    ".SH COMMANDS\n";

static const char closing[] =
    ".SH EXIT STATUS\n"
    ".TP\n0\nAll is well.\n"
    ".TP\n1\nA result was wrong, or a backend crashed.\n"
    ".TP\n2\nBad usage or input, a failed write, or nothing ran.\n"
    ".TP\n3\nA regression.\n"
    ".TP\n130\nInterrupted.\n"
    ".SH FILES\n"
    "These are under the prefix that holds bin/ridgebench.\n"
    ".TP\n.I share/ridgebench\nThe shipped suites and configs.\n"
    ".TP\n.I lib/ridgebench\nThe plug-ins that \\-\\-backend finds by name.\n"
    ".TP\n.I share/doc/ridgebench\nThe full manual, and an example plug-in.\n";

/* Text that roff would otherwise read as a request, an escape or a typographic sign. */
static void write_text(FILE *stream, const char *text) {
    for (const char *next = text; *next != 0; next++) {
        if (*next == '.' && (next == text || next[-1] == '\n')) {
            fputs("\\&", stream);
        }
        switch (*next) {
        case '-':
            fputs("\\-", stream);
            break;
        case '\\':
            fputs("\\e", stream);
            break;
        case '\'':
            fputs("\\(aq", stream);
            break;
        default:
            fputc(*next, stream);
        }
    }
}

static void write_option(FILE *stream, const option *known) {
    fputs(".TP\n\\fB", stream);
    if (known->letter != 0) {
        fprintf(stream, "\\-%c, ", known->letter);
    }
    fputs("\\-\\-", stream);
    write_text(stream, known->name);
    fputs("\\fR \\fI", stream);
    write_text(stream, known->value != nullptr ? known->value : "");
    fputs("\\fR\n", stream);
    write_text(stream, known->help);
    fputc('\n', stream);
}

static void write_command(FILE *stream, const command *which) {
    fprintf(stream, ".SS %s ", which->name);
    write_text(stream, which->operands);
    fputc('\n', stream);
    write_text(stream, which->summary);
    fputc('\n', stream);
    const option *options[MAX_OPTIONS];
    command_options(which, options);
    for (const option *const *known = options; *known != nullptr; known++) {
        write_option(stream, *known);
    }
    fputs(".PP\n.EX\n", stream);
    write_text(stream, which->examples);
    fputs(".EE\n", stream);
}

void write_man_page(FILE *stream) {
    fputs(opening, stream);
    for (const command *const *which = all_commands; *which != nullptr; which++) {
        write_command(stream, *which);
    }
    fputs(closing, stream);
}
