/* Works out the moves that make one vector of results; schedule.h explains them. */
#include "box/shape.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* No route's number is near this one, which the lanes outside a move get. */
enum { NO_NUMBER = -(1 << 30) };
enum { NO_BYTE = 128 }; /* for vu8_shuffle_pieces */

/* Each lane's taps, of which those from `next` on are yet to be taken. */
typedef struct {
    const pass_shape *shape;
    int width;
    bool fills_vectors;
    const box_tap *first[WIDEST_VECTOR];
    const box_tap *next[WIDEST_VECTOR];
    const box_tap *end[WIDEST_VECTOR];
} wanted_taps;

bool begin_drafter(drafter *desk, const box_plan *plan) {
    size_t taps = 1;
    for (int i = 0; i < plan->pass_count; i++) {
        taps = (size_t)max64((int64_t)taps, plan->passes[i].taps * plan->lanes);
    }
    desk->fills_vectors = false;
    desk->taps = malloc(taps * sizeof(box_tap));
    bool has_memory = desk->taps != nullptr;
    for (pattern_draft *draft = desk->drafts; draft < desk->drafts + 2; draft++) {
        draft->pattern = malloc(sizeof(pass_pattern) + taps * sizeof(pass_move));
        draft->vectors = malloc(3 * taps * WIDEST_VECTOR);
        has_memory &= draft->pattern && draft->vectors;
    }
    return has_memory || kernel_refuse(plan->owner, "not enough memory to plan the kernel");
}

void end_drafter(drafter *desk) {
    free(desk->taps);
    for (int i = 0; i < 2; i++) {
        free(desk->drafts[i].pattern);
        free(desk->drafts[i].vectors);
    }
}

/* The taps that reach from a result into the box. Going backward, some fall between its sources. */
static range taps_in_box(const pass_shape *shape, int axis, int64_t result) {
    const rb_window *window = &shape->windows[axis];
    const bool is_backward = shape->plan->is_backward;
    const int64_t length = (shape->from.sizes[axis] - 1) * (is_backward ? window->stride : 1);
    const int64_t least =
        window->pad_begin + (is_backward ? result - length : -result * window->stride);
    if (window->dilation == 1) { /* which spares planning most of its divisions */
        return clip_range(least, least + length + 1, window->kernel);
    }
    return clip_range(-divide_down(-least, window->dilation),
                      divide_down(least + length, window->dilation) + 1, window->kernel);
}

/* Lists a result's taps in the order of their sources, given what the outer axes add to them.
 * Returns where the list ends. */
static box_tap *list_taps(const pass_shape *shape, const box_place *place, int axis, box_tap outer,
                          box_tap *list) {
    for (; axis < shape->plan->list.count && !pools_axis(shape, axis); axis++) {
        outer.source += (int32_t)(place->at[axis] * shape->from.pitches[axis]);
    }
    if (axis == shape->plan->list.count) {
        *list = outer;
        return list + 1;
    }
    const rb_window *window = &shape->windows[axis];
    const int64_t result = place->at[axis];
    const bool is_backward = shape->plan->is_backward;
    const range taps = taps_in_box(shape, axis, result);
    for (int64_t i = 0; i < taps.count; i++) {
        const int64_t tap = taps.first + (is_backward ? taps.count - 1 - i : i);
        const int64_t shift = tap * window->dilation - window->pad_begin;
        const int64_t source =
            is_backward ? (result - shift) / window->stride : result * window->stride + shift;
        if (!is_backward || source * window->stride + shift == result) {
            const box_tap inner = {outer.source + (int32_t)(source * shape->from.pitches[axis]),
                                   outer.number + (int32_t)(tap * shape->number_steps[axis])};
            list = list_taps(shape, place, axis + 1, inner, list);
        }
    }
    return list;
}

/* Whether the results differ only along axes that the pass leaves as they are, and whose sources
 * are contiguous. The first lane then speaks for all. */
static bool lie_side_by_side(const pass_shape *shape, const box_place *first, int width) {
    int64_t length = 1;
    int64_t position = 0;
    for (int axis = shape->plan->list.count - 1; axis >= 0 && !pools_axis(shape, axis); axis--) {
        if (shape->from.sizes[axis] > 1 && shape->from.pitches[axis] != length) {
            break;
        }
        position += first->at[axis] * length;
        length *= shape->from.sizes[axis];
    }
    return position + width <= length;
}

static void find_wanted(wanted_taps *wanted, box_place place, box_tap *list) {
    for (int lane = 0; lane < wanted->width; lane++) {
        wanted->first[lane] = list;
        wanted->end[lane] = list = list_taps(wanted->shape, &place, 0, (box_tap){}, list);
        advance_place(wanted->shape, &place);
    }
}

static void begin_draft(wanted_taps *wanted, pattern_draft *draft) {
    for (int lane = 0; lane < wanted->width; lane++) {
        wanted->next[lane] = wanted->first[lane];
    }
    *draft->pattern = (pass_pattern){};
    draft->move_count = draft->vector_count = 0;
    draft->cycles = 0;
}

