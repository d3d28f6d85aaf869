#include "operators.h"

interval binary_element(reference *ref, rb_arg output, const int64_t *at) {
    (void)output;
    if (ref->problem->alg == RB_SELECT) {
        return real_at(ref, stored_at(ref, RB_COND, at) != 0 ? RB_SRC : RB_SRC1, at);
    }
    return combined(&ref->rules, ref->problem->alg, real_at(ref, RB_SRC, at),
                    real_at(ref, RB_SRC1, at));
}
