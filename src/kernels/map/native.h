/* The programs that run on stored values, in lanes of the type's own width. Their operands are of
 * one type and scale, and come as they are stored, linear, in a pattern or as stairs.
 *
 * Cursor 0 is the running value and cursor 1 the algorithm's input; cursor 2 is the held one.
 * A type stands for the others of its size where only their largest code differs. */
#ifndef KERNELS_MAP_NATIVE_H
#define KERNELS_MAP_NATIVE_H

#include "map/run.h"

#define NATIVE_SELECTING(X, TYPE)                                                                  \
    X(TYPE, STEP_LOAD)                                                                             \
    X(TYPE, RB_ABS) X(TYPE, RB_SELECT) X(TYPE, RB_LT) X(TYPE, RB_LE) X(TYPE, RB_EQ)
#define NATIVE_ORDERING(X, TYPE) NATIVE_SELECTING(X, TYPE) X(TYPE, RB_MIN) X(TYPE, RB_MAX)
#define NATIVE_INTEGER(X, TYPE)                                                                    \
    NATIVE_ORDERING(X, TYPE)                                                                       \
    X(TYPE, RB_ADD)                                                                                \
    X(TYPE, RB_SUB)                                                                                \
    X(TYPE, RB_MUL)                                                                                \
    X(TYPE, STEP_PRELU) X(TYPE, STEP_PRELU_GRADIENT) X(TYPE, STEP_TIMES_UNLESS_POSITIVE)
/* clang-format off */
#define EACH_NATIVE(X)                                                                             \
    NATIVE_INTEGER(X, RB_S8) NATIVE_INTEGER(X, RB_U8) NATIVE_INTEGER(X, RB_S32)                    \
    NATIVE_ORDERING(X, RB_F8_E5M2) NATIVE_ORDERING(X, RB_F16) NATIVE_SELECTING(X, RB_F32)          \
    X(RB_S32, RB_DIV) X(RB_U8, STEP_LOOK_UP)                                                       \
    X(RB_U8, STEP_AND) X(RB_F16, STEP_AND) X(RB_S32, STEP_AND)
/* clang-format on */

static inline rb_type native_type_of_size(int size) {
    return size == 1 ? RB_U8 : size == 2 ? RB_F16 : RB_S32;
}

#endif
