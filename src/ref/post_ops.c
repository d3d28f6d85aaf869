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

interval after_post_ops(reference *ref, interval value, const int64_t *at) {
    for (int i = 0; i < ref->problem->post_op_count; i++) {
        const rb_post_op *op = &ref->problem->post_ops[i];
        if (rb_alg_is_binary(op->alg)) {
            value = combined(&ref->rules, op->alg, value, real_at(ref, RB_POST_OPERAND + i, at));
        } else if (op->alg == RB_SUM) {
            value = with_old_output(ref, op, value, at);
        } else {
            value = activated(&ref->rules, op, value);
        }
    }
    return value;
}
