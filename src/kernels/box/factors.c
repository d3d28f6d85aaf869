/* A factor for each window of a box, where the windows' divisors differ or some are empty. */
#include "box/box.h"

static bool varies(const box_axis *axis) {
    return axis->divides || axis->has_empty;
}

const char *tile_factors(const box_plan *plan, const int64_t tiles[]) {
    int64_t box = 0;
    for (int axis = 0; plan->factors && axis < plan->list.count; axis++) {
        if (varies(&plan->list.axes[axis])) {
            box =
                box * kind_count(&plan->cuts[axis]) + kind_of_tile(&plan->cuts[axis], tiles[axis]);
        }
    }
    return plan->factors ? plan->factors + box * plan->factors_bytes : NULL;
}

typedef struct {
    const box_plan *plan;
    double dividend;
    bool inverts;
    int64_t tiles[MAX_DIGITS];
    char *box;
} filling;

/* `divisor` is the product along the outer axes, or 0 if the window is empty. */
static void fill(const filling *job, int axis, int64_t lane, int64_t divisor) {
    const box_plan *plan = job->plan;
    if (axis == plan->list.count) {
        const double quotient = divisor > 0 ? job->dividend / (double)divisor : 0;
        const double factor = job->inverts ? (double)max64(divisor, 1) : quotient;
        if (plan->form == SUMS_F64) {
            ((double *)job->box)[lane] = factor;
        } else {
            ((float *)job->box)[lane] = (float)factor;
        }
        return;
    }
    const box_axis *along = &plan->list.axes[axis];
    const box_side *side = plan->is_backward ? &plan->from : &plan->to;
    const range windows = plan->is_backward ? tile_sources(plan, axis, job->tiles[axis])
                                            : tile_results(&plan->cuts[axis], job->tiles[axis]);
    /* One tile of this axis stands for them all unless it varies, and may be a short one. */
    const int64_t longest = plan->is_backward ? plan->cuts[axis].extent : plan->cuts[axis].tile;
    for (int64_t i = 0; i < (varies(along) ? windows.count : longest); i++) {
        int64_t own = 1;
        if (varies(along)) {
            const pool_span span = span_at(&along->pooled, windows.first + i);
            own = span.taps == 0 ? 0 : along->divides && !holds_keys(plan->form) ? span.divisor : 1;
        }
        fill(job, axis + 1, lane + i * side->pitches[axis], divisor * own);
    }
}

bool plan_factors(box_plan *plan, double dividend, bool inverts) {
    const box_side *side = plan->is_backward ? &plan->from : &plan->to;
    int64_t boxes = 1;
    for (int axis = 0; axis < plan->list.count; axis++) {
        boxes *= varies(&plan->list.axes[axis]) ? kind_count(&plan->cuts[axis]) : 1;
    }
    plan->factors_bytes = round_up(side->size * factor_size(plan->form), CACHE_LINE);
    char *factors = kernel_allocate(plan->owner, (size_t)(boxes * plan->factors_bytes));
    for (int64_t box = 0; factors && box < boxes; box++) {
        filling job = {plan, dividend, inverts, .box = factors + box * plan->factors_bytes};
        for (int64_t axis = plan->list.count - 1, rest = box; axis >= 0; axis--) {
            const axis_cut *cut = &plan->cuts[axis];
            const int64_t kinds = varies(&plan->list.axes[axis]) ? kind_count(cut) : 1;
            job.tiles[axis] = tile_of_kind(cut, rest % kinds);
            rest /= kinds;
        }
        fill(&job, 0, 0, holds_keys(plan->form) ? 1 : plan->list.divisor);
    }
    plan->factors = factors;
    return factors != NULL;
}
