#include "run/interrupt.h"

#include <signal.h>
#include <stddef.h>

static volatile sig_atomic_t requested;

static void note_request(int) {
    requested = 1;
}

void interrupt_catch() {
    const struct sigaction catch = {.sa_handler = note_request};
    sigaction(SIGINT, &catch, nullptr);
    sigaction(SIGTERM, &catch, nullptr);
    /* nohup asks that a hang-up be ignored. */
    struct sigaction hang_up;
    if (sigaction(SIGHUP, nullptr, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN) {
        sigaction(SIGHUP, &catch, nullptr);
    }
}

bool interrupt_requested() {
    return requested;
}
