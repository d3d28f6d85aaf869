#include "run/link.h"

#include "run/interrupt.h"
#include "run/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* The worker pins its own threads, and its OpenMP runtime must not do so too. */
static bool is_binding_variable(const char *assignment) {
    static const char *const names[] = {
        "OMP_PROC_BIND=", "OMP_PLACES=", "GOMP_CPU_AFFINITY=", "KMP_AFFINITY=", "KMP_HW_SUBSET="};
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++) {
        if (strncmp(assignment, names[i], strlen(names[i])) == 0) {
            return true;
        }
    }
    return false;
}

static char **worker_environment() {
    size_t count = 0;
    while (environ[count]) {
        count++;
    }
    char **kept = calloc(count + 1, sizeof *kept);
    for (size_t i = 0, next = 0; kept && i < count; i++) {
        if (!is_binding_variable(environ[i])) {
            kept[next++] = environ[i];
        }
    }
    return kept;
}

/* Spawned, as libgomp does not survive a fork. What a backend prints goes to stderr, where it
 * cannot spoil a CSV. Returns an errno. */
static int spawn(pid_t *process, int channel, int shared) {
    char program[] = "ridgebench";
    char command[] = WORKER_COMMAND;
    char numbers[2][16];
    snprintf(numbers[0], sizeof numbers[0], "%d", channel);
    snprintf(numbers[1], sizeof numbers[1], "%d", shared);
    char *const arguments[] = {program, command, numbers[0], numbers[1], nullptr};
    char **environment = worker_environment();
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    const int code = environment ? posix_spawn(process, "/proc/self/exe", &actions, nullptr,
                                               arguments, environment)
                                 : ENOMEM;
    posix_spawn_file_actions_destroy(&actions);
    free(environment);
    return code;
}

static black_box *map_box(int shared) {
    void *box =
        ftruncate(shared, sizeof(black_box)) == 0
            ? mmap(nullptr, sizeof(black_box), PROT_READ | PROT_WRITE, MAP_SHARED, shared, 0)
            : MAP_FAILED;
    return box == MAP_FAILED ? nullptr : box;
}

static void disconnect(worker_link *link) {
    if (link->orders) {
        fclose(link->orders);
    }
    if (link->box) {
        link->last_seen = *link->box;
        munmap(link->box, sizeof *link->box);
    }
    link->orders = nullptr;
    link->box = nullptr;
    link->process = 0;
}

bool link_start(worker_link *link, error *out) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) {
        return fail(out, "cannot start the worker process: %s", strerror(errno));
    }
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    const int shared = memfd_create("ridgebench", 0);
    link->box = shared >= 0 ? map_box(shared) : nullptr;
    link->orders = fdopen(ends[0], "w");
    const int code = link->box && link->orders ? spawn(&link->process, ends[1], shared) : errno;
    close(ends[1]);
    close(shared);
    if (code != 0) {
        disconnect(link);
        return fail(out, "cannot start the worker process: %s", strerror(code));
    }
    setvbuf(link->orders, link->buffer, _IOFBF, sizeof link->buffer);
    return true;
}

static void reap(worker_link *link) {
    int status = 0;
    kill(link->process, SIGKILL); /* which leaves the status of one that is already dying alone */
    while (waitpid(link->process, &status, 0) < 0 && errno == EINTR) {
    }
    if (WIFSIGNALED(status)) {
        const char *name = sigabbrev_np(WTERMSIG(status));
        snprintf(link->ending, sizeof link->ending, "SIG%s (%s)", name ? name : "NAL",
                 strsignal(WTERMSIG(status)));
    } else {
        snprintf(link->ending, sizeof link->ending, "exit with status %d", WEXITSTATUS(status));
    }
    disconnect(link);
}

/* It counts its own waits instead of reading a clock, so that time spent stopped, as after Ctrl-Z,
 * is not held against a backend. False for a hang or an interrupt. */
static bool await_input(const worker_link *link, double timeout) {
    const int wait_ms = (int)ceil(1000 * fmin(0.25, timeout / 4));
    struct pollfd line = {.fd = fileno(link->orders), .events = POLLIN};
    uint64_t heartbeat = link->box->heartbeat;
    for (double silence = 0; silence < timeout && !interrupt_requested();) {
        if (poll(&line, 1, wait_ms) > 0) {
            return true;
        }
        const bool stuck = link->box->place != IN_HARNESS && link->box->heartbeat == heartbeat;
        silence = stuck ? silence + 1e-3 * wait_ms : 0;
        heartbeat = link->box->heartbeat;
    }
    return false;
}

bool link_receive(worker_link *link, void *data, size_t bytes, double timeout) {
    fflush(link->orders); /* if that fails the worker is dead, as the read will find */
    for (size_t done = 0; done < bytes;) {
        if (!await_input(link, timeout)) {
            reap(link);
            snprintf(link->ending, sizeof link->ending, "hang: over the time limit of %.3g s",
                     timeout);
            return false;
        }
        const ssize_t got = read(fileno(link->orders), (char *)data + done, bytes - done);
        if (got <= 0) {
            reap(link);
            return false;
        }
        done += (size_t)got;
    }
    return true;
}

/* A backend's exit handlers get a moment, in which a profiler can write its files. */
void link_stop(worker_link *link) {
    enum { GRACE_MS = 2000 };
    if (link->process) {
        struct pollfd line = {.fd = fileno(link->orders), .events = POLLIN};
        shutdown(line.fd, SHUT_WR);
        poll(&line, 1, GRACE_MS);
        reap(link);
    }
}
