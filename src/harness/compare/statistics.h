/* The statistics behind the verdicts. A `risk` is the chance of being wrong on one side. */
#ifndef COMPARE_STATISTICS_H
#define COMPARE_STATISTICS_H

#include <stddef.h>

enum { MAX_RANKED = 64 };

typedef struct {
    double centre;
    double low;
    double high;
} estimate;

/* The greatest k for which Wilcoxon's signed-rank sum of `count` values is at most k with a chance
 * of no more than `risk`; -1 if there is none. */
int signed_rank_limit(int count, double risk);

/* The Hodges-Lehmann centre of 1 to MAX_RANKED values, with the bounds that the signed-rank test
 * gives it: infinite when there are too few values for the risk. */
estimate robust_centre(const double values[], int count, double risk);

/* The value that a standard normal variable exceeds with a chance of `risk`. */
double normal_limit(double risk);

/* The median logarithm of `b` over `a`, rank by rank, over the faster half of up to MAX_RANKED
 * times each. Disturbances only ever add time, and a single fastest time may be a fluke. Sorts
 * both. */
double log_ratio_of_faster_halves(double a[], double b[], size_t count);

/* Sorts the values in place. */
double median_of(double values[], size_t count);

#endif
