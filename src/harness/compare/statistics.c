#include "compare/statistics.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_RANK_SUM = MAX_RANKED * (MAX_RANKED + 1) / 2 };

int signed_rank_limit(int count, double risk) {
    /* Each rank in turn joins the sum or not, with even odds. */
    double chances[MAX_RANK_SUM + 1] = {1};
    for (int rank = 1; rank <= count; rank++) {
        for (int sum = rank * (rank + 1) / 2; sum >= 0; sum--) {
            chances[sum] = (chances[sum] + (sum >= rank ? chances[sum - rank] : 0)) / 2;
        }
    }
    int limit = -1;
    double tail = chances[0];
    while (tail <= risk) {
        limit++;
        tail += chances[limit + 1];
    }
    return limit;
}

static int ascending(const void *left, const void *right) {
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

double median_of(double values[], size_t count) {
    qsort(values, count, sizeof *values, ascending);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

double log_ratio_of_faster_halves(double a[], double b[], size_t count) {
    double log_ratios[MAX_RANKED] = {};
    const size_t half = (count + 1) / 2;
    qsort(a, count, sizeof *a, ascending);
    qsort(b, count, sizeof *b, ascending);
    for (size_t i = 0; i < half; i++) {
        log_ratios[i] = log(b[i] / a[i]);
    }
    return median_of(log_ratios, half);
}

estimate robust_centre(const double values[], int count, double risk) {
    double midpoints[MAX_RANK_SUM] = {};
    int pairs = 0;
    for (int i = 0; i < count; i++) {
        for (int j = i; j < count; j++) {
            midpoints[pairs++] = (values[i] + values[j]) / 2;
        }
    }
    const double centre = median_of(midpoints, (size_t)pairs);
    const int limit = signed_rank_limit(count, risk);
    if (limit < 0) {
        return (estimate){centre, -INFINITY, INFINITY};
    }
    return (estimate){centre, midpoints[limit], midpoints[pairs - 1 - limit]};
}

double normal_limit(double risk) {
    double low = -10;
    double high = 10;
    while (high - low > 1e-9) {
        const double middle = (low + high) / 2;
        *(erfc(middle * M_SQRT1_2) / 2 > risk ? &low : &high) = middle;
    }
    return low;
}
