#include "run/samples.h"

#include "compare/statistics.h"

#include <math.h>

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
        return (sample_summary){};
    }
    const double median = median_of(samples, (size_t)count); /* which sorts them */
    double sum = 0;
    for (int i = 0; i < count; i++) {
        sum += samples[i];
    }
    const int index = interval_index(count);
    return (sample_summary){.count = count,
                            .median = median,
                            .min = samples[0],
                            .mean = sum / count,
                            .max = samples[count - 1],
                            .low = samples[index],
                            .high = samples[count - 1 - index]};
}
