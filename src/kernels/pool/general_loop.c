/* Both passes of the general folds. The box engine is usually faster, so these are kept small, and
 * take one row at a time. */
#include "pool/tile.h"

#define DEFINE_PASS(name, KIND, PASS)                                                              \
    static void name##_##KIND(const pool_sweep *job, const pool_span *span, const char *src,       \
                              char *dst, int64_t groups, bool is_grouped) {                        \
        walk_rows(shape_of(KIND, PASS, job, 1, false), job, span, src, dst,                        \
                  is_grouped ? groups * GROUP_ROWS : groups);                                      \
    }
#define DEFINE_PASSES(KIND, type, sums, size)                                                      \
    DEFINE_PASS(columns, KIND, PASS_COLUMNS) DEFINE_PASS(across, KIND, PASS_ACROSS)
EACH_GENERAL_FOLD(DEFINE_PASSES)

void PER_ISA(pool_general_columns)(const pool_sweep *job) {
#define LIST_COLUMNS(KIND, type, sums, size) [KIND] = columns_##KIND,
    static rows_function *const loops[] = {EACH_GENERAL_FOLD(LIST_COLUMNS)};
    walk_columns(job, loops[job->fold->kind]);
}

void PER_ISA(pool_general_across)(const pool_sweep *job) {
#define LIST_ACROSS(KIND, type, sums, size) [KIND] = across_##KIND,
    static rows_function *const loops[] = {EACH_GENERAL_FOLD(LIST_ACROSS)};
    walk_spans(job, loops[job->fold->kind], true);
}
