/* Preloaded into ridgebench under qemu-user, so that its worker runs under the emulator too. The
 * system would otherwise start the worker on the real CPU, or fail to start it at all. */
#include <errno.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>

enum { MOST_ARGUMENTS = 32 };

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int posix_spawn(pid_t *process, const char *path, const posix_spawn_file_actions_t *actions,
                const posix_spawnattr_t *attributes, char *const arguments[],
                char *const environment[]) {
    char program[PATH_MAX];
    char *command[MOST_ARGUMENTS + 2] = {getenv("EMULATOR"), realpath(path, program)};
    for (int i = 1; i < MOST_ARGUMENTS && arguments[i]; i++) {
        command[i + 1] = arguments[i];
    }
    if (!command[0] || !command[1]) {
        return ENOENT;
    }
    return posix_spawnp(process, command[0], actions, attributes, command, environment);
}
