/* The forms that values take inside a box. */
#ifndef KERNELS_BOX_LANES_H
#define KERNELS_BOX_LANES_H

#include "common/numbers.h"

/* Each form's name, and the bytes of a lane.
 *
 *   KEYS     maxima, as in common/keys.h
 *   WINNERS  keys, each with the number of its tap, negated so that the first is the greatest
 *   SUMS     of stored values, less their zero point
 *   ROUTES   sums of a maximum's gradient, each with the number of the tap that it is bound for */
#define EACH_LANE_FORM(X)                                                                          \
    X(KEYS_8, 1)                                                                                   \
    X(KEYS_16, 2)                                                                                  \
    X(KEYS_32, 4)                                                                                  \
    X(WINNERS_16, 2)                                                                               \
    X(WINNERS_32, 4)                                                                               \
    X(ROUTES, 4)                                                                                   \
    X(SUMS_16, 2)                                                                                  \
    X(SUMS_F32, 4)                                                                                 \
    X(SUMS_F64, 8)

#define FORM_NAME(FORM, size) FORM,
typedef enum { EACH_LANE_FORM(FORM_NAME) FORM_COUNT } lane_form;

/* In place of an element type: lanes as they are, which only pass from one pass to the next. */
static constexpr rb_type TYPE_LANES = TYPE_F64 + 1;

[[gnu::always_inline]] static inline int form_size(lane_form form) {
#define FORM_SIZE(FORM, size) size,
    static const int sizes[] = {EACH_LANE_FORM(FORM_SIZE)};
    return sizes[form];
}

static inline bool holds_keys(lane_form form) {
    return form <= WINNERS_32;
}

static inline bool holds_numbers(lane_form form) {
    return form >= WINNERS_16 && form <= ROUTES;
}

static inline bool holds_winners(lane_form form) {
    return holds_keys(form) && holds_numbers(form);
}

/* Whether a tensor of the type can be read into the form. */
[[gnu::always_inline]] static inline bool can_hold(lane_form form, rb_type type) {
    switch (form) {
    case WINNERS_16:
        return element_size(type) <= 2;
    case WINNERS_32:
    case ROUTES:
    case SUMS_F32:
        return true;
    case SUMS_16:
        return is_byte_integer(type);
    case SUMS_F64:
        return type == RB_S32;
    default:
        return element_size(type) == form_size(form);
    }
}

#endif
