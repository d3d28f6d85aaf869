/* One result: a problem on one backend, ISA, variant, thread count and cache mode. docs/results.md
 * defines each column. */
#ifndef RESULTS_ROW_H
#define RESULTS_ROW_H

#include <stddef.h>
#include <stdint.h>

enum { RESULTS_FORMAT = 1 };

typedef enum {
    STATUS_PASS,
    STATUS_RELAXED,
    STATUS_FAIL,
    STATUS_SKIP,
    STATUS_CRASH,
    STATUS_COUNT
} row_status;

/* An empty cell is "" (never null), NO_COUNT or NaN. A row does not own its text. */
enum { NO_COUNT = -1 };

typedef struct {
    int64_t format;
    const char *version, *host, *cpu;
    const char *problem, *name, *op, *alg, *dir, *dtype, *layout, *shape;
    const char *backend, *impl, *isa;
    int64_t variant; /* 0 is the backend's own choice */
    int64_t threads, threads_used;
    const char *cpus, *cache;
    row_status status;
    const char *note;
    double max_error;
    int64_t samples;
    double median_us, min_us, mean_us, max_us, ci_low_us, ci_high_us;
    int64_t bytes, ops;
    double intensity, gbps, gops;
    const char *level;
    double stream_us, roof_us, roof_pct;
    const char *bound;
    double efficiency_pct;

    /* Not columns: only a row that comes straight from a run has these. */
    const char *detail; /* of a failure: coordinates with expected and actual values, a line each */
    int64_t wrong_elements, checked_elements;
    double create_us; /* the backend's planning */
} result_row;

/* Every cell empty. */
result_row row_empty();

const char *status_name(row_status status);

/* Whether the result was right and has a time. */
bool row_is_timed(const result_row *row);

/* The length of the row's family: its name up to the first slash. 0 if the name has none. */
size_t row_family_length(const result_row *row);

/* The one table behind the CSV writer and reader. */
typedef enum { COLUMN_TEXT, COLUMN_COUNT, COLUMN_REAL, COLUMN_STATUS } column_kind;

typedef struct {
    const char *name;
    column_kind kind;
    size_t offset; /* in result_row */
} column;

extern const column result_columns[];
extern const size_t result_column_count;

#endif