static void set_lane(char *vector, int size, int lane, int32_t value) {
    if (size == 1) {
        vector[lane] = (char)value;
    } else if (size == 2) {
        ((int16_t *)vector)[lane] = (int16_t)value;
    } else {
        ((int32_t *)vector)[lane] = value;
    }
}

/* Adds the vectors of a move that takes a tap for each lane whose place is not -1. */
static void add_vectors(const wanted_taps *wanted, pattern_draft *draft, const int places[],
                        bool shuffles) {
    const box_plan *plan = wanted->shape->plan;
    const int bytes = plan->lanes * form_size(plan->form);
    const int size = (int)min64(form_size(plan->form), 4);
    const int parts = form_size(plan->form) / size; /* a double moves as two halves */
    const int count = 1 + holds_numbers(plan->form) + shuffles;
    char *vectors = draft->vectors + draft->vector_count * bytes;
    draft->vector_count += count;
    if (!wanted->fills_vectors) {
        return;
    }
    for (int i = 0; i < plan->lanes * parts; i++) {
        const int lane = i / parts;
        const bool takes = lane < wanted->width && places[lane] >= 0;
        set_lane(vectors, size, i, -takes);
        if (holds_numbers(plan->form)) {
            set_lane(vectors + bytes, size, i, takes ? wanted->next[lane][-1].number : NO_NUMBER);
        }
        if (shuffles && !has_two_pieces(wanted->shape)) {
            set_lane(vectors + (count - 1) * bytes, size, i,
                     takes ? places[lane] * parts + i % parts : 0);
        }
    }
    for (int i = 0; shuffles && has_two_pieces(wanted->shape) && i < bytes; i++) {
        const int lane = i / form_size(plan->form);
        const bool takes = lane < wanted->width && places[lane] >= 0;
        vectors[(count - 1) * bytes + i] =
            (char)(takes ? places[lane] * form_size(plan->form) + i % form_size(plan->form)
                         : NO_BYTE);
    }
}

static bool has_room(const pass_shape *shape, int64_t offset) {
    return offset >= shape->room.first &&
           offset + shape->plan->lanes <= shape->room.first + shape->room.count;
}

static void add_straight(const pass_shape *shape, pattern_draft *draft, box_tap tap) {
    pass_move *moves = draft->pattern->moves + draft->pattern->straight++;
    memmove(moves + 1, moves, (size_t)draft->pattern->masked * sizeof *moves);
    *moves = (pass_move){tap.source, tap.number, .second = tap.source};
    draft->move_count++;
    draft->cycles += move_cycles(shape, MOVE_STRAIGHT, tap.source);
}

/* Takes every lane's next tap that a load from `offset` puts in place. */
static void add_shifted(wanted_taps *wanted, pattern_draft *draft, int32_t offset) {
    int places[WIDEST_VECTOR] = {};
    bool is_straight = true;
    for (int lane = 0; lane < wanted->width; lane++) {
        const box_tap *tap = wanted->next[lane];
        const bool takes = tap < wanted->end[lane] && tap->source - lane == offset;
        places[lane] = takes ? lane : -1;
        wanted->next[lane] += takes;
        is_straight = is_straight && takes && tap->number == wanted->next[0][-1].number;
    }
    if (is_straight) {
        add_straight(wanted->shape, draft, wanted->next[0][-1]);
        return;
    }
    draft->pattern->moves[draft->move_count++] = (pass_move){offset, .second = offset};
    draft->pattern->masked++;
    draft->cycles += move_cycles(wanted->shape, MOVE_MASKED, offset);
    add_vectors(wanted, draft, places, false);
}

/* With no shuffles. False if that costs more than `most` cycles, or reads outside the room. */
static bool draft_shifted(wanted_taps *wanted, pattern_draft *draft, double most) {
    begin_draft(wanted, draft);
    while (draft->cycles <= most) {
        int32_t offset = INT32_MAX;
        for (int lane = 0; lane < wanted->width; lane++) {
            if (wanted->next[lane] < wanted->end[lane]) {
                offset = (int32_t)min64(offset, wanted->next[lane]->source - lane);
            }
        }
        if (offset == INT32_MAX || !has_room(wanted->shape, offset)) {
            return offset == INT32_MAX;
        }
        add_shifted(wanted, draft, offset);
    }
    return false;
}

/* The sources in each of a pair's two loads. */
static int load_length(const pass_shape *shape) {
    return shape->plan->lanes / (has_two_pieces(shape) ? 2 : 1);
}

/* Where to load the lowest source, from `least` on, that one of these lanes has yet to take;
 * INT32_MAX if there is none. */
