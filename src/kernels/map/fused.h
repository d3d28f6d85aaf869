/* The programs that have loops of their own: one algorithm on two inputs, the first linear and of
 * the output's type, the second of that type too or, unless that is bf16, any converted one.
 * PReLU's gradient holds an input like the first, which comes between the two.
 *
 * Floating-point inputs are unscaled. Integer ones carry all scales, the output's included, in
 * their scalings: an addition's first input has a scale alone, a product's first a zero point
 * alone, and no result comes near the limits of s32. */
#ifndef KERNELS_MAP_FUSED_H
#define KERNELS_MAP_FUSED_H

#include "map/run.h"

#define FUSED_FLOAT(X, TYPE)                                                                       \
    X(TYPE, RB_ADD) X(TYPE, RB_SUB) X(TYPE, RB_MUL) X(TYPE, STEP_PRELU) X(TYPE, STEP_PRELU_GRADIENT)
#define FUSED_INTEGER(X, TYPE) X(TYPE, RB_ADD) X(TYPE, RB_MUL) X(TYPE, STEP_PRELU_GRADIENT)
#define EACH_FUSED(X)                                                                              \
    FUSED_FLOAT(X, RB_F32)                                                                         \
    FUSED_FLOAT(X, RB_F16) FUSED_FLOAT(X, RB_BF16) FUSED_INTEGER(X, RB_S8) FUSED_INTEGER(X, RB_U8)

#endif
