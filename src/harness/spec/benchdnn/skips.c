#include "skips.h"

#include <stdlib.h>
#include <string.h>

/* Looks at each word of the values that hold types, the post-ops' among them. */
static bool has_foreign_type(const benchdnn_case *given) {
    static const swept keys[] = {SWEPT_DT, SWEPT_DT_PAIR, SWEPT_SDT, SWEPT_DDT, SWEPT_POST_OPS};
    bool found = false;
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        for (const char *word = given->values[keys[i]]; word != nullptr && *word != '\0';) {
            const size_t length = strcspn(word, ":+");
            found |= is_foreign_type((slice){word, length});
            word += length + strspn(word + length, ":+");
        }
    }
    return found;
}

static const char *invalid_pooling(const rb_problem *problem) {
    for (int axis = 0; problem->alg == RB_AVG && axis < problem->tensors[RB_SRC].rank - 2; axis++) {
        const rb_window *window = &problem->windows[axis];
        if (window->pad_begin >= window->kernel || window->pad_end >= window->kernel) {
            return "Invalid case: avg_np with a pad of at least the kernel";
        }
    }
    return nullptr;
}

static const char *invalid_reuse(const rb_problem *problem, bool inplace) {
    const rb_tensor *src = &problem->tensors[RB_SRC];
    const rb_tensor *dst = &problem->tensors[RB_DST];
    const bool has_sum = dst->access == RB_READ_WRITE;
    if ((inplace || has_sum) && rb_tensor_elements(src) != rb_tensor_elements(dst)) {
        return "Invalid case: a broadcast first source in place or with sum";
    }
    return inplace && has_sum ? "Invalid case: in place with sum" : nullptr;
}

static bool is_set(const benchdnn_case *given, swept key) {
    return given->values[key] != nullptr && given->values[key][0] != '\0';
}

static bool is_backward(const benchdnn_case *given) {
    return is_set(given, SWEPT_DIR) && given->values[SWEPT_DIR][0] == 'B';
}

static const char *missing_feature(const benchdnn_case *given) {
    if (has_foreign_type(given)) {
        return "Data type not supported: ridgebench has no 64-bit, 4-bit or e8m0 type";
    }
    if (is_backward(given) && !op_has_field(given->owner->op, FIELD_DIR)) {
        return "Case not supported: ridgebench has no backward pass of this operator";
    }
    if (is_set(given, SWEPT_ALG) && forward_alg(given->values[SWEPT_ALG]) < 0) {
        return "Case not supported: ridgebench lacks this algorithm";
    }
    return is_set(given, SWEPT_DROPOUT) ? "Case not supported: ridgebench has no dropout" : nullptr;
}

static const char *invalid_options(const benchdnn_case *given) {
    if (is_backward(given) && (is_set(given, SWEPT_SCALES) || is_set(given, SWEPT_POST_OPS))) {
        return "Invalid case: attributes on a backward pass";
    }
    if (is_set(given, SWEPT_ALPHA) && forward_alg(given->values[SWEPT_ALG]) == RB_CLIP &&
        strtod(given->values[SWEPT_ALPHA], nullptr) > strtod(given->values[SWEPT_BETA], nullptr)) {
        return "Invalid case: clip with alpha above beta";
    }
    return nullptr;
}

const char *skip_for_options(const benchdnn_case *given) {
    const char *missing = missing_feature(given);
    return missing != nullptr ? missing : invalid_options(given);
}

const char *skip_for_problem(const rb_problem *problem, bool inplace) {
    return problem->op == RB_POOL ? invalid_pooling(problem) : invalid_reuse(problem, inplace);
}
