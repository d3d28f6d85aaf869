/* The steps that take an input. The including file defines REAL as vf or vd, so that floats and
 * exact integers share one definition of each. */
#define PASTE_OPERATION(type, name) type##_##name
#define EXPAND_OPERATION(type, name) PASTE_OPERATION(type, name)
#define REAL_OP(name) EXPAND_OPERATION(REAL, name)

/* clang-format off */
#define EACH_COMBINING_STEP(X)                                                                     \
    X(RB_ADD) X(RB_SUB) X(RB_MUL) X(RB_DIV) X(RB_MIN) X(RB_MAX)                                    \
    X(RB_GE) X(RB_GT) X(RB_LE) X(RB_LT) X(RB_EQ) X(RB_NE) X(RB_SELECT)                             \
    X(STEP_PRELU) X(STEP_PRELU_GRADIENT) X(STEP_TIMES_UNLESS_POSITIVE)
/* clang-format on */

INLINE REAL compare_reals(int alg, REAL v, REAL x, REAL if_true, REAL if_false) {
    switch (alg) {
    case RB_GE:
        return REAL_OP(select)(REAL_OP(le)(x, v), if_true, if_false);
    case RB_GT:
        return REAL_OP(select)(REAL_OP(lt)(x, v), if_true, if_false);
    case RB_LE:
        return REAL_OP(select)(REAL_OP(le)(v, x), if_true, if_false);
    case RB_LT:
        return REAL_OP(select)(REAL_OP(lt)(v, x), if_true, if_false);
    case RB_EQ:
        return REAL_OP(select)(REAL_OP(eq)(v, x), if_true, if_false);
    default:
        return REAL_OP(select)(REAL_OP(eq)(v, x), if_false, if_true);
    }
}

INLINE REAL combine(int alg, REAL v, REAL x, REAL held) {
    const REAL zero = REAL_OP(splat)(0);
    switch (alg) {
    case RB_ADD:
        return v + x;
    case RB_SUB:
        return v - x;
    case RB_MUL:
        return v * x;
    case RB_DIV:
        return v / x;
    case RB_MIN:
        return REAL_OP(min)(v, x);
    case RB_MAX:
        return REAL_OP(max)(v, x);
    case RB_SELECT:
        return REAL_OP(select)(REAL_OP(eq)(held, zero), x, v);
    case STEP_PRELU:
        return REAL_OP(leaky)(v, x);
    case STEP_PRELU_GRADIENT:
        return REAL_OP(select)(REAL_OP(lt)(zero, held), v, v * x);
    case STEP_TIMES_UNLESS_POSITIVE:
        return REAL_OP(select)(REAL_OP(lt)(zero, x), zero, v * x);
    default:
        return is_comparison(alg) ? compare_reals(alg, v, x, REAL_OP(splat)(1), zero) : x;
    }
}
