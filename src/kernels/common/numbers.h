/* Small facts about numbers and types that planners and loops share. */
#ifndef KERNELS_NUMBERS_H
#define KERNELS_NUMBERS_H

#include <ridgebench/tensor.h>

enum { CACHE_LINE = 64, PREFETCH_DISTANCE = 4096, WIDEST_VECTOR = 64 };

/* Doubles, which only pass between two steps of one kernel. */
#define TYPE_F64 RB_TYPE_COUNT

static inline int element_size(rb_type type) {
    return type == TYPE_F64 ? 8 : (int)rb_type_size(type);
}

static inline bool is_byte_integer(rb_type type) {
    return type == RB_S8 || type == RB_U8;
}

static inline double highest_finite(rb_type type) {
    static const double highest[RB_TYPE_COUNT] = {[RB_F32] = 0x1.fffffep127, [RB_F16] = 65504,
                                                  [RB_BF16] = 0x1.fep127,    [RB_S32] = INT32_MAX,
                                                  [RB_S8] = INT8_MAX,        [RB_U8] = UINT8_MAX,
                                                  [RB_F8_E5M2] = 57344,      [RB_F8_E4M3] = 448};
    return highest[type];
}

static inline double lowest_finite(rb_type type) {
    return type == RB_U8 ? 0 : -highest_finite(type) - rb_type_is_integer(type);
}

static inline int64_t min64(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t max64(int64_t a, int64_t b) {
    return a > b ? a : b;
}

/* For a positive divisor and a dividend of either sign. */
static inline int64_t divide_down(int64_t a, int64_t b) {
    return a / b - (a % b < 0);
}

static inline int64_t divide_up(int64_t a, int64_t b) {
    return a / b + (a % b > 0);
}

static inline int64_t round_up(int64_t a, int64_t multiple) {
    return divide_up(a, multiple) * multiple;
}

/* The greatest one, of positive numbers. */
static inline int64_t common_divisor(int64_t a, int64_t b) {
    return b == 0 ? max64(a, 1) : common_divisor(b, a % b);
}

/* The code of a floating-point type's greatest magnitude that is not NaN. */
[[gnu::always_inline]] static inline int32_t greatest_code(rb_type type) {
    return type == RB_F32       ? 0x7f800000
           : type == RB_F16     ? 0x7c00
           : type == RB_BF16    ? 0x7f80
           : type == RB_F8_E5M2 ? 0x7c
                                : 0x7e;
}

#endif
