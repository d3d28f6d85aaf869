#include "run/samples.h"

#include <math.h>
#include <stdlib.h>

static int compare_doubles(const void *left, const void *right) {
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

/* The number of samples below the true median is binomial, whatever their distribution. Returns
 * the highest index whose sample lies above that median in at most 2.5% of runs. */
static int interval_index(int count) {
    double term = ldexp(1, -count);
    double chance = term;
    int index = 0;
    while (chance <= 0.025) {
        index++;
        term *= (double)(count - index + 1) / index;
        chance += term;
    }
    return index > 0 ? index - 1 : 0;
}

sample_summary samples_summarise(double samples[], int count) {
    if (count == 0) {
        return (sample_summary){0};
    }
    qsort(samples, (size_t)count, sizeof *samples, compare_doubles);
    double sum = 0;
    for (int i = 0; i < count; i++) {
        sum += samples[i];
    }
    const int index = interval_index(count);
    return (sample_summary){.count = count,
                            .median = (samples[(count - 1) / 2] + samples[count / 2]) / 2,
                            .min = samples[0],
                            .mean = sum / count,
                            .max = samples[count - 1],
                            .low = samples[index],
                            .high = samples[count - 1 - index]};
}
