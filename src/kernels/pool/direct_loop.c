/* Whole windows in one pass. */
#include "pool/tile.h"

#define PASS PASS_DIRECT
EACH_NATIVE_FOLD(DEFINE_ROWS)

void PER_ISA(pool_direct)(const pool_sweep *job) {
    static rows_function *const loops[] = {EACH_NATIVE_FOLD(LIST_ROWS)};
    walk_spans(job, loops[job->fold->kind], false);
}
