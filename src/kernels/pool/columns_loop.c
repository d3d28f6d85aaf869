/* The first of two passes: folds each window's columns into scratch. */
#define NATIVE_FOLDS_ONLY true
#include "pool/tile.h"

#define PASS PASS_COLUMNS
EACH_NATIVE_FOLD(DEFINE_ROWS)

void PER_ISA(pool_columns)(const pool_sweep *job) {
    static rows_function *const loops[] = {EACH_NATIVE_FOLD(LIST_ROWS)};
    walk_columns(job, loops[job->fold->kind]);
}
