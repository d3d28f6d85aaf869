/* The first of two passes: folds each window's columns into scratch. */
#include "pool/tile.h"

#define PASS PASS_COLUMNS
EACH_FOLD(DEFINE_ROWS)

void PER_ISA(pool_columns)(const pool_sweep *job) {
    static rows_function *const loops[] = {EACH_FOLD(LIST_ROWS)};
    for (int64_t done = 0; done < job->identity_bytes; done += SIMD_BYTES) {
        vi_store(job->dst + done, fold_identity(job->fold->kind), SIMD_BYTES);
    }
    walk_spans(job, loops[job->fold->kind], false);
}
