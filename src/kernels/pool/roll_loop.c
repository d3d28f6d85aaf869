/* The rolling loop; roll.h explains it. */
#define NATIVE_FOLDS_ONLY true
#include "common/loops.h"
#include "common/prefetch.h"
#include "pool/finish.h"
#include "pool/roll.h"
#include "pool/slide.h"

/* Constants. */
typedef struct {
    fold_kind kind;
    fold_kind fold; /* each f32 is folded so many times that its maxima are cheaper as keys */
    int side;
    int bytes; /* of a vector's elements */
} roll_shape;

typedef struct {
    finisher finish;
    roll_layout layout;
    const char *inputs[GROUP_ROWS]; /* the rows that are new to the group */
    char *outputs[GROUP_ROWS];
    const divisor_constants *divisors[GROUP_ROWS];
    uintptr_t next_input;
    uintptr_t next_output;
    bool streams;
} roll_state;

/* A maximum is not changed by a row that its window has anyway. */
INLINE const char *input_row(roll_shape shape, const pool_roll *job, int64_t row) {
    const roll_layout *layout = job->layout;
    const int64_t nearest = min64(max64(row, 0), layout->input_rows - 1);
    return row != nearest && traits_of(shape.kind).sums ? layout->zeros
                                                        : job->src + nearest * layout->src_row;
}

INLINE vi load_input(roll_shape shape, const char *from) {
    const vi loaded = fold_load(shape.kind, 0, from, fold_lanes(shape.kind));
    return vi_opaque(shape.kind == MAX_F32 ? swap_keys(RB_F32, loaded) : loaded);
}

INLINE void begin_history(roll_shape shape, const pool_roll *job, int64_t offset, vi *history) {
    const roll_layout layout = *job->layout;
    const int64_t pitch = history_pitch(shape.side, layout.kernel_height);
    for (int64_t line = 0; line < layout.kernel_height - 1; line++) {
        const char *from = input_row(shape, job, job->row_begin - layout.pad_top + line) + offset;
        for (int64_t column = 0; column < layout.input_columns; column++) {
            history[column * pitch + line] = load_input(shape, from + column * layout.pixel);
        }
    }
}

/* A row past the last goes where the last does, which is stored after it. */
INLINE void begin_group(roll_shape shape, const pool_roll *job, int64_t first, roll_state *state) {
    const roll_layout *layout = &state->layout;
    const int rows = GROUP_ROWS;
    UNROLLED
    for (int row = 0; row < rows; row++) {
        const int64_t output = min64(first + row, job->row_end - 1);
        state->inputs[row] =
            input_row(shape, job, output - layout->pad_top + layout->kernel_height - 1);
        state->outputs[row] = job->dst + output * layout->dst_row;
        state->divisors[row] =
            traits_of(shape.kind).sums ? layout->divisors + output * layout->column_spans : 0;
    }
}

INLINE void fold_square_column(roll_shape shape, const roll_state *state, int64_t offset,
                               vi *history, vi column[]) {
    const int kept = shape.side - 1;
    const int rows = GROUP_ROWS;
    vi lines[WIDEST_ROLL + EDGE_ROWS];
    UNROLLED
    for (int line = 0; line < kept; line++) {
        lines[line] = history[line];
    }
    EACH_ROW(lines[kept + row] = load_input(shape, state->inputs[row] + offset))
    UNROLLED
    for (int line = 0; line < kept; line++) {
        history[line] = lines[GROUP_ROWS + line];
    }
    vi edges[] = {lines[0], lines[1], lines[2], lines[kept + 1], lines[kept + 2], lines[kept + 3]};
    if (shape.side == 5) {
        add_shared_rows(shape.fold, edges, fold_combine(shape.fold, lines[3], lines[4]));
    }
    fold_edges(shape.fold, edges, column);
}

INLINE void fold_any_column(roll_shape shape, const roll_state *state, int64_t offset, vi *history,
                            vi column[]) {
    const int64_t kept = state->layout.kernel_height - 1;
    const int rows = GROUP_ROWS;
    vi lines[GROUP_ROWS];
    EACH_ROW(lines[row] = load_input(shape, state->inputs[row] + offset))
    EACH_ROW(history[kept + row] = lines[row])
    vi edges[] = {history[0], history[1], history[2], lines[1], lines[2], lines[3]};
    if (kept >= EDGE_ROWS) {
        vi shared = lines[0];
        for (int64_t line = EDGE_ROWS; line < kept; line++) {
            shared = fold_combine(shape.fold, shared, history[line]);
        }
        add_shared_rows(shape.fold, edges, shared);
    }
    fold_edges(shape.fold, edges, column);
}

