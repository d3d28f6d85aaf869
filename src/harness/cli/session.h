/* One run from start to end: a runner, the CSV and its .meta.yaml, --resume, and the tally that
 * decides the exit status. It prints nothing about rows; that is for the caller's `on_row`. */
#ifndef CLI_SESSION_H
#define CLI_SESSION_H

#include "cli/command.h"
#include "run/runner.h"

typedef struct session session;

/* The row, already on disk, lasts until the call returns. False ends session_run. */
typedef bool row_listener(void *context, const result_row *row, error *out);

/* Call it once all input is validated. It writes a CSV if `options->output` is set, which must then
 * outlive it; "" asks for a new file in results/. The command line is for the record. */
session *session_open(const settings *options, int argc, char *const argv[], error *out);

/* As runner_treat. */
void session_treat(session *state, const treatment *how);

/* Runs one problem. After a failure, go straight to session_close. */
bool session_run(session *state, const suite_entry *entry, row_listener *on_row, void *context,
                 error *out);

/* Completes the record and frees the session. `finished` says that every problem had its turn.
 * Unless that is false because of an earlier failure, a status of EXIT_BAD comes with a message. */
exit_status session_close(session *state, bool finished, error *out);

const run_plan *session_plan(const session *state);

/* The scores, the backends against each other, and the count of rows by status. Rows that --resume
 * found are part of them. */
void session_print_summary(const session *state, FILE *stream);

#endif