static int32_t next_load(const wanted_taps *wanted, range lanes, int32_t least) {
    const pass_shape *shape = wanted->shape;
    int64_t source = INT32_MAX;
    for (int64_t lane = lanes.first; lane < min64(lanes.first + lanes.count, wanted->width);
         lane++) {
        const box_tap *tap = wanted->next[lane];
        while (tap < wanted->end[lane] && tap->source < least) {
            tap++;
        }
        source = tap < wanted->end[lane] ? min64(source, tap->source) : source;
    }
    const int64_t last = shape->room.first + shape->room.count - load_length(shape);
    return (int32_t)(source == INT32_MAX ? source : min64(source, last));
}

/* A load that no lane wants repeats the other. False if no lane has a tap left. */
static bool next_pair(const wanted_taps *wanted, pass_move *pair) {
    const int length = load_length(wanted->shape);
    const range lanes = {0, length};
    const int32_t first = next_load(wanted, lanes, INT32_MIN);
    int32_t second = first;
    if (has_two_pieces(wanted->shape)) {
        second = next_load(wanted, (range){length, length}, INT32_MIN);
    } else if (first < INT32_MAX) {
        second = next_load(wanted, lanes, first + length);
    }
    *pair = (pass_move){first < INT32_MAX ? first : second,
                        .second = second < INT32_MAX ? second : first};
    return pair->offset < INT32_MAX;
}

/* Where a lane finds a source in the pair; -1 if it does not. */
static int place_in_pair(const pass_shape *shape, const pass_move *pair, int lane, int64_t source) {
    const int length = load_length(shape);
    const int64_t in_first =
        source - (has_two_pieces(shape) && lane >= length ? pair->second : pair->offset);
    const int64_t in_second = has_two_pieces(shape) ? -1 : source - pair->second;
    return in_first >= 0 && in_first < length     ? (int)in_first
           : in_second >= 0 && in_second < length ? (int)in_second + length
                                                  : -1;
}

/* Takes every lane's next tap that the pair holds. False if there is none. */
static bool add_shuffle(wanted_taps *wanted, pattern_draft *draft, const pass_move *pair) {
    int places[WIDEST_VECTOR] = {};
    bool takes = false;
    for (int lane = 0; lane < wanted->width; lane++) {
        const box_tap *tap = wanted->next[lane];
        places[lane] =
            tap < wanted->end[lane] ? place_in_pair(wanted->shape, pair, lane, tap->source) : -1;
        wanted->next[lane] += places[lane] >= 0;
        takes |= places[lane] >= 0;
    }
    if (takes) {
        draft->cycles += move_cycles(wanted->shape, MOVE_SHUFFLE, 0);
        add_vectors(wanted, draft, places, true);
    }
    return takes;
}

static void draft_shuffled(wanted_taps *wanted, pattern_draft *draft) {
    const pass_shape *shape = wanted->shape;
    begin_draft(wanted, draft);
    for (pass_move pair; next_pair(wanted, &pair);) {
        while (add_shuffle(wanted, draft, &pair)) {
            pair.shuffles++;
        }
        draft->pattern->moves[draft->move_count++] = pair;
        draft->pattern->pairs++;
        const bool is_one_load = has_two_pieces(shape) || pair.second == pair.offset;
        draft->cycles += move_cycles(shape, MOVE_LOAD, pair.offset) +
                         (is_one_load ? 0 : move_cycles(shape, MOVE_LOAD, pair.second));
    }
}

static bool draft_straight(wanted_taps *wanted, pattern_draft *draft) {
    begin_draft(wanted, draft);
    for (const box_tap *tap = wanted->first[0]; tap < wanted->end[0]; tap++) {
        if (!has_room(wanted->shape, tap->source)) {
            return false;
        }
        add_straight(wanted->shape, draft, *tap);
    }
    return true;
}

static pattern_draft *count_from_origin(pattern_draft *draft, int lanes) {
    pass_move *const moves = draft->pattern->moves;
    int64_t origin = draft->move_count > 0 ? INT32_MAX : 0;
    int64_t last = draft->move_count > 0 ? INT32_MIN : -lanes;
    for (int64_t i = 0; i < draft->move_count; i++) {
        origin = min64(origin, min64(moves[i].offset, moves[i].second));
        last = max64(last, max64(moves[i].offset, moves[i].second));
    }
    draft->origin = (int32_t)origin;
    draft->reach = (int32_t)(last + lanes - origin);
    for (int64_t i = 0; i < draft->move_count; i++) {
        moves[i].offset -= draft->origin;
        moves[i].second -= draft->origin;
    }
    return draft;
}

pattern_draft *draft_pattern(drafter *desk, const pass_shape *shape, box_place first, int width) {
    pattern_draft *draft = desk->drafts;
    wanted_taps wanted = {shape, .width = 1, .fills_vectors = desk->fills_vectors};
    find_wanted(&wanted, first, desk->taps);
    if (!lie_side_by_side(shape, &first, width) || !draft_straight(&wanted, draft)) {
        wanted.width = width;
        find_wanted(&wanted, first, desk->taps);
        draft_shuffled(&wanted, draft);
        draft += draft_shifted(&wanted, draft + 1, draft->cycles);
    }
    return count_from_origin(draft, shape->plan->lanes);
}
