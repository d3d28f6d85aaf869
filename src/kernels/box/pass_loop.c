/* Follows a pass's schedule. */
#include "box/store.h"
#include "common/loops.h"
#include "common/prefetch.h"

/* Constants. */
typedef struct {
    lane_form form;
    rb_type type;
} pass_kind;

typedef struct {
    vi zero_point;
    vu number_span;
    total totals[BATCH];
    const box_pass *job;
    const char *sources[BATCH];
    const char *vectors; /* the pattern's next one */
} pass_state;

/* Else the compiler keeps the address in two parts, and runs out of registers. */
INLINE const char *opaque_address(const char *address) {
    __asm__("" : "+r"(address));
    return address;
}

INLINE int source_size(pass_kind kind) {
    return kind.type == TYPE_LANES ? form_size(kind.form) : element_size(kind.type);
}

/* Returns where a vector's elements, of `size` bytes, lie side by side. Without `apart` that is
 * `from`. With it, the second half is so many elements from the first, and the two go to `joined`.
 */
INLINE const char *gather_lanes([[maybe_unused]] lane_form form, const char *from,
                                [[maybe_unused]] int size, [[maybe_unused]] const int64_t *apart,
                                [[maybe_unused]] vi *joined) {
#if SIMD_TWO_PIECES
    if (apart) {
        *joined = vi_load_two(from, from + *apart * size, PIECE_BYTES / form_size(form) * size);
        return (const char *)joined;
    }
#endif
    return from;
}

INLINE void load_taps(pass_kind kind, const pass_state *state, int64_t offset, const int64_t *apart,
                      tap_lanes taps[]) {
    const int size = source_size(kind);
    UNROLLED
    for (int i = 0; i < BATCH; i++) {
        const char *from = state->sources[i] + offset * size;
        vi joined;
        taps[i] =
            (tap_lanes){.values = load_values(kind.form, kind.type,
                                              gather_lanes(kind.form, from, size, apart, &joined),
                                              state->zero_point)};
        if (holds_numbers(kind.form) && kind.type == TYPE_LANES) {
            from += state->job->box_numbers;
            taps[i].numbers =
                vi_load(gather_lanes(kind.form, from, size, apart, &joined), SIMD_BYTES);
        } else if (kind.form == ROUTES) {
            from = state->job->workspace + offset +
                   ((state->sources[i] - state->job->from) >> size / 2);
            taps[i].numbers = vi_load_u8(gather_lanes(kind.form, from, 1, apart, &joined), LANES);
        }
    }
}

INLINE vi next_vector(pass_state *state) {
    state->vectors += SIMD_BYTES;
    return vi_load(state->vectors - SIMD_BYTES, SIMD_BYTES);
}

INLINE void load_straight(pass_kind kind, const pass_state *state, const pass_move *move,
                          tap_lanes taps[]) {
    const int vectors = BATCH;
    const vi number = splat_in(form_size(kind.form), move->number);
    load_taps(kind, state, move->offset, nullptr, taps);
    EACH_VECTOR(taps[i] = renumbered(kind.form, taps[i], number))
}

/* Returns the move after them. */
INLINE const pass_move *move_straight(pass_kind kind, pass_state *state,
                                      const pass_pattern *pattern) {
    const int vectors = BATCH;
    const pass_move *move = pattern->moves;
    const pass_move *const end = move + pattern->straight;
    tap_lanes taps[BATCH];
    if (holds_winners(kind.form) && move < end && state->job->schedule.is_ordered) {
        load_straight(kind, state, move++, taps);
        EACH_VECTOR(state->totals[i] = total_of(taps[i]))
        for (; move < end; move++) {
            load_straight(kind, state, move, taps);
            EACH_VECTOR(take_in_later(kind.form, &state->totals[i], taps[i]))
        }
    }
    for (; move < end; move++) {
        load_straight(kind, state, move, taps);
        EACH_VECTOR(take_in(kind.form, &state->totals[i], taps[i], state->number_span))
    }
    return end;
}

/* `second` is null unless the move shuffles. */
INLINE void move_lanes(pass_kind kind, pass_state *state, const tap_lanes first[],
                       const tap_lanes second[]) {
    const lane_form form = kind.form;
    const vi keeps = next_vector(state);
    const vi numbers = holds_numbers(form) ? next_vector(state) : keeps;
    const vi from = second ? next_vector(state) : keeps;
    UNROLLED
    for (int i = 0; i < BATCH; i++) {
        tap_lanes tap = first[i];
        if (second) {
            tap.values = shuffle_pair(form, tap.values, second[i].values, from);
        }
        if (second && (form == ROUTES || (holds_numbers(form) && kind.type == TYPE_LANES))) {
            tap.numbers = shuffle_pair(form, tap.numbers, second[i].numbers, from);
        }
        tap = renumbered(form, tap, numbers);
        const bool shuffle_gave_zeros = SIMD_TWO_PIECES && second && !holds_keys(form);
        take_in(form, &state->totals[i], shuffle_gave_zeros ? tap : masked(form, tap, keeps),
                state->number_span);
    }
}

