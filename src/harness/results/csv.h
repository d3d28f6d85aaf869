/* Writes RFC 4180 CSV. The caller flushes the stream and checks it for errors. */
#ifndef RESULTS_CSV_H
#define RESULTS_CSV_H

#include "results/row.h"

#include <stdio.h>

void csv_write_header(FILE *stream);
void csv_write_row(FILE *stream, const result_row *row);

/* One cell, quoted if need be. Text that a spreadsheet would take for a formula gains a leading
 * apostrophe, which csv_plain_text takes off again. */
void csv_write_text(FILE *stream, const char *text);
const char *csv_plain_text(const char *cell);

#endif
