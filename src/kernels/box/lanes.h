/* The forms that values take inside a box. */
#ifndef KERNELS_BOX_LANES_H
#define KERNELS_BOX_LANES_H

#include <stdbool.h>

/* Each form's name, and the bytes of a lane.
 *
 * A key is a signed integer that sorts as its element does, with NaN on top. It fills the top of a
 * lane. The bits below it start as ones, and each pass subtracts its tap's number from them. So the
 * greatest key of a window is that of its first maximum, and says which tap that was. */
#define EACH_LANE_FORM(X)                                                                          \
    X(KEYS_16, 2) X(KEYS_32, 4) X(KEYS_64, 8) X(SUMS_16, 2) X(SUMS_F32, 4) X(SUMS_F64, 8)

#define FORM_NAME(FORM, size) FORM,
typedef enum { EACH_LANE_FORM(FORM_NAME) } lane_form;

static inline __attribute__((always_inline)) int form_size(lane_form form) {
#define FORM_SIZE(FORM, size) size,
    static const int sizes[] = {EACH_LANE_FORM(FORM_SIZE)};
    return sizes[form];
}

static inline bool holds_keys(lane_form form) {
    return form <= KEYS_64;
}

#endif