/* Takes in one more column, which is padding from `end` on. open[i] holds the fold of the last
 * i + 1 columns; but of five, open[2] holds the pair before the last column, which saves a step. */
INLINE void advance(roll_shape shape, const roll_state *state, int64_t offset, int64_t end,
                    vi *history, vi open[][GROUP_ROWS]) {
    const int rows = GROUP_ROWS;
    vi folded[GROUP_ROWS];
    if (USUALLY(offset < end)) {
        fold_square_column(shape, state, offset, history, folded);
    } else {
        EACH_ROW(folded[row] = fold_identity(shape.fold))
    }
    UNROLLED
    for (int row = 0; row < rows; row++) {
        open[shape.side - 1][row] =
            fold_combine(shape.fold, open[shape.side - 2][row], folded[row]);
        const vi pair = fold_combine(shape.fold, open[0][row], folded[row]);
        if (shape.side == 5) {
            open[3][row] = fold_combine(shape.fold, open[2][row], pair);
            open[2][row] = open[1][row];
        }
        open[1][row] = pair;
        open[0][row] = folded[row];
    }
}

/* The loop's order defeats the hardware's prefetchers, so each step fetches as much of the rows to
 * come as it uses of its own. */
INLINE void prefetch_next_rows(roll_shape shape, roll_state *state) {
    if (USUALLY(state->layout.prefetch_rows == 0)) {
        return;
    }
    UNROLLED
    for (int offset = 0; offset < GROUP_ROWS * shape.bytes; offset += CACHE_LINE) {
        prefetch_line_far(state->next_input + (unsigned)offset);
        if (!state->streams) {
            prefetch_line_far(state->next_output + (unsigned)offset);
        }
    }
    state->next_input += (unsigned)(GROUP_ROWS * shape.bytes);
    state->next_output += (unsigned)(GROUP_ROWS * shape.bytes);
}

INLINE void find_dividers(roll_shape shape, const roll_state *state, int64_t span, divider by[]) {
    UNROLLED
    for (int row = 0; row < GROUP_ROWS; row++) {
        by[row] = traits_of(shape.kind).sums ? splat_divisor(shape.kind, state->divisors[row][span])
                                             : (divider){};
        by[0].shifts |= by[row].shifts;
        by[0].has_ties |= by[row].has_ties;
    }
}

INLINE void store_pixel(roll_shape shape, roll_state *state, const divider by[], int64_t offset,
                        vi windows[]) {
    const int rows = GROUP_ROWS;
    prefetch_next_rows(shape, state);
    if (shape.kind == MAX_F32) {
        EACH_ROW(windows[row] = swap_keys(RB_F32, windows[row]))
    }
    finish_rows(shape.kind, &state->finish, by, 1, GROUP_ROWS, windows);
    if (SIMD_STREAMS && shape.bytes == CACHE_LINE && SELDOM(state->streams)) {
        EACH_ROW(vi_stream(state->outputs[rows - 1 - row] + offset, windows[rows - 1 - row],
                           shape.bytes))
    } else {
        EACH_ROW(
            vi_store(state->outputs[rows - 1 - row] + offset, windows[rows - 1 - row], shape.bytes))
    }
}

