/* The second of two passes: folds the columns in scratch across each window, and finishes it. */
#define NATIVE_FOLDS_ONLY true
#include "pool/tile.h"

#define PASS PASS_ACROSS
EACH_NATIVE_FOLD(DEFINE_ROWS)

void PER_ISA(pool_across)(const pool_sweep *job) {
    static rows_function *const loops[] = {EACH_NATIVE_FOLD(LIST_ROWS)};
    walk_spans(job, loops[job->fold->kind], true);
}
