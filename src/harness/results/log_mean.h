/* A geometric mean, taken one value at a time. */
#ifndef RESULTS_LOG_MEAN_H
#define RESULTS_LOG_MEAN_H

#include <stdio.h>

/* Start from {0}. */
typedef struct {
    double log_sum;
    int count;
} log_mean;

void log_mean_add(log_mean *mean, double value); /* it passes over NaN */
double log_mean_value(log_mean mean);            /* NaN of nothing */
void log_mean_print(FILE *stream, log_mean mean, int width, int decimals);

#endif
