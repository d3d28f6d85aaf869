/* The rolling loop; roll.h explains it. */
#include "common/loops.h"
#include "common/prefetch.h"
#include "pool/finish.h"
#include "pool/roll.h"
#include "pool/slide.h"

typedef struct {
    finisher finish;
    roll_layout layout;
    int64_t dst_offsets[GROUP_ROWS];
    const char *edges[2 * EDGE_ROWS];
    const char *middle[2]; /* the shared rows of a window of 5 */
    const char *shared;
    int64_t shared_rows;
    uintptr_t next_input;
    uintptr_t next_output;
    bool streams;
} roll_state;

/* A maximum is not changed by a row that its window has anyway. */
INLINE const char *input_row(fold_kind kind, const pool_roll *job, int64_t row) {
    const roll_layout *layout = job->layout;
    const int64_t nearest = min64(max64(row, 0), layout->input_rows - 1);
    return row != nearest && traits_of(kind).sums ? layout->zeros
                                                  : job->src + nearest * layout->src_row;
}

INLINE roll_state begin_roll(fold_kind kind, const pool_roll *job) {
    const roll_layout *layout = job->layout;
    const int64_t top = job->first_row - layout->pad_top;
    const int64_t bottom = top + layout->kernel_height;
    roll_state state = {.layout = *layout, .finish = finisher_of(kind, layout->fold)};
    UNROLLED
    for (int row = 0; row < GROUP_ROWS; row++) {
        state.dst_offsets[row] = min64(row, job->rows - 1) * layout->dst_row;
    }
    UNROLLED
    for (int i = 0; i < EDGE_ROWS; i++) {
        state.edges[i] = input_row(kind, job, top + i);
        state.edges[EDGE_ROWS + i] = input_row(kind, job, bottom + i);
    }
    state.middle[0] = input_row(kind, job, top + EDGE_ROWS);
    state.middle[1] = input_row(kind, job, top + EDGE_ROWS + 1);
    const int64_t first_shared = max64(top + EDGE_ROWS, 0);
    state.shared_rows = min64(bottom, layout->input_rows) - first_shared;
    state.shared = job->src + min64(first_shared, layout->input_rows - 1) * layout->src_row;
    const uintptr_t offsets =
        (uintptr_t)job->dst | (uintptr_t)(layout->dst_row | layout->dst_pixel);
    state.streams = layout->streams && offsets % SIMD_BYTES == 0;
    state.next_input = (uintptr_t)job->src + (uintptr_t)((bottom + EDGE_ROWS) * layout->src_row);
    state.next_output = (uintptr_t)job->dst + (uintptr_t)(GROUP_ROWS * layout->dst_row);
    return state;
}

/* The windows are `side` rows tall, unless that is 0. */
INLINE void fold_column(fold_kind kind, int side, const roll_state *state, int64_t offset,
                        vi column[]) {
    vi edges[2 * EDGE_ROWS];
    UNROLLED
    for (int i = 0; i < 2 * EDGE_ROWS; i++) {
        edges[i] = fold_load(kind, state->layout.fold, state->edges[i] + offset, fold_lanes(kind));
    }
    if (side == 5) {
        const vi upper =
            fold_load(kind, state->layout.fold, state->middle[0] + offset, fold_lanes(kind));
        const vi lower =
            fold_load(kind, state->layout.fold, state->middle[1] + offset, fold_lanes(kind));
        add_shared_rows(kind, edges, fold_combine(kind, upper, lower));
    } else if (side == 0 && state->shared_rows > 0) {
        const char *from = state->shared + offset;
        vi shared = fold_load(kind, state->layout.fold, from, fold_lanes(kind));
        for (int64_t left = state->shared_rows - 1; left > 0; left--) {
            from += state->layout.src_row;
            shared = fold_combine(kind, shared,
                                  fold_load(kind, state->layout.fold, from, fold_lanes(kind)));
        }
        add_shared_rows(kind, edges, shared);
    }
    fold_edges(kind, edges, column);
}

INLINE void column_or_padding(fold_kind kind, int side, const roll_state *state, int64_t column,
                              int64_t offset, vi folded[]) {
    if (__builtin_expect((uint64_t)column < (uint64_t)state->layout.input_columns, 1)) {
        fold_column(kind, side, state, offset, folded);
    } else {
        folded[0] = folded[1] = folded[2] = folded[3] = fold_identity(kind);
    }
}

