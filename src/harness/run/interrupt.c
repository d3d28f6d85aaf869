#include "run/interrupt.h"

#include <signal.h>
#include <stddef.h>

static volatile sig_atomic_t requested;

static void note_request(int signal_number) {
    (void)signal_number;
    requested = 1;
}

void interrupt_catch(void) {
    const struct sigaction catch = {.sa_handler = note_request};
    sigaction(SIGINT, &catch, NULL);
    sigaction(SIGTERM, &catch, NULL);
    /* nohup asks that a hang-up be ignored. */
    struct sigaction hang_up;
    if (sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN) {
        sigaction(SIGHUP, &catch, NULL);
    }
}

bool interrupt_requested(void) {
    return requested;
}
