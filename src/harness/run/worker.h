/* The process in which kernels run. The runner starts this executable with WORKER_COMMAND as its
 * first argument. */
#ifndef RUN_WORKER_H
#define RUN_WORKER_H

#define WORKER_COMMAND "internal-worker"

/* Serves jobs until the runner hangs up, and returns an exit status. */
int worker_main(int argc, char **argv);

#endif
