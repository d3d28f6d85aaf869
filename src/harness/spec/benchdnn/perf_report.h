/* benchdnn's performance templates: text with fields such as %-time% and %0Gflops%. */
#ifndef BENCHDNN_PERF_REPORT_H
#define BENCHDNN_PERF_REPORT_H

#include "batch.h"

#include <stdio.h>

typedef struct {
    const batch_problem *problem;
    int64_t index;
    const char *reproducer;
    const char *backend, *impl, *isa;
    int64_t threads;
    double min_ms, mean_ms, max_ms, create_ms;
    double roof_pct;
} perf_facts;

bool perf_check_template(const char *template, error *out);

/* The template itself, for null, "def" and "csv" too. */
const char *perf_template_of(const char *given, const driver *owner);

/* Each writes one line without its newline, from a template that passed the check. */
void perf_write_header(FILE *stream, const char *template);
void perf_write_row(FILE *stream, const char *template, const perf_facts *facts);

#endif
