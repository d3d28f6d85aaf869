/* Converts a box's lanes to rows of a tensor. */
#include "box/keys.h"
#include "box/rows.h"
#include "common/loops.h"

typedef struct {
    lane_form form;
    rb_type type;
    bool numbers;
} store_shape;

INLINE int elements_at_once(lane_form form) {
    return form == KEYS_16 ? 2 * LANES : form == SUMS_F64 ? DOUBLE_LANES : LANES;
}

INLINE void store_keys(store_shape shape, const char *from, char *to, int count) {
    const int size = shape.form == KEYS_16 ? 2 : 4;
    vi keys = vi_load(from, SIMD_BYTES);
    if (shape.form == KEYS_64) {
        const vi second = vi_load(from + SIMD_BYTES, SIMD_BYTES);
        keys = shape.numbers ? vi_evens(keys, second) : vi_odds(keys, second);
    }
    const vi numbers = shape.form == KEYS_32 ? ~keys & UINT16_MAX : ~keys;
    vi_store(to,
             shape.numbers ? narrow_lanes(size, element_size(shape.type), numbers)
                           : elements_of_keys(shape.type, size, keys),
             count * element_size(shape.type));
}

INLINE vi finish_sums(store_shape shape, const box_conversion *how, const box_rows *row,
                      int64_t first) {
    const char *from = row->box + first * form_size(shape.form);
    const vf sums = shape.form == SUMS_16
                        ? vi_to_f32((vi)((vu)vi_load_u16(from, LANES) << 16) >> 16)
                        : vf_load(from, LANES);
    const vf factor =
        row->factors ? vf_load(row->factors + first * 4, LANES) : vf_splat((float)how->factor);
    const vf ruler = vf_splat((float)how->ruler);
    vf value = rb_type_is_integer(shape.type) || shape.type == RB_F32
                   ? vf_fma(sums, factor, ruler) - ruler
                   : sums * factor;
    if (__builtin_expect(how->divided_scale != 0, 0)) {
        value = sums / factor * how->divided_scale;
    }
    if (__builtin_expect(how->marks_empty, 0)) {
        value = vf_select(vf_eq(factor, vf_splat(0)), vf_splat(how->empty), value);
    }
    return finish_floats(shape.type, &how->stored, value);
}

INLINE void store_doubles(store_shape shape, const box_conversion *how, const box_rows *row,
                          int64_t first, char *to, int count) {
    const vd factor =
        row->factors ? (vd)vi_load(row->factors + first * 8, SIMD_BYTES) : vd_splat(how->factor);
    const vd sums = (vd)vi_load(row->box + first * 8, SIMD_BYTES);
    const vd value = (sums * factor + how->ruler) - how->ruler;
    if (shape.type == TYPE_F64) {
        vi_store(to, (vi)value, count * 8);
    } else {
        store_finished(shape.type, to, finish_doubles(&how->stored, value), count);
    }
}

INLINE void store_vector(store_shape shape, const box_conversion *how, const box_rows *row,
                         int64_t first, int count) {
    char *to = row->tensor + first * element_size(shape.type);
    if (holds_keys(shape.form)) {
        store_keys(shape, row->box + first * form_size(shape.form), to, count);
    } else if (shape.form == SUMS_F64) {
        store_doubles(shape, how, row, first, to, count);
    } else {
        store_finished(shape.type, to, finish_sums(shape, how, row, first), count);
    }
}

INLINE void store_rows(store_shape shape, const box_rows *job) {
    const box_conversion how = *job->how; /* a copy, which no store can be taken to change */
    const int lanes = elements_at_once(shape.form);
    const bool packs =
        (shape.form == SUMS_16 || shape.form == SUMS_F32) && element_size(shape.type) == 1;
    for (box_rows row = *job; row.rows > 0; row.rows--) {
        int64_t done = 0;
        for (; packs && done + SIMD_BYTES <= row.length; done += SIMD_BYTES) {
            const int vectors = 4;
            vi finished[4];
            EACH_VECTOR(finished[i] = finish_sums(shape, &how, &row, done + i * LANES))
            vi_store(row.tensor + done, pack_bytes(shape.type, finished), SIMD_BYTES);
        }
        for (; !packs && done + lanes <= row.length; done += lanes) {
            store_vector(shape, &how, &row, done, lanes);
        }
        for (; done < row.length; done += lanes) {
            store_vector(shape, &how, &row, done, (int)min64(row.length - done, lanes));
        }
        row.tensor += row.tensor_pitch * element_size(shape.type);
        row.box += row.box_pitch * form_size(shape.form);
        row.factors = row.factors ? row.factors + row.box_pitch * factor_size(shape.form) : 0;
    }
}

INLINE bool can_store(lane_form form, rb_type type) {
    if (form == SUMS_F64 || type == TYPE_F64) {
        return form == SUMS_F64 && (type == TYPE_F64 || rb_type_is_integer(type));
    }
    return !holds_keys(form) || element_size(type) <= form_size(form);
}

#define STORE_FORM(FORM, size)                                                                     \
    if (can_store(FORM, type) && job->how->form == (FORM)) {                                       \
        store_rows((store_shape){FORM, type, false}, job);                                         \
    }
#define DEFINE_LOOP(TYPE)                                                                          \
    static void store_##TYPE(const box_rows *job) {                                                \
        const rb_type type = TYPE;                                                                 \
        EACH_LANE_FORM(STORE_FORM)                                                                 \
    }
EACH_TYPE(DEFINE_LOOP)
DEFINE_LOOP(TYPE_F64)

static void store_numbers(const box_rows *job) {
#define STORE_NUMBERS(FORM, size)                                                                  \
    if (holds_keys(FORM) && job->how->form == (FORM)) {                                            \
        if ((size) == 2 || job->how->number_size == 1) {                                           \
            store_rows((store_shape){FORM, RB_U8, true}, job);                                     \
        } else {                                                                                   \
            store_rows((store_shape){FORM, RB_S32, true}, job);                                    \
        }                                                                                          \
    }
    EACH_LANE_FORM(STORE_NUMBERS)
}

void PER_ISA(box_store)(const box_rows *job) {
#define LIST_LOOP(TYPE) [TYPE] = store_##TYPE,
    static void (*const loops[])(const box_rows *) = {EACH_TYPE(LIST_LOOP) LIST_LOOP(TYPE_F64)};
    (job->how->number_size ? store_numbers : loops[job->how->stored.type])(job);
}