/* Takes in one more column. open[i] holds the fold of the last i + 1 columns; but of five, open[2]
 * holds the pair before the last column, which saves a step. */
INLINE void advance(fold_kind kind, int width, const roll_state *state, int64_t column,
                    int64_t offset, vi open[][GROUP_ROWS]) {
    vi folded[GROUP_ROWS];
    column_or_padding(kind, width, state, column, offset, folded);
    UNROLLED
    for (int row = 0; row < GROUP_ROWS; row++) {
        const vi pair = fold_combine(kind, open[0][row], folded[row]);
        open[width - 1][row] = fold_combine(kind, open[width - 2][row], folded[row]);
        if (width == 5) {
            open[3][row] = fold_combine(kind, open[2][row], pair);
            open[2][row] = open[1][row];
        }
        open[1][row] = pair;
        open[0][row] = folded[row];
    }
}

/* The loop's order defeats the hardware's prefetchers, so each step fetches as much of the next
 * group's rows as it uses of its own. */
INLINE void prefetch_next_rows(roll_state *state, int bytes) {
    UNROLLED
    for (int offset = 0; offset < GROUP_ROWS * bytes; offset += CACHE_LINE) {
        prefetch_line_far(state->next_input + (unsigned)offset);
        if (!state->streams) {
            prefetch_line_far(state->next_output + (unsigned)offset);
        }
    }
    state->next_input += (unsigned)(GROUP_ROWS * bytes);
    state->next_output += (unsigned)(GROUP_ROWS * bytes);
}

INLINE void store_pixel(fold_kind kind, const roll_state *state, const divider by[], char *to,
                        vi windows[]) {
    const int bytes = fold_lanes(kind) * element_size(traits_of(kind).type);
    finish_rows(kind, &state->finish, by, 1, GROUP_ROWS, windows);
    store_rows(to, state->dst_offsets, GROUP_ROWS, windows, bytes,
               bytes == SIMD_BYTES && state->streams);
}

/* Four neighbouring windows of each row, which share columns as the rows of a group share rows. */
INLINE void slide_across(fold_kind kind, int64_t width, const vi *columns,
                         vi windows[][GROUP_ROWS]) {
    const int rows = GROUP_ROWS;
    vi shared[GROUP_ROWS];
    EACH_ROW(shared[row] = columns[EDGE_ROWS * GROUP_ROWS + row])
    for (int64_t column = EDGE_ROWS + 1; column < width; column++) {
        EACH_ROW(shared[row] = fold_combine(kind, shared[row], columns[column * GROUP_ROWS + row]))
    }
    UNROLLED
    for (int row = 0; row < GROUP_ROWS; row++) {
        const vi *left = columns + row;
        const vi *right = left + width * GROUP_ROWS;
        vi edges[] = {left[0],  left[GROUP_ROWS],  left[2 * GROUP_ROWS],
                      right[0], right[GROUP_ROWS], right[2 * GROUP_ROWS]};
        vi four[GROUP_ROWS];
        add_shared_rows(kind, edges, shared[row]);
        fold_edges(kind, edges, four);
        windows[0][row] = four[0];
        windows[1][row] = four[1];
        windows[2][row] = four[2];
        windows[3][row] = four[3];
    }
}

INLINE void roll_through_scratch(fold_kind kind, roll_state *state, vi *columns, int64_t offset,
                                 char *to, const divider *dividers) {
    const roll_layout *layout = &state->layout;
    const pool_span *span = layout->columns;
    const int64_t outputs =
        span[layout->column_spans - 1].first + span[layout->column_spans - 1].count;
    for (int64_t i = 0; i < outputs + layout->kernel_width - 1; i++) {
        const int64_t column = i - layout->pad_left;
        if (layout->prefetches && i < outputs) {
            prefetch_next_rows(state, fold_lanes(kind) * element_size(traits_of(kind).type));
        }
        column_or_padding(kind, 0, state, column, offset + column * layout->src_pixel,
                          columns + i * GROUP_ROWS);
    }
    vi windows[GROUP_ROWS][GROUP_ROWS];
    for (int64_t output = 0; output < outputs; output++, to += layout->dst_pixel) {
        if (output % GROUP_ROWS == 0) {
            slide_across(kind, layout->kernel_width, columns + output * GROUP_ROWS, windows);
        }
        span += traits_of(kind).sums && output == span->first + span->count;
        vi *pixel = windows[output % GROUP_ROWS];
        store_pixel(kind, state, dividers + (span - layout->columns) * GROUP_ROWS, to,
                    (vi[]){pixel[0], pixel[1], pixel[2], pixel[3]});
    }
}

