/* The vector code of each form of lanes: loading, and taking in one more tap. `form` and `type` are
 * always constants. */
#ifndef KERNELS_BOX_TOTALS_H
#define KERNELS_BOX_TOTALS_H

#include "box/schedule.h"
#include "common/keys.h"
#include "common/typed.h"

typedef struct {
    vi values;
    vi numbers;
} tap_lanes;

/* A form uses one member, and one more for any numbers. If they were all one type and cast, gcc
 * would copy each accumulator twice in every round of a loop. */
typedef struct {
    vi8 bytes;
    vi16 words;
    vi integers;
    vf floats;
    vd doubles;
    vi16 word_numbers;
    vi numbers;
} total;

/* What taking in leaves a total unchanged. */
INLINE vi identity_of(lane_form form) {
    const int size = form_size(form);
    return holds_keys(form) ? splat_in(size, INT32_MIN >> (32 - 8 * size)) : vi_splat(0);
}

/* A route that has taken nothing has a number that no later pass takes. */
INLINE tap_lanes no_tap(lane_form form) {
    return (tap_lanes){identity_of(form), form == ROUTES ? vi_splat(1 << 29) : identity_of(form)};
}

INLINE total total_of(tap_lanes tap) {
    const vi bits = tap.values;
    return (total){(vi8)bits, (vi16)bits, bits, (vf)bits, (vd)bits, (vi16)tap.numbers, tap.numbers};
}

INLINE tap_lanes lanes_of(lane_form form, const total *of) {
    const int size = form_size(form);
    const vi values = size == 1          ? (vi)of->bytes
                      : size == 2        ? (vi)of->words
                      : size == 8        ? (vi)of->doubles
                      : holds_keys(form) ? of->integers
                                         : (vi)of->floats;
    return (tap_lanes){values, size == 2 ? (vi)of->word_numbers : of->numbers};
}

INLINE vi splat_zero_point(lane_form form, int32_t zero_point) {
    return form == SUMS_16    ? (vi)vi16_splat(zero_point)
           : form == SUMS_F64 ? (vi)vd_splat(zero_point)
                              : (vi)vf_splat((float)zero_point);
}

INLINE vi load_words(rb_type type, const char *from) {
    return (vi)(type == RB_U8 ? vi16_load_u8(from, 2 * LANES) : vi16_load_s8(from, 2 * LANES));
}

/* Into lanes of `size` bytes, sign-extended unless they are u8. */
INLINE vi load_codes(int size, rb_type type, const char *from) {
    if (element_size(type) == size) {
        return vi_load(from, SIMD_BYTES);
    }
    if (size == 2) {
        return load_words(type, from);
    }
    return element_size(type) == 2 ? (vi)vf_load_bf16(from, LANES) >> 16
                                   : load_integers(type == RB_U8 ? RB_U8 : RB_S8, from, LANES);
}

INLINE vi load_values(lane_form form, rb_type type, const char *from, vi zero_point) {
    if (type == TYPE_LANES) {
        return vi_load(from, SIMD_BYTES);
    }
    if (holds_winners(form)) {
        return to_tying_keys(type, form_size(form), load_codes(form_size(form), type, from));
    }
    if (holds_keys(form)) {
        return swap_keys(type, vi_load(from, SIMD_BYTES));
    }
    if (form == SUMS_16) {
        return (vi)((vi16)load_words(type, from) - (vi16)zero_point);
    }
    if (form == SUMS_F64) {
        return (vi)(load_doubles(type, from, DOUBLE_LANES) - (vd)zero_point);
    }
    const vf stored = load_floats(type, from, LANES);
    return (vi)(rb_type_is_integer(type) && form != ROUTES ? stored - (vf)zero_point : stored);
}

/* Counts the tap's number from that of its move. */
INLINE tap_lanes renumbered(lane_form form, tap_lanes tap, vi number) {
    tap.numbers = form_size(form) == 2 ? (vi)((vu16)tap.numbers - (vu16)number)
                                       : (vi)((vu)tap.numbers - (vu)number);
    return tap;
}

/* A route needs no mask, as the other lanes have numbers that it does not take. */
INLINE tap_lanes masked(lane_form form, tap_lanes tap, vi keeps) {
    if (form == ROUTES) {
        return tap;
    }
    return (tap_lanes){LANES_WHERE(keeps, tap.values, identity_of(form)),
                       LANES_WHERE(keeps, tap.numbers, identity_of(form))};
}

#if SIMD_TWO_PIECES
INLINE vi shuffle_pair(lane_form, vi both, vi, vi from) {
    return (vi)vu8_shuffle_pieces((vu8)both, (vu8)from);
}
#else
INLINE vi shuffle_pair(lane_form form, vi first, vi second, vi from) {
    return form_size(form) == 1   ? (vi)vu8_shuffle_pair((vu8)first, (vu8)second, (vu8)from)
           : form_size(form) == 2 ? (vi)vi16_shuffle_pair((vi16)first, (vi16)second, (vi16)from)
                                  : vi_shuffle_pair(first, second, from);
}
#endif

/* A winner from a later tap than any in the total, which therefore loses a tie. */
INLINE void take_in_later(lane_form form, total *sum, tap_lanes tap) {
    const total next = total_of(tap);
    if (form == WINNERS_16) {
        sum->word_numbers =
            LANES_WHERE(next.words > sum->words, next.word_numbers, sum->word_numbers);
        sum->words = vi16_max(sum->words, next.words);
    } else {
        sum->numbers = vi_select(vi_lt(sum->integers, next.integers), next.numbers, sum->numbers);
        sum->integers = vi_max(sum->integers, next.integers);
    }
}

INLINE void take_in(lane_form form, total *sum, tap_lanes tap, vu number_span) {
    const total next = total_of(tap);
    if (form == WINNERS_16) {
        sum->word_numbers =
            LANES_WHERE(next.words == sum->words, vi16_max(sum->word_numbers, next.word_numbers),
                        LANES_WHERE(next.words > sum->words, next.word_numbers, sum->word_numbers));
        sum->words = vi16_max(sum->words, next.words);
    } else if (form == WINNERS_32) {
        sum->numbers =
            vi_select(vi_eq(sum->integers, next.integers), vi_max(sum->numbers, next.numbers),
                      vi_select(vi_lt(sum->integers, next.integers), next.numbers, sum->numbers));
        sum->integers = vi_max(sum->integers, next.integers);
    } else if (form == ROUTES) {
        /* The windows that send a gradient to one place all have its number along the axes left. */
        const vmask takes = vu_lt((vu)next.numbers, number_span);
        sum->floats = vf_select(takes, sum->floats + next.floats, sum->floats);
        sum->numbers = vi_select(takes, next.numbers, sum->numbers);
    } else if (form_size(form) == 1) {
        sum->bytes = vi8_max(sum->bytes, next.bytes);
    } else if (form_size(form) == 2) {
        sum->words = form == KEYS_16 ? vi16_max(sum->words, next.words) : sum->words + next.words;
    } else if (form == KEYS_32) {
        sum->integers = vi_max(sum->integers, next.integers);
    } else if (form == SUMS_F32) {
        sum->floats += next.floats;
    } else {
        sum->doubles += next.doubles;
    }
}

#endif
