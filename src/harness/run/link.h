/* The command's end of the line to a worker process. */
#ifndef RUN_LINK_H
#define RUN_LINK_H

#include "run/protocol.h"

#include <sys/types.h>

/* Start from {0}. */
typedef struct {
    pid_t process; /* 0 when none is running */
    FILE *orders;  /* write to it, then call link_receive */
    black_box *box;
    char buffer[64 << 10]; /* so that a job wakes the worker once */
    char ending[96];       /* after a failure, such as "SIGSEGV (Segmentation fault)" */
    black_box last_seen;   /* and where the worker was */
} worker_link;

bool link_start(worker_link *link, error *out);

/* Sends what is waiting and reads the answer. False, with the worker gone, if it dies, if one call
 * into a backend outlasts `timeout` seconds, or once interrupt_requested(). */
bool link_receive(worker_link *link, void *data, size_t bytes, double timeout);

void link_stop(worker_link *link);

#endif
