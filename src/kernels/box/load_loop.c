/* Converts rows of a tensor to a box's lanes. */
#include "box/keys.h"
#include "box/rows.h"
#include "common/loops.h"

/* Keys of 64 bits are made as keys of 32, two vectors at a time. */
INLINE int elements_at_once(lane_form form) {
    return form == KEYS_64 ? LANES : SIMD_BYTES / form_size(form);
}

INLINE void widen_keys(char *to, vi keys) {
    const vi lanes = vi_lane_numbers();
    const vi low_half = ((lanes & 1) * LANES) + (lanes >> 1);
    vi_store(to, vi_shuffle_pair(vi_splat(-1), keys, low_half), SIMD_BYTES);
    vi_store(to + SIMD_BYTES, vi_shuffle_pair(vi_splat(-1), keys, low_half + DOUBLE_LANES),
             SIMD_BYTES);
}

typedef struct {
    vi zero_point; /* in the lanes' form */
    vf factor;
} load_state;

INLINE vi load_sums(lane_form form, rb_type type, const load_state *state, const char *from,
                    const char *factors, int count) {
    if (form == SUMS_16) {
        const vi16 stored = type == RB_S8 ? vi16_load_s8(from, count) : vi16_load_u8(from, count);
        return (vi)(stored - (vi16)state->zero_point);
    }
    if (form == SUMS_F64) {
        return (vi)(load_doubles(type, from, count) - (vd)state->zero_point);
    }
    const vf stored = load_floats(type, from, count);
    const vf real = rb_type_is_integer(type) ? stored - (vf)state->zero_point : stored;
    return (vi)(real * (factors ? vf_load(factors, LANES) : state->factor));
}

INLINE void load_vector(lane_form form, rb_type type, const load_state *state, const box_rows *row,
                        int64_t first, int count) {
    const char *from = row->tensor + first * element_size(type);
    char *to = row->box + first * form_size(form);
    if (form == KEYS_64) {
        widen_keys(to, load_keys(type, 4, from, count));
    } else if (holds_keys(form)) {
        vi_store(to, load_keys(type, form_size(form), from, count), SIMD_BYTES);
    } else {
        const char *factors = row->factors ? row->factors + first * 4 : 0;
        vi_store(to, load_sums(form, type, state, from, factors, count), SIMD_BYTES);
    }
}

INLINE void load_rows(lane_form form, rb_type type, const box_rows *job) {
    const int32_t zero_point = job->how->stored.zero_point;
    const load_state state = {form == SUMS_16    ? (vi)vi16_splat(zero_point)
                              : form == SUMS_F64 ? (vi)vd_splat(zero_point)
                                                 : (vi)vf_splat((float)zero_point),
                              vf_splat((float)job->how->factor)};
    const int lanes = elements_at_once(form);
    for (box_rows row = *job; row.rows > 0; row.rows--) {
        int64_t done = 0;
        for (; done + 2 * lanes <= row.length; done += 2 * lanes) {
            load_vector(form, type, &state, &row, done, lanes);
            load_vector(form, type, &state, &row, done + lanes, lanes);
        }
        for (; done < row.length; done += lanes) {
            load_vector(form, type, &state, &row, done, (int)min64(row.length - done, lanes));
        }
        row.tensor += row.tensor_pitch * element_size(type);
        row.box += row.box_pitch * form_size(form);
        row.factors = row.factors ? row.factors + row.box_pitch * 4 : 0;
    }
}

INLINE bool can_hold(lane_form form, rb_type type) {
    if (holds_keys(form)) {
        return element_size(type) <= form_size(form);
    }
    return form == SUMS_F32 ||
           (form == SUMS_F64 ? rb_type_is_integer(type) : is_byte_integer(type));
}

#define LOAD_FORM(FORM, size)                                                                      \
    if (can_hold(FORM, type) && job->how->form == (FORM)) {                                        \
        load_rows(FORM, type, job);                                                                \
    }
#define DEFINE_LOOP(TYPE)                                                                          \
    static void load_##TYPE(const box_rows *job) {                                                 \
        const rb_type type = TYPE;                                                                 \
        EACH_LANE_FORM(LOAD_FORM)                                                                  \
    }
EACH_TYPE(DEFINE_LOOP)

void PER_ISA(box_load)(const box_rows *job) {
#define LIST_LOOP(TYPE) [TYPE] = load_##TYPE,
    static void (*const loops[])(const box_rows *) = {EACH_TYPE(LIST_LOOP)};
    loops[job->how->stored.type](job);
}
