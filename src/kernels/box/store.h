/* Stores a batch of a pass's results, as lanes or as elements. `form` is always a constant. */
#ifndef KERNELS_BOX_STORE_H
#define KERNELS_BOX_STORE_H

#include "box/totals.h"

/* Two at a time, since each load of an offset takes the place of a vector's. A big-endian machine
 * swaps them, in every list alike. */
INLINE void load_offsets(const int32_t listed[BATCH], int64_t offsets[BATCH]) {
    UNROLLED
    for (int i = 0; i < BATCH; i += 2) {
        int64_t both = 0;
        __builtin_memcpy(&both, listed + i, sizeof both);
        offsets[i] = (int32_t)both;
        offsets[i + 1] = both >> 32;
    }
}

/* The first `width` lanes of each vector. */
INLINE void store_batch(char *to, const pass_batch *batch, int size, int width, int lanes,
                        const vi values[BATCH]) {
    const int vectors = BATCH;
    int64_t offsets[BATCH];
    load_offsets(batch->to, offsets);
    if (USUALLY(width == lanes) && (!SIMD_MASKED_TAILS || lanes * size < SIMD_BYTES)) {
        EACH_VECTOR(vi_store(to + offsets[i] * size, values[i], lanes * size))
    } else {
        EACH_VECTOR(vi_store(to + offsets[i] * size, values[i], width * size))
    }
}

/* `part` counts the vectors of f32 that one vector of lanes makes. */
INLINE void load_factors(const char *tables, const pass_batch *batch, int part, vf factors[BATCH]) {
    const int vectors = BATCH;
    int64_t offsets[BATCH];
    load_offsets(batch->factors, offsets);
    EACH_VECTOR(factors[i] = vf_load(tables + offsets[i] + part * SIMD_BYTES, LANES))
}

/* As stored, in the low bytes. */
INLINE vi elements_of_keys(lane_form form, rb_type type, vi keys) {
    if (!holds_winners(form)) {
        return swap_keys(type, keys);
    }
    vi codes = from_tying_keys(type, form_size(form), keys);
    codes = form == WINNERS_32 && element_size(type) < 4 ? vi_narrow(codes) : codes;
    return element_size(type) == 1 ? vi16_narrow((vi16)codes) : codes;
}

INLINE void store_keys(lane_form form, rb_type type, const box_pass *job, const pass_batch *batch,
                       vi values[]) {
    const int vectors = BATCH;
    EACH_VECTOR(values[i] = elements_of_keys(form, type, values[i]))
    store_batch(job->to, batch, element_size(type), job->schedule.width,
                SIMD_BYTES / form_size(form), values);
}

INLINE void store_floats(rb_type type, const box_pass *job, const pass_batch *batch, int part,
                         int width, vi values[]) {
    const int vectors = BATCH;
    const int size = element_size(type);
    if (rb_type_is_integer(type) || SELDOM(job->output.stored.clamps)) {
        EACH_VECTOR(values[i] = finish_floats(type, &job->output.stored, (vf)values[i]))
    }
    if (size < 4 && USUALLY(width == LANES)) {
        int64_t offsets[BATCH];
        char *to[BATCH];
        load_offsets(batch->to, offsets);
        EACH_VECTOR(to[i] = job->to + (offsets[i] + part * LANES) * size)
        store_apart(type, to, values);
        return;
    }
    if (size == 1) {
        const vi packed = pack_bytes(type, values);
        EACH_VECTOR(values[i] = quarter_of(packed, i))
    } else {
        EACH_VECTOR(values[i] = pack_finished(type, values[i]))
    }
    store_batch(job->to + part * LANES * size, batch, size, width, LANES, values);
}

INLINE void scale_sums(const box_pass *job, const pass_batch *batch, int part, vi sums[]) {
    const int vectors = BATCH;
    vf factors[BATCH];
    if (job->output.scaling != SCALE_NONE) {
        load_factors(job->tables, batch, part, factors);
        if (USUALLY(job->output.scaling == SCALE_MULTIPLY)) {
            EACH_VECTOR(sums[i] = (vi)((vf)sums[i] * factors[i]))
        } else if (job->output.scaling == SCALE_EXACTLY) {
            const vf ruler = vf_splat(BYTE_RULER);
            EACH_VECTOR(sums[i] = (vi)(vf_fma((vf)sums[i], factors[i], ruler) - ruler))
        } else {
            EACH_VECTOR(sums[i] = (vi)((vf)sums[i] / factors[i] * job->output.scale))
        }
    }
}

