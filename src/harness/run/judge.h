/* Judges one run of a contender and enters the verdict in its outcome. The reference is the slow
 * part of a check, so bytes that it has already found right are recognised by their digest. */
#ifndef RUN_JUDGE_H
#define RUN_JUDGE_H

#include "run/workbench.h"

/* The current problem's checker. Out of memory, it skips all contenders and returns null. */
checker *judge_checker(workbench *bench, data_kind kind);
void judges_release(workbench *bench);

/* Runs a contender once on the buffers that it is bound to, which are freshly filled or reset.
 * `occasion` goes before the note of a failure. Returns whether it is still in play. */
bool judge_run(workbench *bench, contender *who, data_kind kind, void *const buffers[],
               const char *occasion);

/* Writes the tensors to the --dump folder, if there is one. */
void judge_dump(workbench *bench, const contender *who, data_kind kind, void *const buffers[]);

/* Retires every contender that is still in play. */
void retire_all(workbench *bench, row_status status, const char *note);

#endif
