/* Sums up the timing samples of one row. */
#ifndef RUN_SAMPLES_H
#define RUN_SAMPLES_H

enum { MAX_SAMPLES = 1000 };

/* Seconds for one call. */
typedef struct {
    int count; /* 0 for a row that has no time */
    double median, min, mean, max;
    double low, high; /* the median's 95% interval; under 6 samples, only their range */
} sample_summary;

/* Sorts the samples in place. */
sample_summary samples_summarise(double samples[], int count);

#endif