/* One vector of f32 at a time, for types that are not bytes. */
INLINE void store_wide_words(rb_type type, const box_pass *job, const pass_batch *batch,
                             const vi sums[]) {
    const int vectors = BATCH;
    for (int part = 0; part * LANES < job->schedule.width; part++) {
        vi wide[BATCH];
        EACH_VECTOR(wide[i] = vi_shuffle(sums[i], (vi_lane_numbers() + part * LANES) >> 1))
        EACH_VECTOR(wide[i] = (vi)((vu)wide[i] << (vu)((~vi_lane_numbers() & 1) * 16)) >> 16)
        EACH_VECTOR(wide[i] = (vi)vi_to_f32(wide[i]))
        scale_sums(job, batch, part, wide);
        store_floats(type, job, batch, part, (int)min64(job->schedule.width - part * LANES, LANES),
                     wide);
    }
}

/* Adding the last ruler rounds to a whole number, and leaves it in the low bits. */
INLINE vu round_to_word(const box_output *how, vi sums, vf factors) {
    const float ruler = how->scaling == SCALE_EXACTLY ? BYTE_RULER : 0;
    const vf value = vf_fma(vi_to_f32(sums), factors, vf_splat(ruler));
    const vi bits = (vi)(value + (0x1.8p23F - ruler));
    return (vu)vi_min(vi_max(bits, (vi)vf_splat(0x1.8p23F + how->stored.float_low)),
                      (vi)vf_splat(0x1.8p23F + how->stored.float_high));
}

INLINE void store_split_words(const box_pass *job, const pass_batch *batch, vi sums[]) {
    vf factors[2][BATCH];
    load_factors(job->tables, batch, 0, factors[0]);
    load_factors(job->tables, batch, 1, factors[1]);
    UNROLLED
    for (int i = 0; i < BATCH; i++) {
        const vu evens = round_to_word(&job->output, (vi)((vu)sums[i] << 16) >> 16, factors[0][i]);
        const vu odds = round_to_word(&job->output, sums[i] >> 16, factors[1][i]);
        sums[i] = vi16_narrow((vi16)((evens & UINT16_MAX) | odds << 16) +
                              vi16_splat(job->output.stored.zero_point));
    }
    store_batch(job->to, batch, 1, job->schedule.width, 2 * LANES, sums);
}

INLINE void store_doubles(const box_pass *job, const pass_batch *batch, vi sums[]) {
    const int vectors = BATCH;
    const double ruler = job->output.scaling == SCALE_EXACTLY ? S32_RULER : 0;
    vf factors[BATCH];
    load_factors(job->tables, batch, 0, factors);
    EACH_VECTOR(sums[i] = (vi)((vd)sums[i] * (vd)factors[i] + ruler))
    if (job->output.fits) { /* the low half of a double whose last place is 1 */
        EACH_VECTOR(sums[i] = (vi)((vd)sums[i] + (0x1.8p52 - ruler)))
        EACH_VECTOR(sums[i] = vi_evens(sums[i], sums[i]))
        store_batch(job->to, batch, 4, job->schedule.width, DOUBLE_LANES, sums);
        return;
    }
    EACH_VECTOR(sums[i] = (vi)((vd)sums[i] - ruler))
    if (job->output.stored.type == TYPE_F64) {
        store_batch(job->to, batch, 8, job->schedule.width, DOUBLE_LANES, sums);
        return;
    }
    EACH_VECTOR(sums[i] = finish_doubles(&job->output.stored, (vd)sums[i]))
    if (job->output.stored.type == RB_S32) {
        store_batch(job->to, batch, 4, job->schedule.width, DOUBLE_LANES, sums);
    } else {
        EACH_VECTOR(sums[i] = vi16_narrow((vi16)vi_narrow(sums[i])))
        store_batch(job->to, batch, 1, job->schedule.width, DOUBLE_LANES, sums);
    }
}