INLINE void make_moves(pass_kind kind, pass_state *state, const pass_pattern *pattern) {
    const int vectors = BATCH;
    const pass_move *move = move_straight(kind, state, pattern);
    tap_lanes first[BATCH];
    tap_lanes second[BATCH];
    for (int32_t left = pattern->masked; left > 0; left--, move++) {
        load_taps(kind, state, move->offset, nullptr, first);
        move_lanes(kind, state, first, nullptr);
    }
    for (int32_t left = pattern->pairs; left > 0; left--, move++) {
        const int64_t apart = move->second - move->offset;
        load_taps(kind, state, move->offset, SIMD_TWO_PIECES ? &apart : nullptr, first);
        if (SIMD_TWO_PIECES || apart == 0) {
            EACH_VECTOR(second[i] = first[i])
        } else {
            load_taps(kind, state, move->second, nullptr, second);
        }
        int32_t shuffles = move->shuffles;
        do {
            move_lanes(kind, state, first, second);
        } while (--shuffles > 0);
    }
}

INLINE void put_results(lane_form form, const box_pass *job, const pass_batch *batch,
                        converter *convert, const total totals[]) {
    const int vectors = BATCH;
    vi values[BATCH];
    EACH_VECTOR(values[i] = lanes_of(form, &totals[i]).numbers)
    if (holds_winners(form) || (form == ROUTES && job->number_size == 0)) {
        store_numbers(form, job, batch, values);
    }
    EACH_VECTOR(values[i] = lanes_of(form, &totals[i]).values)
    if (convert) {
        convert(job, batch, values[0], values[1], values[2], values[3]);
    } else if (!holds_winners(form) || job->to) {
        store_lanes(form, job, batch, values);
    }
}

INLINE void prefetch_next_tile(box_prefetch *ahead) {
    uintptr_t line = ahead->next;
    ahead->next += ahead->batch_bytes;
    for (; line < ahead->next && line < ahead->end; line += CACHE_LINE) {
        prefetch_line_far(line);
    }
}

INLINE void run_pass(pass_kind kind, const box_pass *job) {
    const int vectors = BATCH;
    pass_state state = {splat_zero_point(kind.form, job->zero_point),
                        (vu)vi_splat((int32_t)job->schedule.number_span), .job = job};
    converter *const convert = converter_of(kind.form, &job->output);
    const pass_batch *batch = job->schedule.batches;
    for (int64_t left = job->schedule.count; left > 0; left--, batch++) {
        const pass_pattern *pattern = (const pass_pattern *)(job->tables + batch->pattern);
        if (SELDOM(job->ahead)) {
            prefetch_next_tile(job->ahead);
        }
        int64_t offsets[BATCH];
        load_offsets(batch->from, offsets);
        EACH_VECTOR(state.sources[i] = opaque_address(job->from + offsets[i] * source_size(kind)))
        EACH_VECTOR(state.totals[i] = total_of(no_tap(kind.form)))
        state.vectors = job->tables + pattern->vectors;
        make_moves(kind, &state, pattern);
        put_results(kind.form, job, batch, convert, state.totals);
    }
}

/* These types are their own lanes. */
INLINE bool needs_converting(lane_form form, rb_type type) {
    return !(form == KEYS_8 && type == RB_S8) && !(form == KEYS_32 && type == RB_S32) &&
           !(form == SUMS_F32 && type == RB_F32);
}

/* The form is fixed in a step of its own, which halves the time to compile. */
#define DEFINE_LOOP(FORM, TYPE)                                                                    \
    static void pass_##FORM##_##TYPE(const box_pass *job) {                                        \
        if ((TYPE) == TYPE_LANES || (can_hold(FORM, TYPE) && needs_converting(FORM, TYPE))) {      \
            run_##FORM(TYPE, job);                                                                 \
        } else {                                                                                   \
            __builtin_trap();                                                                      \
        }                                                                                          \
    }
#define DEFINE_LOOPS(FORM, size)                                                                   \
    INLINE void run_##FORM(rb_type type, const box_pass *job) {                                    \
        run_pass((pass_kind){FORM, type}, job);                                                    \
    }                                                                                              \
    EACH_TYPE_WITH(DEFINE_LOOP, FORM) DEFINE_LOOP(FORM, TYPE_LANES)
EACH_LANE_FORM(DEFINE_LOOPS)

void PER_ISA(box_fold)(const box_pass *job) {
#define LIST_LOOP(FORM, TYPE) [FORM][TYPE] = pass_##FORM##_##TYPE,
#define LIST_LOOPS(FORM, size) EACH_TYPE_WITH(LIST_LOOP, FORM) LIST_LOOP(FORM, TYPE_LANES)
    static void (*const loops[][TYPE_LANES + 1])(const box_pass *) = {EACH_LANE_FORM(LIST_LOOPS)};
    loops[job->form][needs_converting(job->form, job->type) ? job->type : TYPE_LANES](job);
}
