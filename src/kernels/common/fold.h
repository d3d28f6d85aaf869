/* The vector code of each fold: load elements into an accumulator's form, combine two accumulators,
 * and finish one. `kind` is always a constant. */
#ifndef KERNELS_FOLD_H
#define KERNELS_FOLD_H

#include "common/fold_spec.h"
#include "common/keys.h"
#include "common/typed.h"

INLINE int fold_lanes(fold_kind kind) {
    return SIMD_BYTES / traits_of(kind).size;
}

INLINE int fold_source_size(fold_kind kind, const fold_spec *spec) {
    return element_size(is_native_fold(kind) ? traits_of(kind).type : spec->type);
}

/* 16-bit floats are compared without converting them. */
INLINE bool uses_keys(fold_kind kind) {
    return kind == MAX_F16 || kind == MAX_BF16;
}

INLINE vi swap_keys_of(fold_kind kind, vi codes) {
    return kind == MAX_F16 ? swap_keys(RB_F16, codes) : swap_keys(RB_BF16, codes);
}

/* Each case names its type. The compiler expands a loop for all kinds before it is told which, and
 * takes much longer if each kind brings the code of every type along. */
INLINE vi fold_load(fold_kind kind, const fold_spec *spec, const void *from, int count) {
    if (!is_native_fold(kind)) {
        return kind == MAX_EXACT || kind == SUM_EXACT
                   ? (vi)(load_doubles(spec->type, from, count) - (double)spec->zero_point)
                   : (vi)(load_floats(spec->type, from, count) - (float)spec->zero_point);
    }
    switch (kind) {
    case MAX_F16:
    case MAX_BF16:
        return swap_keys_of(kind, vi_load(from, count * 2));
    case SUM_S8:
        return (vi)vi16_load_s8(from, count);
    case SUM_U8:
        return (vi)vi16_load_u8(from, count);
    case SUM_F16:
        return (vi)load_floats(RB_F16, from, count);
    case SUM_BF16:
        return (vi)load_floats(RB_BF16, from, count);
    default:
        return vi_load(from, kind == MAX_S8 || kind == MAX_U8 ? count : count * 4);
    }
}

INLINE vi combine_lanes(fold_kind kind, vi a, vi b) {
    switch (kind) {
    case MAX_S8:
        return (vi)vi8_max((vi8)a, (vi8)b);
    case MAX_U8:
        return (vi)vu8_max((vu8)a, (vu8)b);
    case MAX_F16:
    case MAX_BF16:
        return (vi)vi16_max((vi16)a, (vi16)b);
    case MAX_S32:
        return vi_max(a, b);
    case MAX_F32:
    case MAX_ANY:
        return (vi)vf_max((vf)a, (vf)b);
    case MAX_EXACT:
        return (vi)vd_max((vd)a, (vd)b);
    case SUM_S8:
    case SUM_U8:
        return (vi)((vu16)a + (vu16)b);
    case SUM_EXACT:
        return (vi)((vd)a + (vd)b);
    case SUM_F16: /* its conversions and plain additions would compete for the same pipes */
        return (vi)vf_fma((vf)b, (vf)vi_opaque((vi)vf_splat(1)), (vf)a);
    default:
        return (vi)((vf)a + (vf)b);
    }
}

INLINE vi fold_combine(fold_kind kind, vi accumulator, vi value) {
    return vi_opaque(combine_lanes(kind, accumulator, value));
}

/* Whether fold_three is less work than combining twice. */
INLINE bool gains_from_pairs(fold_kind kind) {
    return SIMD_TWO_PIECES && (kind == MAX_F32 || kind == MAX_ANY);
}

INLINE vi fold_three(fold_kind kind, vi accumulator, vi first, vi second) {
#if SIMD_TWO_PIECES
    if (gains_from_pairs(kind)) {
        return (vi)vf_max_of_three((vf)accumulator, (vf)first, (vf)second);
    }
#endif
    return fold_combine(kind, fold_combine(kind, accumulator, first), second);
}

/* Lanes move in words: of 32 bits if they are that wide, and else of SIMD_WORD bytes. */
INLINE bool has_short_words(fold_kind kind) {
    return traits_of(kind).size < 4 && SIMD_WORD == 2;
}

INLINE vi shuffle_words(fold_kind kind, vi a, vi b, vi from) {
    return has_short_words(kind) ? (vi)vi16_shuffle_pair((vi16)a, (vi16)b, (vi16)from)
                                 : vi_shuffle_pair(a, b, from);
}

/* Lanes that are narrower than a word move in bytes, unless `moves_words`. */
INLINE vi shuffle_lanes(fold_kind kind, vi value, vi from, bool moves_words) {
    if (traits_of(kind).size < SIMD_WORD && !moves_words) {
        return (vi)vu8_shuffle((vu8)value, (vu8)from);
    }
    return has_short_words(kind) ? shuffle_words(kind, value, value, from)
                                 : vi_shuffle(value, from);
}

/* What combining leaves unchanged. */
INLINE vi fold_identity(fold_kind kind) {
    switch (kind) {
    case MAX_S8:
        return (vi)vu8_splat(0x80);
    case MAX_F16:
    case MAX_BF16:
        return (vi)vi16_splat(INT16_MIN);
    case MAX_S32:
        return vi_splat(INT32_MIN);
    case MAX_F32:
    case MAX_ANY:
        return (vi)vf_splat(-__builtin_inff());
    case MAX_EXACT:
        return (vi)vd_splat(-__builtin_inf());
    default:
        return vi_splat(0);
    }
}

#endif