/* Keys of maxima with empty windows become f32. */
INLINE void recast_keys(rb_type type, const box_pass *job, const pass_batch *batch, vi keys[]) {
    const int vectors = BATCH;
    const box_output *how = &job->output;
    const lane_form winners = element_size(type) == 4 ? WINNERS_32 : WINNERS_16;
    if (holds_winners(job->form)) {
        EACH_VECTOR(keys[i] = elements_of_keys(winners, type, keys[i]))
    } else {
        EACH_VECTOR(keys[i] = swap_keys(type, keys[i]))
    }
    for (int part = 0; part * LANES < job->schedule.width; part++) {
        vf factors[BATCH];
        vi reals[BATCH];
        load_factors(job->tables, batch, part, factors);
        UNROLLED
        for (int i = 0; i < BATCH; i++) {
            const char *from = (const char *)&keys[i] + part * LANES * element_size(type);
            const vf real = load_floats(type, from, LANES) - (float)how->recast_zero_point;
            reals[i] = (vi)vf_select(vf_eq(factors[i], vf_splat(0)), vf_splat(how->empty),
                                     real * factors[i]);
        }
        store_batch(job->to + part * SIMD_BYTES, batch, 4,
                    (int)min64(job->schedule.width - part * LANES, LANES), LANES, reals);
    }
}

/* Converters are not repeated in the loop of each source type. The vectors are separate arguments
 * so that they stay in registers. */
typedef void converter(const box_pass *job, const pass_batch *batch, vi first, vi second, vi third,
                       vi fourth);

#define DEFINE_CONVERTER(name, ...)                                                                \
    static void name(const box_pass *job, const pass_batch *batch, vi first, vi second, vi third,  \
                     vi fourth) {                                                                  \
        vi lanes[] = {first, second, third, fourth};                                               \
        __VA_ARGS__;                                                                               \
    }
#define DEFINE_CONVERTERS(TYPE)                                                                    \
    DEFINE_CONVERTER(floats_to_##TYPE, scale_sums(job, batch, 0, lanes),                           \
                     store_floats(TYPE, job, batch, 0, job->schedule.width, lanes))                \
    DEFINE_CONVERTER(words_to_##TYPE, splits_words(SUMS_16, TYPE)                                  \
                                          ? store_split_words(job, batch, lanes)                   \
                                          : store_wide_words(TYPE, job, batch, lanes))             \
    DEFINE_CONVERTER(recast_##TYPE, recast_keys(TYPE, job, batch, lanes))
EACH_TYPE(DEFINE_CONVERTERS)
DEFINE_CONVERTER(convert_doubles, store_doubles(job, batch, lanes))

/* Null if store_lanes will do. */
INLINE converter *converter_of(lane_form form, const box_output *how) {
#define LIST_CONVERTERS(TYPE) [TYPE] = {floats_to_##TYPE, words_to_##TYPE, recast_##TYPE},
    static const struct {
        converter *from_floats;
        converter *from_words;
        converter *recast;
    } of_type[] = {EACH_TYPE(LIST_CONVERTERS)};
    if (holds_keys(form) || how->stored.type == TYPE_LANES) {
        return how->recasts ? of_type[how->recast].recast : nullptr;
    }
    return form == SUMS_F64  ? convert_doubles
           : form == SUMS_16 ? of_type[how->stored.type].from_words
                             : of_type[how->stored.type].from_floats;
}

/* As they are, or keys as their elements. */
INLINE void store_lanes(lane_form form, const box_pass *job, const pass_batch *batch, vi values[]) {
    if (!holds_keys(form) || USUALLY(job->output.stored.type == TYPE_LANES)) {
        store_batch(job->to, batch, form_size(form), job->schedule.width,
                    SIMD_BYTES / form_size(form), values);
        return;
    }
#define STORE_KEYS(TYPE)                                                                           \
    if (can_hold(form, TYPE) && job->output.stored.type == (TYPE)) {                               \
        store_keys(form, TYPE, job, batch, values);                                                \
        return;                                                                                    \
    }
    EACH_TYPE(STORE_KEYS)
}

INLINE void store_numbers(lane_form form, const box_pass *job, const pass_batch *batch,
                          vi numbers[]) {
    const int vectors = BATCH;
    const int lanes = SIMD_BYTES / form_size(form);
    if (job->number_size > 0) {
        EACH_VECTOR(numbers[i] =
                        form == WINNERS_16 ? (vi) - (vu16)numbers[i] : (vi) - (vu)numbers[i])
    }
    if (job->number_size == 1) {
        EACH_VECTOR(numbers[i] = form == WINNERS_16 ? numbers[i] : vi_narrow(numbers[i]))
        EACH_VECTOR(numbers[i] = vi16_narrow((vi16)numbers[i]))
        store_batch(job->to_numbers, batch, 1, job->schedule.width, lanes, numbers);
    } else {
        store_batch(job->to_numbers, batch, form_size(form), job->schedule.width, lanes, numbers);
    }
}

#endif
