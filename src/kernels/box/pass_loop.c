/* Follows a pass's schedule. */
#include "box/schedule.h"
#include "common/loops.h"
#include "simd/simd.h"

/* Steps made at once, which share the reading of their moves. */
enum { STEPS = 4 };

INLINE vi splat_lanes(lane_form form, int64_t value) {
    return form_size(form) == 2   ? (vi)vi16_splat((int)value)
           : form_size(form) == 4 ? vi_splat((int32_t)value)
                                  : (vi)(value - (vi64){0});
}

INLINE vi identity_of(lane_form form) {
    return splat_lanes(form, holds_keys(form) ? INT64_MIN >> (64 - 8 * form_size(form)) : 0);
}

INLINE vi numbered(lane_form form, vi value, vi number) {
    switch (form) {
    case KEYS_16:
        return (vi)((vu16)value - (vu16)number);
    case KEYS_32:
    case KEYS_64: /* whose numbers are all in the low half */
        return (vi)((vu)value - (vu)number);
    default:
        return value;
    }
}

INLINE vi combine(lane_form form, vi a, vi b) {
    switch (form) {
    case KEYS_16:
        return (vi)vi16_max((vi16)a, (vi16)b);
    case KEYS_32:
        return vi_max(a, b);
    case KEYS_64:
        return (vi)vi64_max((vi64)a, (vi64)b);
    case SUMS_16:
        return (vi)((vu16)a + (vu16)b);
    case SUMS_F32:
        return (vi)((vf)a + (vf)b);
    default:
        return (vi)((vd)a + (vd)b);
    }
}

INLINE void move_shuffled(lane_form form, const shuffled_move *move, int vectors, const vi first[],
                          const vi second[], vi folded[]) {
    const vi number = splat_lanes(form, move->number);
    const vi sources = vi_load(move->sources, SIMD_BYTES);
    const vi unused = (vi)((vi16)sources >> 15);
    const vi filler = identity_of(form) & unused;
    const vi from = sources & ~unused;
    UNROLLED
    for (int i = 0; i < vectors; i++) {
        const vi picked = form_size(form) == 2
                              ? (vi)vi16_shuffle_pair((vi16)first[i], (vi16)second[i], (vi16)from)
                              : vi_shuffle_pair(first[i], second[i], from);
        const vi kept = (numbered(form, picked, number) & ~unused) | filler;
        folded[i] = vi_opaque(combine(form, folded[i], kept));
    }
}

INLINE void make_steps(lane_form form, const box_pass *job, const pass_pattern *pattern,
                       const pass_step *steps, int vectors) {
    const char *from[STEPS];
    vi folded[STEPS];
    EACH_VECTOR(from[i] = job->from + steps[i].from)
    EACH_VECTOR(folded[i] = identity_of(form))
    const straight_move *const straight_end = pattern->straight + pattern->straight_count;
    for (const straight_move *move = pattern->straight; move < straight_end; move++) {
        const vi number = splat_lanes(form, move->number);
        EACH_VECTOR(folded[i] = vi_opaque(combine(
                        form, folded[i],
                        numbered(form, vi_load(from[i] + move->offset, SIMD_BYTES), number))))
    }
    const shuffled_move *const shuffled_end = pattern->shuffled + pattern->shuffled_count;
    for (const shuffled_move *move = pattern->shuffled; move < shuffled_end;) {
        vi first[STEPS];
        vi second[STEPS];
        EACH_VECTOR(first[i] = vi_load(from[i] + move->offset, SIMD_BYTES))
        EACH_VECTOR(second[i] = vi_load(from[i] + move->offset + SIMD_BYTES, SIMD_BYTES))
        const shuffled_move *const end = move + move->sharing;
        do {
            move_shuffled(form, move, vectors, first, second, folded);
        } while (++move < end);
    }
    EACH_VECTOR(vi_store(job->to + steps[i].to, folded[i], SIMD_BYTES))
}

INLINE void run_pass(lane_form form, const box_pass *given) {
    const box_pass job = *given; /* copies, which no store can be taken to change */
    const pass_schedule schedule = *job.schedule;
    for (int64_t p = 0; p < schedule.count; p++) {
        const pass_pattern pattern = schedule.patterns[p];
        int32_t done = 0;
        for (; done + STEPS <= pattern.step_count; done += STEPS) {
            make_steps(form, &job, &pattern, pattern.steps + done, STEPS);
        }
        for (; done < pattern.step_count; done++) {
            make_steps(form, &job, &pattern, pattern.steps + done, 1);
        }
    }
}

#define DEFINE_LOOP(FORM, size)                                                                    \
    static void pass_##FORM(const box_pass *job) {                                                 \
        run_pass(FORM, job);                                                                       \
    }
EACH_LANE_FORM(DEFINE_LOOP)

void PER_ISA(box_fold)(const box_pass *job) {
#define LIST_LOOP(FORM, size) pass_##FORM,
    static void (*const loops[])(const box_pass *) = {EACH_LANE_FORM(LIST_LOOP)};
    loops[job->form](job);
}
