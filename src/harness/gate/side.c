#include "gate/side.h"

#include "gate/sampler.h"
#include "run/interrupt.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* What a child runs: `PROGRAM COMMAND OPTIONS... TAIL...`, with up to three descriptors in place.
 */
typedef struct {
    const char *command;
    const char *const *tails[2];
    int tail_counts[2];
    int sources[3]; /* -1 for none */
    int targets[3];
} launch;

static bool spawn(const gate_side *side, const launch *how, pid_t *process, error *out) {
    size_t count = 0;
    while (side->options[count]) {
        count++;
    }
    const char **words = calloc(
        count + 3 + (size_t)how->tail_counts[0] + (size_t)how->tail_counts[1], sizeof *words);
    if (!words) {
        return fail(out, "out of memory");
    }
    words[0] = side->program;
    words[1] = how->command;
    memcpy(words + 2, side->options, count * sizeof *words);
    count += 2;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < 2; i++) {
        for (int j = 0; j < how->tail_counts[i]; j++) {
            words[count++] = how->tails[i][j];
        }
    }
    for (int i = 0; i < 3; i++) {
        if (how->sources[i] >= 0) {
            posix_spawn_file_actions_adddup2(&actions, how->sources[i], how->targets[i]);
        }
    }
    const int failure =
        posix_spawnp(process, side->program, &actions, nullptr, (char **)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    free(words);
    return failure == 0 || fail(out, "cannot run %s: %s", side->label, strerror(failure));
}

/* Returns its wait status. An interrupt is passed on to it. */
static int wait_for(pid_t process) {
    int status = 0;
    while (waitpid(process, &status, 0) < 0 && errno == EINTR) {
        kill(process, SIGINT);
    }
    return status;
}

static bool read_rows(const gate_side *side, int output, result_set *results, error *out) {
    struct stat file;
    if (fstat(output, &file) != 0 || file.st_size == 0) {
        return fail(out, "%s gave no results", side->label);
    }
    const size_t size = (size_t)file.st_size;
    char *text = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, output, 0);
    if (text == MAP_FAILED) {
        return fail(out, "cannot read the results of %s: %s", side->label, strerror(errno));
    }
    const bool parsed = results_parse(side->label, text, size, results, out);
    munmap(text, size);
    return parsed;
}

static bool skipped_all(const result_file *file) {
    size_t skipped = 0;
    for (size_t i = 0; i < file->count; i++) {
        skipped += file->rows[i].status == STATUS_SKIP;
    }
    return skipped > 0 && skipped == file->count;
}

static bool finish_check(const gate_side *side, int status, int output, result_set *results,
                         error *out) {
    if (WIFSIGNALED(status)) {
        return fail(out, "%s did not finish its check: %s", side->label,
                    strsignal(WTERMSIG(status)));
    }
    const bool has_rows = read_rows(side, output, results, out);
    /* Status 2 also says that everything was skipped, which is for the comparison to judge. */
    if (WEXITSTATUS(status) > 1 && !(has_rows && skipped_all(results->files))) {
        return fail(out, "%s did not finish its check (exit status %d)", side->label,
                    WEXITSTATUS(status));
    }
    return has_rows;
}

bool side_check(const gate_side *side, char *const suites[], int suite_count, FILE *input,
                result_set *results, error *out) {
    static const char *const to_stdout[] = {"--quiet", "-o", "-", "--"};
    const int output = memfd_create("results", MFD_CLOEXEC);
    if (output < 0 || (input && lseek(fileno(input), 0, SEEK_SET) < 0)) {
        return fail(out, "cannot prepare to run %s: %s", side->label, strerror(errno));
    }
    const launch how = {.command = "check",
                        .tails = {to_stdout, (const char *const *)suites},
                        .tail_counts = {sizeof to_stdout / sizeof *to_stdout, suite_count},
                        .sources = {output, input ? fileno(input) : -1, -1},
                        .targets = {STDOUT_FILENO, STDIN_FILENO}};
    pid_t process = 0;
    const bool checked = spawn(side, &how, &process, out) &&
                         finish_check(side, wait_for(process), output, results, out);
    close(output);
    return checked;
}

int side_make_memory() {
    const int file = memfd_create("tensors", MFD_CLOEXEC);
    if (file < 0) {
        return -1;
    }
    /* Clear of the numbers that a sampler's descriptors are given. */
    const int moved = fcntl(file, F_DUPFD_CLOEXEC, SAMPLER_MEMORY + 1);
    close(file);
    return moved;
}

bool side_start(gate_side *side, int memory, error *out) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        return fail(out, "cannot prepare to run %s: %s", side->label, strerror(errno));
    }
    /* Whatever a backend prints must stay out of a report on standard output. */
    const launch how = {.command = "sample",
                        .sources = {ends[1], memory, STDERR_FILENO},
                        .targets = {SAMPLER_CHANNEL, SAMPLER_MEMORY, STDOUT_FILENO}};
    const bool started = spawn(side, &how, &side->sampler, out);
    close(ends[1]);
    side->channel = ends[0];
    if (!started) {
        close(side->channel);
        side->sampler = 0;
    }
    return started;
}

/* Returns its wait status. One that has died already keeps the status that it died with. */
static int end_sampler(gate_side *side) {
    kill(side->sampler, SIGKILL);
    close(side->channel);
    const int status = wait_for(side->sampler);
    side->sampler = 0;
    return status;
}

void side_stop(gate_side *side) {
    if (side->sampler) {
        end_sampler(side);
    }
}

static bool receive_line(gate_side *side, double timeout, char *line, size_t room, error *out) {
    struct pollfd waiting = {.fd = side->channel, .events = POLLIN};
    for (size_t used = 0; used == 0 || line[used - 1] != '\n';) {
        if (interrupt_requested() || poll(&waiting, 1, (int)fmin(1000 * timeout, INT32_MAX)) <= 0) {
            return fail(out, "no answer within %g s", timeout);
        }
        const ssize_t count = read(side->channel, line + used, room - used - 1);
        if (count <= 0) {
            const int status = end_sampler(side);
            return WIFSIGNALED(status) ? fail(out, "%s", strsignal(WTERMSIG(status)))
                                       : fail(out, "it ended with status %d", WEXITSTATUS(status));
        }
        used += (size_t)count;
        line[used] = '\0';
    }
    return true;
}

/* Lets the sampler run until it has answered the request that is waiting for it. */
static bool await_answer(gate_side *side, double timeout, double *seconds, error *out) {
    char line[2 * sizeof out->text];
    kill(side->sampler, SIGCONT);
    if (!receive_line(side, timeout, line, sizeof line, out)) {
        return false;
    }
    siginfo_t stopped;
    kill(side->sampler, SIGSTOP);
    waitid(P_PID, (id_t)side->sampler, &stopped, WSTOPPED | WEXITED | WNOWAIT);
    const char *value = line + strcspn(line, "\t\n") + 1;
    *seconds = strtod(value, nullptr);
    return strncmp(line, "ok\t", 3) == 0 || fail(out, "%.*s", (int)strcspn(value, "\n"), value);
}

bool side_open(gate_side *side, const result_row *row, double timeout, error *out) {
    double none;
    dprintf(side->channel, "open\t%s\t%s\t%" PRId64 "\t%s\t%" PRId64 "\t%s\n", row->problem,
            row->backend, row->threads, row->cache, row->variant, row->isa);
    return await_answer(side, timeout, &none, out);
}

bool side_time(gate_side *side, double timeout, double *seconds, error *out) {
    dprintf(side->channel, "time\n");
    return await_answer(side, timeout, seconds, out);
}
