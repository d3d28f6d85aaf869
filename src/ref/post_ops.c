/* The steps between an operator's result and its store. */
#include "operators.h"

static interval with_old_output(reference *ref, const rb_post_op *op, interval value,
                                const int64_t *at) {
    arithmetic *rules = &ref->rules;
    interval old = real_at(ref, RB_DST, at);
    if (op->beta != 0) {
        /* The offset may be folded into a constant and added at any point. */
        const double offset = (double)ref->problem->tensors[RB_DST].scale * op->beta;
        const double folding = FOLDING_ROUNDINGS * F32_ROUNDOFF;
        old = combined(rules, RB_SUB, widened(old, folding, 0), widened(point(offset), folding, 0));
        value = widened(value, 2 * F32_ROUNDOFF, 0);
    }
    return combined(rules, RB_ADD, value, combined(rules, RB_MUL, old, point(op->alpha)));
}

FLATTENED void apply_post_ops(reference *ref, const ref_batch *batch, interval values[]) {
    for (int step = 0; step < ref->problem->post_op_count; step++) {
        const rb_post_op *op = &ref->problem->post_ops[step];
        if (rb_alg_is_binary(op->alg)) {
            for (int i = 0; i < batch->count; i++) {
                values[i] = combined(&ref->rules, op->alg, values[i],
                                     real_at(ref, RB_POST_OPERAND + step, batch->at[i]));
            }
        } else if (op->alg == RB_SUM) {
            for (int i = 0; i < batch->count; i++) {
                values[i] = with_old_output(ref, op, values[i], batch->at[i]);
            }
        } else {
            apply_function(&ref->rules, *op, values, batch->count);
        }
    }
}
