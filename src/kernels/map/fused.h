/* The programs that have loops of their own: one function of an input, or one algorithm on two. The
 * first input is linear and of the output's type. The second is of that type too, or is any
 * converted one unless pack_own needs the type's own values. PReLU's gradient holds an input like
 * the first, which comes between the two.
 *
 * Only bytes are scaled. They carry all scales, the output's included, in their scalings: an
 * addition's first input has a scale alone, a product's first a zero point alone, and no result
 * comes near the limits of s32. */
#ifndef KERNELS_MAP_FUSED_H
#define KERNELS_MAP_FUSED_H

#include "map/run.h"

/* clang-format off */
#define FUSED_FUNCTIONS(X, TYPE)                                                                   \
    X(TYPE, RB_RELU) X(TYPE, RB_LINEAR) X(TYPE, RB_CLIP) X(TYPE, RB_ROUND) X(TYPE, RB_HARDSWISH)   \
    X(TYPE, RB_SWISH) X(TYPE, RB_LOGISTIC) X(TYPE, RB_EXP) X(TYPE, RB_TANH)                        \
    X(TYPE, RB_GELU_TANH) X(TYPE, RB_GELU_ERF)
#define FUSED_BYTES(X, TYPE)                                                                       \
    X(TYPE, RB_ADD) X(TYPE, RB_MUL) X(TYPE, STEP_PRELU) X(TYPE, STEP_PRELU_GRADIENT)
#define FUSED_FLOATS(X, TYPE) FUSED_BYTES(X, TYPE) X(TYPE, RB_SUB) X(TYPE, RB_DIV)
#define EACH_FUSED(X)                                                                              \
    FUSED_FUNCTIONS(X, RB_F32) FUSED_FUNCTIONS(X, RB_F16) FUSED_FUNCTIONS(X, RB_BF16)              \
    FUSED_FUNCTIONS(X, RB_S32) FUSED_BYTES(X, RB_S8) FUSED_BYTES(X, RB_U8)                         \
    FUSED_FLOATS(X, RB_F32) FUSED_FLOATS(X, RB_F16) FUSED_FLOATS(X, RB_BF16)                       \
    FUSED_FLOATS(X, RB_F8_E5M2) FUSED_FLOATS(X, RB_F8_E4M3) X(RB_F32, RB_MIN) X(RB_F32, RB_MAX)
/* clang-format on */

#endif
