/* Verdicts on stored times. A run's own interval says little of how the next run will differ, so
 * each side's spread starts from an assumed noise, which repeated runs correct but never remove:
 * runs made one after another share whatever state the machine was in. */
#include "compare/comparison.h"

#include <math.h>

/* The chance that noise of the assumed size fails a whole comparison. */
static constexpr double whole_risk = 0.05;

/* The assumed noise weighs as much as this many runs. */
static constexpr double assumed_runs = 2;

/* The share of the noise's variance that all of one side's runs have in common. */
static constexpr double shared_variance = 0.125;

typedef struct {
    int runs;
    double mean;     /* of the logarithms of the runs' medians */
    double variance; /* of that mean */
} side_summary;

/* From the 95% interval of a row's median. */
static double variance_within(const result_row *row) {
    const double deviation = log(row->ci_high_us / row->ci_low_us) / (2 * 1.96);
    return isfinite(deviation) ? deviation * deviation : 0;
}

static bool has_time(const result_row *row) {
    return row_is_timed(row) && row->median_us > 0 && isfinite(row->median_us);
}

/* A file that has a case twice, under two names, is still one run. */
static side_summary summarise(const case_side *side, double noise) {
    side_summary summary = {};
    double squares = 0;
    double within = 0;
    for (size_t i = 0; i < side->count;) {
        const size_t run = side->first[i].run;
        double total = 0;
        double widest = 0;
        int rows = 0;
        for (; i < side->count && side->first[i].run == run; i++) {
            if (has_time(side->first[i].row)) {
                total += log(side->first[i].row->median_us);
                widest = fmax(widest, variance_within(side->first[i].row));
                rows++;
            }
        }
        if (rows > 0) {
            const double step = total / rows - summary.mean;
            summary.mean += step / ++summary.runs;
            squares += step * (total / rows - summary.mean);
            within += widest;
        }
    }
    const double runs = summary.runs;
    const double assumed = noise * noise;
    const double own =
        (assumed_runs * (1 - shared_variance) * assumed + squares) / (assumed_runs + runs - 1);
    summary.variance = (own + within / runs) / runs + shared_variance * assumed;
    return summary;
}

static change_kind verdict_on(estimate log_ratio, double threshold) {
    if (fabs(log_ratio.centre) <= log1p(threshold)) {
        return CHANGE_SAME;
    }
    if (log_ratio.low > 0) {
        return CHANGE_SLOWER;
    }
    return log_ratio.high < 0 ? CHANGE_FASTER : CHANGE_INCONCLUSIVE;
}

static void judge(change *item, double noise, double deviations) {
    const side_summary base = summarise(&item->sides[BASE], noise);
    const side_summary latest = summarise(&item->sides[NEW], noise);
    if (base.runs == 0 || latest.runs == 0) {
        change_note(item, "%s was checked but not timed", base.runs ? "the new side" : "the base");
        return;
    }
    const double centre = latest.mean - base.mean;
    const double margin = deviations * sqrt(base.variance + latest.variance);
    item->sides[BASE].microseconds = exp(base.mean);
    item->sides[NEW].microseconds = exp(latest.mean);
    item->samples = base.runs < latest.runs ? base.runs : latest.runs;
    item->log_ratio = (estimate){centre, centre - margin, centre + margin};
    item->kind = verdict_on(item->log_ratio, item->threshold);
}

void comparison_judge_stored(comparison *self, double noise) {
    const double cases = (double)comparison_tally(self, CHANGE_UNMEASURED);
    const double deviations = normal_limit(whole_risk / fmax(cases, 1));
    for (size_t i = 0; i < self->count; i++) {
        if (self->changes[i].kind == CHANGE_UNMEASURED) {
            judge(&self->changes[i], log1p(noise), deviations);
        }
    }
}
