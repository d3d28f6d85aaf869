/* Folds the taps of a tile's windows. tile.h has the rest of the forward loop. */
#ifndef KERNELS_POOL_TAPS_H
#define KERNELS_POOL_TAPS_H

#include "pool/finish.h"
#include "pool/lookahead.h"
#include "pool/slide.h"

typedef enum { PASS_DIRECT, PASS_COLUMNS, PASS_ACROSS } pass_kind;

typedef struct {
    fold_kind kind;
    pass_kind pass;
    int rows;
    bool slides;
    int side; /* 0, or the height and width of every window, which is then unrolled */
    bool may_shuffle;
    int lanes;
    int src_size;
    int dst_size;
    bool shares_edges; /* each 3x3 window's last line is the first of the one below */
    int overlaps;      /* 0, or with how many of the windows below it each one shares lines */
} tile_shape;

typedef struct {
    finisher finish;
    divider by;
    char (*held_lines)[CACHE_LINE]; /* one for each row, while it waits to be streamed whole */
    const pool_pass *pass;
    fold_spec fold;
    int64_t planes;
    int64_t lines;
    int64_t taps;
    const float *weights;
    bool streams;
    lookahead ahead;
} tile_state;

INLINE vi load_tap(tile_shape shape, const tile_state *state, const char *from, int count) {
    return shape.pass == PASS_ACROSS ? vi_load(from, SIMD_BYTES)
                                     : fold_load(shape.kind, &state->fold, from, count);
}

/* Some lines of an unrolled window. It leaves `line` at the next. */
INLINE vi fold_square(tile_shape shape, const tile_state *state, const char **line, int lines,
                      int inputs) {
    vi folded = {};
    UNROLLED
    for (int row = 0; row < lines; row++, *line += state->pass->line_step) {
        /* Else the compiler works out every tap's offset beforehand, and runs out of registers. */
        __asm__("" : "+r"(*line));
        const int vectors = shape.side;
        vi taps[3];
        EACH_VECTOR(taps[i] = load_tap(shape, state, *line + i * state->pass->tap_step, inputs))
        if (shape.side == 3) {
            taps[0] = fold_three(shape.kind, taps[0], taps[1], taps[2]);
            folded = row == 0 ? taps[0] : fold_combine(shape.kind, folded, taps[0]);
        } else {
            folded = row == 0 ? fold_combine(shape.kind, taps[0], taps[1])
                              : fold_three(shape.kind, folded, taps[0], taps[1]);
        }
    }
    return folded;
}

/* Folds `lines` lines of taps at each of `count` offsets from `from`. */
INLINE void fold_taps(tile_shape shape, const tile_state *state, const char *from, int64_t lines,
                      int count, const int64_t offsets[], int inputs, vi folded[]) {
    const pool_pass *pass = state->pass;
    if (shape.side) {
        UNROLLED
        for (int i = 0; i < count; i++) {
            const char *line = from + offsets[i];
            folded[i] = fold_square(shape, state, &line, shape.slides ? 1 : shape.side, inputs);
        }
        return;
    }
    const int64_t taps = shape.pass == PASS_COLUMNS ? 1 : state->taps;
    UNROLLED
    for (int i = 0; i < count; i++) {
        folded[i] = load_tap(shape, state, from + offsets[i], inputs);
    }
    int64_t skipped = 1;
    int64_t planes = shape.pass == PASS_ACROSS ? 1 : state->planes;
    do {
        const char *line = from;
        int64_t lines_left = shape.pass == PASS_ACROSS ? 1 : lines;
        do {
            const char *tap = line + skipped * pass->tap_step;
            for (int64_t left = taps - skipped; left > 0; left--, tap += pass->tap_step) {
                UNROLLED
                for (int i = 0; i < count; i++) {
                    folded[i] = fold_combine(shape.kind, folded[i],
                                             load_tap(shape, state, tap + offsets[i], inputs));
                }
            }
            skipped = 0;
            line += pass->line_step;
        } while (--lines_left > 0);
        from += pass->plane_step;
    } while (--planes > 0);
}

INLINE void fold_sliding(tile_shape shape, const tile_state *state, const char *from, int inputs,
                         vi folded[]) {
    const int64_t step = state->pass->line_step;
    const int64_t bottom = state->lines * step;
    const int64_t offsets[] = {0, step, 2 * step, bottom, bottom + step, bottom + 2 * step};
    vi edge[2 * EDGE_ROWS];
    fold_taps(shape, state, from, 1, 2 * EDGE_ROWS, offsets, inputs, edge);
    if (!shape.side && state->lines > EDGE_ROWS) {
        vi shared;
        fold_taps(shape, state, from + EDGE_ROWS * step, state->lines - EDGE_ROWS, 1, offsets,
                  inputs, &shared);
        add_shared_rows(shape.kind, edge, shared);
    }
    fold_edges(shape.kind, edge, folded);
}

INLINE void fold_sharing(tile_shape shape, const tile_state *state, const char *from, int inputs,
                         vi folded[]) {
    vi top = fold_square(shape, state, &from, 1, inputs);
    UNROLLED
    for (int row = 0; row < GROUP_ROWS; row++) {
        const vi middle = fold_square(shape, state, &from, 1, inputs);
        const vi bottom = fold_square(shape, state, &from, 1, inputs);
        folded[row] = fold_three(shape.kind, top, middle, bottom);
        top = bottom;
    }
}

/* Folds each of a group's lines once. A window is the lines of `overlaps` whole strides, and the
 * head of the next stride. */
INLINE void fold_overlapping(tile_shape shape, const tile_state *state, const char *from,
                             int inputs, vi folded[]) {
    const pool_pass *pass = state->pass;
    const int64_t head_lines = state->lines - shape.overlaps * pass->row_lines;
    int vectors = GROUP_ROWS + shape.overlaps;
    int64_t offsets[GROUP_ROWS + MOST_OVERLAPS] = {};
    vi heads[GROUP_ROWS + MOST_OVERLAPS] = {};
    vi wholes[GROUP_ROWS + MOST_OVERLAPS] = {};
    EACH_VECTOR(offsets[i] = i * pass->row_step)
    fold_taps(shape, state, from, head_lines, vectors, offsets, inputs, heads);
    vectors--;
    if (head_lines < pass->row_lines) {
        fold_taps(shape, state, from + head_lines * pass->line_step, pass->row_lines - head_lines,
                  vectors, offsets, inputs, wholes);
        EACH_VECTOR(wholes[i] = fold_combine(shape.kind, wholes[i], heads[i]))
    } else {
        EACH_VECTOR(wholes[i] = heads[i])
    }
    UNROLLED
    for (int row = 0; row < GROUP_ROWS; row++) {
        folded[row] = heads[row + shape.overlaps];
        UNROLLED
        for (int i = 0; i < shape.overlaps; i++) {
            folded[row] = fold_combine(shape.kind, folded[row], wholes[row + i]);
        }
    }
}

INLINE void fold_window(tile_shape shape, const tile_state *state, const char *from, int inputs,
                        vi folded[]) {
    if (shape.slides) {
        fold_sliding(shape, state, from, inputs, folded);
    } else if (shape.shares_edges) {
        fold_sharing(shape, state, from, inputs, folded);
    } else if (shape.overlaps) {
        fold_overlapping(shape, state, from, inputs, folded);
    } else {
        const int64_t step = state->pass->row_step;
        const int64_t offsets[] = {0, step, 2 * step, 3 * step};
        fold_taps(shape, state, from, state->lines, shape.rows, offsets, inputs, folded);
    }
}

#endif
