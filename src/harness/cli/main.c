#include "cli/arguments.h"
#include "cli/benchdnn.h"
#include "results/terminal.h"
#include "run/worker.h"

#include <core/suggest.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const command *find_command(const char *name, error *out) {
    if (strcmp(name, sample_command.name) == 0) {
        return &sample_command;
    }
    const char *names[32];
    size_t count = 0;
    for (; all_commands[count]; count++) {
        if (strcmp(all_commands[count]->name, name) == 0) {
            return all_commands[count];
        }
        names[count] = all_commands[count]->name;
    }
    fail(out, "unknown command '%s'; %s", name, suggest(name, names, count).text);
    return nullptr;
}

static exit_status run_command_named(const char *name, int argc, char **argv, error *out) {
    static arguments parsed;
    const command *which = find_command(name, out);
    exit_status status = EXIT_BAD;
    if (which && arguments_parse(which, argc, argv, &parsed, out)) {
        if (parsed.wants_help) {
            print_help(which, stdout);
        }
        status = parsed.wants_help ? EXIT_OK : which->run(&parsed.call, out);
    }
    arguments_free(&parsed);
    return status;
}

static exit_status run_benchdnn_line(int argc, char **argv, error *out) {
    char **sorted = benchdnn_arguments(&argc, argv);
    if (!sorted) {
        fail(out, "out of memory");
        return EXIT_BAD;
    }
    const exit_status status = run_command_named(sorted[1], argc, sorted, out);
    free(sorted);
    return status;
}

static exit_status show_help(const char *topic, error *out) {
    if (!topic) {
        print_overview(stdout);
        return EXIT_OK;
    }
    const command *which = find_command(topic, out);
    if (which) {
        print_help(which, stdout);
    }
    return which ? EXIT_OK : EXIT_BAD;
}

static exit_status dispatch(int argc, char **argv, error *out) {
    if (argc < 2) {
        print_overview(stderr);
        return EXIT_BAD;
    }
    const char *first = argv[1];
    if (strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0 || strcmp(first, "help") == 0) {
        return show_help(argv[2], out);
    }
    if (strcmp(first, "--version") == 0) {
        puts("ridgebench " RIDGEBENCH_VERSION);
        return EXIT_OK;
    }
    return is_benchdnn_line(first) ? run_benchdnn_line(argc, argv, out)
                                   : run_command_named(first, argc, argv, out);
}

/* A closed standard stream's number would go to the next file that is opened, and with it all that
 * is printed. Writes to the stand-in fail, as they should. */
static void occupy_closed_streams() {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0) {
            open("/dev/null", O_RDONLY);
        }
    }
}

/* The locale stays "C", so that numbers are read and written the same everywhere. */
int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], WORKER_COMMAND) == 0) {
        return worker_main(argc, argv);
    }
    /* Else libomp loads its race detector and with it the system's libstdc++, which is then too old
     * for a plug-in that brings its own, as conda's oneDNN does. */
    setenv("OMP_TOOL", "disabled", 0);
    occupy_closed_streams();
    /* A closed pipe and a file size limit are then failed writes like any other. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    error problem = {""};
    exit_status status = dispatch(argc, argv, &problem);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == EXIT_OK) {
        fail(&problem, "cannot write to standard output: %s", strerror(errno));
        status = EXIT_BAD;
    }
    print_plain_lines(stderr, "", problem.text);
    return (int)status;
}
