/* Turns the text of a results file into rows, in place. */
#ifndef RESULTS_CSV_PARSE_H
#define RESULTS_CSV_PARSE_H

#include "results/reader.h"

/* Needs the file's `path` and its `text`, of `length` bytes and a terminator. */
bool csv_parse(result_file *file, size_t length, error *out);

#endif