INLINE void roll_square(roll_shape shape, roll_state *state, int64_t offset, vi *history) {
    const roll_layout *layout = &state->layout;
    const int64_t end = offset + layout->input_columns * layout->pixel;
    const int64_t lag = (shape.side - 1 - layout->pad_left) * layout->pixel;
    vi open[WIDEST_ROLL][GROUP_ROWS];
    UNROLLED
    for (int i = 0; i < shape.side; i++) {
        open[i][0] = open[i][1] = open[i][2] = open[i][3] = fold_identity(shape.fold);
    }
    int64_t stop = offset + lag;
    for (; offset < stop; offset += layout->pixel, history += shape.side - 1) {
        advance(shape, state, offset, end, history, open);
    }
    const bool sums = traits_of(shape.kind).sums;
    for (int64_t span = 0; span < (sums ? layout->column_spans : 1); span++) {
        divider by[GROUP_ROWS];
        find_dividers(shape, state, span, by);
        stop += (sums ? layout->columns[span].count : layout->output_columns) * layout->pixel;
        for (; offset < stop; offset += layout->pixel, history += shape.side - 1) {
            advance(shape, state, offset, end, history, open);
            store_pixel(shape, state, by, offset - lag, open[shape.side - 1]);
        }
    }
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

/* `columns` already holds the padding. */
INLINE void roll_through_scratch(roll_shape shape, roll_state *state, int64_t offset, vi *history,
                                 vi *columns) {
    const roll_layout *layout = &state->layout;
    const int64_t pitch = history_pitch(0, layout->kernel_height);
    for (int64_t column = 0; column < layout->input_columns; column++) {
        fold_any_column(shape, state, offset + column * layout->pixel, history + column * pitch,
                        columns + (layout->pad_left + column) * GROUP_ROWS);
    }
    const pool_span *span = layout->columns;
    for (int64_t first = 0; first < layout->output_columns; first += GROUP_ROWS) {
        vi windows[GROUP_ROWS][GROUP_ROWS];
        slide_across(shape.fold, layout->kernel_width, columns + first * GROUP_ROWS, windows);
        UNROLLED
        for (int i = 0; i < GROUP_ROWS; i++) {
            if (first + i < layout->output_columns) {
                divider by[GROUP_ROWS];
                span += traits_of(shape.kind).sums && first + i == span->first + span->count;
                find_dividers(shape, state, span - layout->columns, by);
                store_pixel(shape, state, by, offset + (first + i) * layout->pixel, windows[i]);
            }
        }
    }
}

INLINE roll_state begin_roll(roll_shape shape, const pool_roll *job) {
    const roll_layout *layout = job->layout;
    const int64_t ahead = job->row_begin + layout->prefetch_rows;
    const int64_t next_input = ahead - layout->pad_top + layout->kernel_height - 1;
    const uintptr_t offsets = (uintptr_t)job->dst | (uintptr_t)(layout->dst_row | layout->pixel);
    const int64_t columns = shape.side ? 0 : layout->output_columns + layout->kernel_width - 1;
    for (int64_t i = 0; i < columns * GROUP_ROWS; i++) {
        ((vi *)job->columns)[i] = fold_identity(shape.fold);
    }
    return (roll_state){.finish = finisher_of(shape.kind, layout->fold),
                        .layout = *layout,
                        .next_input =
                            (uintptr_t)job->src + (uintptr_t)(next_input * layout->src_row),
                        .next_output = (uintptr_t)job->dst + (uintptr_t)(ahead * layout->dst_row),
                        .streams = layout->streams && offsets % SIMD_BYTES == 0};
}

INLINE void roll(fold_kind kind, int side, const pool_roll *job) {
    const int size = element_size(traits_of(kind).type);
    const roll_shape shape = {kind, kind == MAX_F32 ? MAX_S32 : kind, side,
                              fold_lanes(kind) * size};
    roll_state state = begin_roll(shape, job);
    const int64_t chunk = state.layout.chunk * shape.bytes;
    const int64_t end = job->channel_end * size;
    for (int64_t first = job->channel_begin * size; first < end; first += chunk) {
        for (int64_t row = job->row_begin; row < job->row_end; row += GROUP_ROWS) {
            begin_group(shape, job, row, &state);
            vi *history = (vi *)job->histories + (side ? 0 : row - job->row_begin);
            for (int64_t done = first; done < min64(first + chunk, end); done += shape.bytes) {
                const int64_t offset = min64(done, end - shape.bytes); /* overlapping the last */
                if (row == job->row_begin) {
                    begin_history(shape, job, offset, history);
                }
                if (side) {
                    roll_square(shape, &state, offset, history);
                } else {
                    roll_through_scratch(shape, &state, offset, history, (vi *)job->columns);
                }
                history += state.layout.history;
            }
        }
    }
}

/* A function for each side, so that each has all the registers to itself. */
#define DEFINE_SIDE(KIND, SIDE)                                                                    \
    static void roll_##KIND##_##SIDE(const pool_roll *job) {                                       \
        roll(KIND, SIDE, job);                                                                     \
    }
#define DEFINE_LOOPS(KIND, type, sums, size)                                                       \
    DEFINE_SIDE(KIND, 0) EACH_ROLLING_SIDE(DEFINE_SIDE, KIND)
EACH_NATIVE_FOLD(DEFINE_LOOPS)

void PER_ISA(pool_rolling)(const pool_roll *job) {
#define LIST_SIDE(KIND, SIDE) [KIND][SIDE] = roll_##KIND##_##SIDE,
#define LIST_LOOPS(KIND, type, sums, size) LIST_SIDE(KIND, 0) EACH_ROLLING_SIDE(LIST_SIDE, KIND)
    static void (*const loops[][WIDEST_ROLL + 1])(const pool_roll *) = {
        EACH_NATIVE_FOLD(LIST_LOOPS)};
    loops[job->layout->fold->kind][job->layout->side](job);
}
