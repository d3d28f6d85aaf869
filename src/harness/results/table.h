/* Rows on a terminal: a line for the problem, and under it one for each of its rows. */
#ifndef RESULTS_TABLE_H
#define RESULTS_TABLE_H

#include "results/row.h"

#include <stdio.h>

typedef struct {
    FILE *stream;
    int backend_width;
    bool timed;
    bool shows_cache;
    bool shows_efficiency;
    bool marks_pick;
} table_style;

void table_print_header(const table_style *style);
void table_print_problem(const table_style *style, const result_row *row);

/* With its note, and a failure's coordinates and values. */
void table_print_row(const table_style *style, const result_row *row);

#endif