INLINE void roll_channels(fold_kind kind, int width, roll_state *state, int64_t offset, char *to,
                          const divider *dividers) {
    const roll_layout *layout = &state->layout;
    const int bytes = fold_lanes(kind) * element_size(traits_of(kind).type);
    vi open[WIDEST_ROLL][GROUP_ROWS];
    UNROLLED
    for (int i = 0; i < width; i++) {
        open[i][0] = open[i][1] = open[i][2] = open[i][3] = fold_identity(kind);
    }
    int64_t column = 0;
    for (; column < width - 1 - layout->pad_left; column++, offset += layout->src_pixel) {
        advance(kind, width, state, column, offset, open);
    }
    for (int64_t span = 0; span < layout->column_spans; span++) {
        divider by[GROUP_ROWS];
        UNROLLED
        for (int row = 0; row < GROUP_ROWS; row++) {
            by[row] = traits_of(kind).sums ? dividers[span * GROUP_ROWS + row] : (divider){0};
        }
        for (const int64_t end = column + layout->columns[span].count; column < end; column++) {
            if (layout->prefetches) {
                prefetch_next_rows(state, bytes);
            }
            advance(kind, width, state, column, offset, open);
            store_pixel(kind, state, by, to, open[width - 1]);
            offset += layout->src_pixel;
            to += layout->dst_pixel;
        }
    }
}

INLINE void find_dividers(fold_kind kind, const pool_roll *job, const pool_span *across,
                          divider by[GROUP_ROWS]) {
    for (int row = 0; row < GROUP_ROWS; row++) {
        const pool_span *down = job->spans[min64(row, job->rows - 1)];
        by[row] = divider_of(kind, job->layout->fold, down->taps * across->taps,
                             down->divisor * across->divisor);
        by[0].shifts |= by[row].shifts;
        by[0].has_ties |= by[row].has_ties;
    }
}

/* A width of 0 stands for any. */
INLINE void roll(fold_kind kind, int width, const pool_roll *job) {
    roll_state state = begin_roll(kind, job);
    const roll_layout *layout = job->layout;
    divider dividers[MOST_ROLLING_SPANS * GROUP_ROWS];
    for (int span = 0; traits_of(kind).sums && span < layout->column_spans; span++) {
        find_dividers(kind, job, &layout->columns[span], &dividers[span * GROUP_ROWS]);
    }
    const int size = element_size(traits_of(kind).type);
    for (int64_t done = job->channel_begin; done < job->channel_end; done += fold_lanes(kind)) {
        /* The last vector overlaps the one before. */
        const int64_t offset = min64(done, job->channel_end - fold_lanes(kind)) * size;
        if (width > 0) {
            roll_channels(kind, width, &state, offset, job->dst + offset, dividers);
        } else {
            roll_through_scratch(kind, &state, (vi *)job->scratch, offset, job->dst + offset,
                                 dividers);
        }
    }
}

/* A function for each width, so that each has all the registers to itself. */
#define DEFINE_WIDTH(KIND, WIDTH)                                                                  \
    static void roll_##KIND##_##WIDTH(const pool_roll *job) {                                      \
        roll(KIND, WIDTH, job);                                                                    \
    }
#define DEFINE_LOOPS(KIND, type, sums, size)                                                       \
    DEFINE_WIDTH(KIND, 0) EACH_ROLLING_WIDTH(DEFINE_WIDTH, KIND)
EACH_NATIVE_FOLD(DEFINE_LOOPS)

void PER_ISA(pool_rolling)(const pool_roll *job) {
#define LIST_WIDTH(KIND, WIDTH) [KIND][WIDTH] = roll_##KIND##_##WIDTH,
#define LIST_LOOPS(KIND, type, sums, size) LIST_WIDTH(KIND, 0) EACH_ROLLING_WIDTH(LIST_WIDTH, KIND)
    static void (*const loops[][WIDEST_ROLL + 1])(const pool_roll *) = {
        EACH_NATIVE_FOLD(LIST_LOOPS)};
    const fold_kind kind = job->layout->fold->kind;
    const int64_t width = job->layout->kernel_width;
    const bool is_square = width == job->layout->kernel_height;
    loops[kind][is_square && width <= WIDEST_ROLL && loops[kind][width] ? width : 0](job);
}
