#include "results/log_mean.h"

#include <math.h>

void log_mean_add(log_mean *mean, double value) {
    if (value > 0) {
        mean->log_sum += log(value);
        mean->count++;
    }
}

double log_mean_value(log_mean mean) {
    return mean.count > 0 ? exp(mean.log_sum / mean.count) : NAN;
}

void log_mean_print(FILE *stream, log_mean mean, int width, int decimals) {
    if (mean.count > 0) {
        fprintf(stream, " %*.*f", width, decimals, log_mean_value(mean));
    } else {
        fprintf(stream, " %*s", width, "-");
    }
}
