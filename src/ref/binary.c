#include "operators.h"

static interval binary_element(reference *ref, const int64_t *at) {
    if (ref->problem->alg == RB_SELECT) {
        return real_at(ref, stored_at(ref, RB_COND, at) != 0 ? RB_SRC : RB_SRC1, at);
    }
    return combined(&ref->rules, ref->problem->alg, real_at(ref, RB_SRC, at),
                    real_at(ref, RB_SRC1, at));
}

FLATTENED void binary_elements(reference *ref, rb_arg, const ref_batch *batch, interval values[]) {
    for (int i = 0; i < batch->count; i++) {
        values[i] = binary_element(ref, batch->at[i]);
    }
}
