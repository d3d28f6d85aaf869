#include "cli/verdicts.h"

#define USUAL_THRESHOLD "5%"
#define USUAL_NOISE "5%"

static const option compare_options[] = {
    VERDICT_OPTIONS(USUAL_THRESHOLD),
    {.name = "noise",
     .value = "PERCENT",
     .help = "the standard deviation to assume between runs (default " USUAL_NOISE ")"},
    {0}};

static bool compare_stored(const invocation *call, verdicts *self, error *out) {
    comparison *result = &self->result;
    if (call->operand_count != SIDES) {
        return fail(out, "`compare` takes two results, OLD and NEW: each a CSV file or a folder");
    }
    for (int side = 0; side < SIDES; side++) {
        result->labels[side] = call->operands[side];
        if (!results_load(call->operands[side], &result->results[side], out)) {
            return false;
        }
    }
    double noise = 0;
    if (!read_percent_option(call, "noise", USUAL_NOISE, &noise, out) ||
        !verdicts_open(self, call, USUAL_THRESHOLD, out) ||
        !comparison_pair(result, &self->limits, out)) {
        return false;
    }
    comparison_notice_differences(result);
    comparison_judge_stored(result, noise);
    return true;
}

static exit_status run_compare(const invocation *call, error *out) {
    verdicts self = {};
    const exit_status status =
        compare_stored(call, &self, out) ? verdicts_report(&self, out) : EXIT_BAD;
    verdicts_free(&self);
    return status;
}

const command compare_command = {
    .name = "compare",
    .operands = "OLD NEW",
    .summary = "Set two stored results, or folders of repeated runs, side by side.",
    .examples = "ridgebench compare results/old.csv results/new.csv\n"
                "ridgebench compare monday/ tuesday/ --threshold 10% --markdown changes.md\n",
    .own_options = compare_options,
    .run = run_compare};
