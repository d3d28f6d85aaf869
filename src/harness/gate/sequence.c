#include "gate/sequence.h"

#include <math.h>

static constexpr double look_risk = 0.01;

/* Bounds the chance that a gate of unchanged kernels fails, even were every case a suspect. */
static constexpr double whole_risk = 0.02;

/* "Same" rules out a slow-down of this many thresholds. */
static constexpr double same_margin = 1.5;

enum { LOOKS = (LAST_LOOK - FIRST_LOOK) / LOOK_EVERY + 1 };

estimate sequence_estimate(const sequence *self) {
    return robust_centre(self->log_ratios, self->count, look_risk);
}

static bool is_confirmed(const sequence *self) {
    const double risk = whole_risk / LOOKS / (double)self->cases;
    return robust_centre(self->log_ratios, self->count, risk).low > 0;
}

static change_kind look(const sequence *self) {
    const estimate found = sequence_estimate(self);
    const double threshold = log1p(self->threshold);
    if (found.centre > threshold) {
        const bool is_slower = self->is_suspect ? is_confirmed(self) : found.low > 0;
        return is_slower ? CHANGE_SLOWER : CHANGE_INCONCLUSIVE;
    }
    if (found.centre < -threshold && found.high < 0) {
        return CHANGE_FASTER;
    }
    const bool is_same = found.centre >= -threshold && found.high < same_margin * threshold;
    return is_same ? CHANGE_SAME : CHANGE_INCONCLUSIVE;
}

change_kind sequence_add(sequence *self, double log_ratio) {
    self->log_ratios[self->count++] = log_ratio;
    if (self->count < FIRST_LOOK || self->count % LOOK_EVERY != 0) {
        return CHANGE_UNMEASURED;
    }
    const change_kind kind = look(self);
    if (kind == CHANGE_SLOWER && !self->is_suspect) {
        self->is_suspect = true;
        self->count = 0;
        return CHANGE_UNMEASURED;
    }
    return kind == CHANGE_INCONCLUSIVE && self->count < LAST_LOOK ? CHANGE_UNMEASURED : kind;
}
