#include "results/row.h"

#include <math.h>
#include <string.h>

#define COLUMN(kind, member) {#member, COLUMN_##kind, offsetof(result_row, member)}

const column result_columns[] = {
    COLUMN(COUNT, format),
    COLUMN(TEXT, version),
    COLUMN(TEXT, host),
    COLUMN(TEXT, cpu),
    COLUMN(TEXT, problem),
    COLUMN(TEXT, name),
    COLUMN(TEXT, op),
    COLUMN(TEXT, alg),
    COLUMN(TEXT, dir),
    COLUMN(TEXT, dtype),
    COLUMN(TEXT, layout),
    COLUMN(TEXT, shape),
    COLUMN(TEXT, backend),
    COLUMN(TEXT, impl),
    COLUMN(TEXT, isa),
    COLUMN(COUNT, variant),
    COLUMN(COUNT, threads),
    COLUMN(COUNT, threads_used),
    COLUMN(TEXT, cpus),
    COLUMN(TEXT, cache),
    COLUMN(STATUS, status),
    COLUMN(TEXT, note),
    COLUMN(REAL, max_error),
    COLUMN(COUNT, samples),
    COLUMN(REAL, median_us),
    COLUMN(REAL, min_us),
    COLUMN(REAL, mean_us),
    COLUMN(REAL, max_us),
    COLUMN(REAL, ci_low_us),
    COLUMN(REAL, ci_high_us),
    COLUMN(COUNT, bytes),
    COLUMN(COUNT, ops),
    COLUMN(REAL, intensity),
    COLUMN(REAL, gbps),
    COLUMN(REAL, gops),
    COLUMN(TEXT, level),
    COLUMN(REAL, stream_us),
    COLUMN(REAL, roof_us),
    COLUMN(REAL, roof_pct),
    COLUMN(TEXT, bound),
    COLUMN(REAL, efficiency_pct),
};

const size_t result_column_count = sizeof result_columns / sizeof result_columns[0];

result_row row_empty() {
    result_row row = {.detail = ""};
    for (size_t i = 0; i < result_column_count; i++) {
        void *cell = (char *)&row + result_columns[i].offset;
        if (result_columns[i].kind == COLUMN_TEXT) {
            *(const char **)cell = "";
        } else if (result_columns[i].kind == COLUMN_COUNT) {
            *(int64_t *)cell = NO_COUNT;
        } else if (result_columns[i].kind == COLUMN_REAL) {
            *(double *)cell = NAN;
        }
    }
    return row;
}

const char *status_name(row_status status) {
    static const char *const names[STATUS_COUNT] = {"pass", "relaxed", "fail", "skip", "crash"};
    return names[status];
}

bool row_is_timed(const result_row *row) {
    return (row->status == STATUS_PASS || row->status == STATUS_RELAXED) && row->median_us > 0;
}

size_t row_family_length(const result_row *row) {
    const char *slash = strchr(row->name, '/');
    return slash ? (size_t)(slash - row->name) : 0;
}
