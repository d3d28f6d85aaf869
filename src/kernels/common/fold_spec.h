/* A fold is one way to take the maximum or the sum of many elements. Pooling and reductions share
 * them; fold.h has their vector code. */
#ifndef KERNELS_FOLD_SPEC_H
#define KERNELS_FOLD_SPEC_H

#include "common/output.h"

/* Each kind's name, source type, whether it sums, and the bytes of one accumulator lane. A native
 * fold stores its result in the source's type. */
#define EACH_NATIVE_FOLD(X)                                                                        \
    X(MAX_S8, RB_S8, false, 1)                                                                     \
    X(MAX_U8, RB_U8, false, 1)                                                                     \
    X(MAX_F16, RB_F16, false, 2)                                                                   \
    X(MAX_BF16, RB_BF16, false, 2)                                                                 \
    X(MAX_S32, RB_S32, false, 4)                                                                   \
    X(MAX_F32, RB_F32, false, 4)                                                                   \
    X(SUM_S8, RB_S8, true, 2)                                                                      \
    X(SUM_U8, RB_U8, true, 2)                                                                      \
    X(SUM_F16, RB_F16, true, 4)                                                                    \
    X(SUM_BF16, RB_BF16, true, 4)                                                                  \
    X(SUM_F32, RB_F32, true, 4)
/* A general fold reads the spec's type, and its result is a real value of the type given here. */
#define EACH_GENERAL_FOLD(X)                                                                       \
    X(MAX_ANY, RB_F32, false, 4)                                                                   \
    X(SUM_ANY, RB_F32, true, 4)                                                                    \
    X(MAX_EXACT, TYPE_F64, false, 8)                                                               \
    X(SUM_EXACT, TYPE_F64, true, 8)
#define EACH_FOLD(X) EACH_NATIVE_FOLD(X) EACH_GENERAL_FOLD(X)

#define FOLD_NAME(KIND, type, sums, size) KIND,
typedef enum { EACH_FOLD(FOLD_NAME) FOLD_COUNT } fold_kind;

/* How many bytes a 16-bit lane can sum and then divide exactly. */
enum { BYTE_SUM_TAPS = 127 };

typedef struct {
    rb_type type;
    bool sums;
    int size;
} fold_traits;

[[gnu::always_inline]] static inline fold_traits traits_of(fold_kind kind) {
#define FOLD_TRAITS(KIND, type, sums, size) {type, sums, size},
    static const fold_traits traits[] = {EACH_FOLD(FOLD_TRAITS)};
    return traits[kind];
}

/* A loop file that has no other folds says so, and compiles faster. */
#ifndef NATIVE_FOLDS_ONLY
#define NATIVE_FOLDS_ONLY false
#endif

[[gnu::always_inline]] static inline bool is_native_fold(fold_kind kind) {
    return NATIVE_FOLDS_ONLY || kind < MAX_ANY;
}

static inline bool sums_bytes(fold_kind kind) {
    return kind == SUM_S8 || kind == SUM_U8;
}

static inline fold_kind general_fold(bool sums, bool is_exact) {
    if (is_exact) {
        return sums ? SUM_EXACT : MAX_EXACT;
    }
    return sums ? SUM_ANY : MAX_ANY;
}

/* The general f32 fold, for a type that has no native one. */
static inline fold_kind native_fold(rb_type type, bool sums) {
    for (int kind = 0; kind < MAX_ANY; kind++) {
        if (traits_of((fold_kind)kind).type == type && traits_of((fold_kind)kind).sums == sums) {
            return (fold_kind)kind;
        }
    }
    return general_fold(sums, false);
}

typedef struct {
    fold_kind kind;
    rb_type type; /* of the source */
    int32_t zero_point;
    float scale;          /* general f32 folds only */
    output_format output; /* clamps only a native fold */
    double empty;         /* the real result of a window with no input */
} fold_spec;

#endif
