/* Folds rows into one: global pooling with the channels innermost.
 *
 * A pass folds some rows into a buffer of accumulators. Memory is read fastest as a few long
 * streams. So short rows are taken in order; of long ones, a pass takes a few that lie far apart,
 * and the next pass the row after each. */
#include "common/fold.h"
#include "common/loops.h"
#include "reduce/block.h"

enum {
    VECTORS = 8,
    ORDERED_ROWS = 64,
    BYTE_ROWS = 256 /* how many bytes a 16-bit lane can sum */
};

/* Few streams are read fastest, but a fold that widens has more to gain from fewer passes. */
INLINE int spread_rows(fold_kind kind) {
    return traits_of(kind).size > element_size(traits_of(kind).type) ? 7 : 4;
}

INLINE bool folds_into_totals(fold_kind kind) {
    return traits_of(kind).size >= 4;
}

typedef struct {
    fold_spec fold;
    int64_t rows;
    int64_t row_step;
    bool is_first;
} pass_state;

/* Whether widening a byte costs more than adding it. Then each 16-bit lane sums its two bytes as
 * one number, and the upper byte by itself, from which the lower one's sum follows. */
INLINE bool sums_in_place(fold_kind kind, int vectors) {
    return SIMD_TWO_PIECES && sums_bytes(kind) && vectors > 1;
}

/* Folds in one row, or two. */
INLINE void fold_row(fold_kind kind, const pass_state *pass, const char *from, bool is_pair,
                     int vectors, int count, vi folded[]) {
    if (sums_in_place(kind, vectors)) {
        vectors /= 2;
        vu16 bytes;
        EACH_VECTOR(bytes = (vu16)vi_opaque(vi_load(from + i * SIMD_BYTES, SIMD_BYTES));
                    bytes ^= (uint16_t)(kind == SUM_S8 ? 0x8080 : 0);
                    folded[2 * i] = fold_combine(kind, folded[2 * i], (vi)bytes);
                    folded[2 * i + 1] = fold_combine(kind, folded[2 * i + 1], (vi)(bytes >> 8)))
        return;
    }
    const int bytes = fold_lanes(kind) * fold_source_size(kind, &pass->fold);
    UNROLLED
    for (int i = 0; i < vectors; i++, from += bytes) {
        const vi value = fold_load(kind, &pass->fold, from, count);
        folded[i] = is_pair ? fold_three(kind, folded[i], value,
                                         fold_load(kind, &pass->fold, from + pass->row_step, count))
                            : fold_combine(kind, folded[i], value);
    }
}

/* Adds a vector of bytes' sums to the buffer, in order. Signed bytes were each 128 too large. */
INLINE void separate_sums(fold_kind kind, const pass_state *pass, const vi folded[2],
                          char *buffer) {
    const vu16 excess = (vu16)vi16_splat(kind == SUM_S8 ? 128 * (int)pass->rows : 0);
    const vu16 uppers = (vu16)folded[1];
    vi sums[2];
    vi_zip(2, (vi)((vu16)folded[0] - (uppers << 8) - excess), (vi)(uppers - excess), sums);
    UNROLLED
    for (int half = 0; half < 2; half++, buffer += PIECE_BYTES) {
        const int vectors = PIECES;
        const char *pieces[PIECES];
        EACH_VECTOR(pieces[i] = buffer + 2 * i * PIECE_BYTES)
        const vi sum =
            pass->is_first ? sums[half] : fold_combine(kind, sums[half], vi_load_pieces(pieces));
        EACH_VECTOR(__builtin_memcpy(buffer + 2 * i * PIECE_BYTES,
                                     (const char *)&sum + i * PIECE_BYTES, PIECE_BYTES))
    }
}

/* With `is_spread` there are spread_rows() rows. Unrolling them gives each stream loads of its own,
 * which is what the CPU's stride prefetcher goes by. */
INLINE void fold_columns(fold_kind kind, const pass_state *pass, const char *from, char *buffer,
                         int vectors, int count, bool is_spread) {
    const bool pairs = gains_from_pairs(kind);
    vi folded[VECTORS];
    if (pass->is_first || sums_in_place(kind, vectors)) {
        EACH_VECTOR(folded[i] = fold_identity(kind))
    } else {
        EACH_VECTOR(folded[i] = vi_load(buffer + i * SIMD_BYTES, SIMD_BYTES))
    }
    if (is_spread) {
        const int rows = spread_rows(kind);
        UNROLLED
        for (int row = 0; row < rows; row += 1 + pairs) {
            fold_row(kind, pass, from + row * pass->row_step, pairs && row + 1 < rows, vectors,
                     count, folded);
        }
    }
    int64_t left = is_spread ? 0 : pass->rows;
    for (; pairs && left > 1; left -= 2, from += 2 * pass->row_step) {
        fold_row(kind, pass, from, true, vectors, count, folded);
    }
    for (; left > 0; left--, from += pass->row_step) {
        fold_row(kind, pass, from, false, vectors, count, folded);
    }
    if (sums_in_place(kind, vectors)) {
        vectors /= 2;
        EACH_VECTOR(separate_sums(kind, pass, folded + 2 * i, buffer + 2 * i * SIMD_BYTES))
    } else {
        EACH_VECTOR(vi_store(buffer + i * SIMD_BYTES, folded[i], count * traits_of(kind).size))
    }
}

INLINE void run_pass(fold_kind kind, const pass_state *pass, const char *from, int64_t width,
                     char *buffer) {
    const int lanes = fold_lanes(kind);
    const int size = fold_source_size(kind, &pass->fold);
    const int lane_size = traits_of(kind).size;
    /* Without masks, the last vector overlaps the one before. So it starts from the buffer as that
     * is now, and goes there last. */
    const int64_t last = width - lanes;
    const bool overlaps = last > 0 && width % lanes != 0 && !SIMD_MASKED_TAILS;
    vi ending =
        overlaps && !pass->is_first ? vi_load(buffer + last * lane_size, SIMD_BYTES) : vi_splat(0);
    int64_t done = 0;
    for (; is_native_fold(kind) && pass->rows == spread_rows(kind) && done + 4 * lanes <= width;
         done += 4 * lanes) {
        fold_columns(kind, pass, from + done * size, buffer + done * lane_size, 4, lanes, true);
    }
    for (; done + VECTORS * lanes <= width; done += VECTORS * lanes) {
        fold_columns(kind, pass, from + done * size, buffer + done * lane_size, VECTORS, lanes,
                     false);
    }
    UNROLLED
    for (int vectors = VECTORS / 2; vectors > 0; vectors /= 2) {
        if (done + vectors * lanes <= width) {
            fold_columns(kind, pass, from + done * size, buffer + done * lane_size, vectors, lanes,
                         false);
            done += vectors * lanes;
        }
    }
    if (overlaps) {
        fold_columns(kind, pass, from + last * size, (char *)&ending, 1, lanes, false);
        vi_store(buffer + last * lane_size, ending, SIMD_BYTES);
    } else if (done < width) {
        fold_columns(kind, pass, from + done * size, buffer + done * lane_size, 1,
                     (int)(width - done), false);
    }
}

/* Folds `rows` rows, which are fewer than the copies or a multiple of them. */
INLINE void fold_rows(fold_kind kind, const reduce_block *job, const char *from, int64_t rows,
                      char *buffer, bool is_first) {
    const int64_t copies = min64(job->copies, rows);
    const int64_t long_rows = rows / copies;
    const int64_t step = copies * job->row_step;
    const int64_t passes = job->spreads_rows ? long_rows / spread_rows(kind) : 0;
    pass_state pass = {*job->fold, spread_rows(kind), passes * step, is_first};
    for (int64_t i = 0, left = long_rows; left > 0; i++, left -= pass.rows, pass.is_first = false) {
        const char *first = from + i * step;
        if (i >= passes) {
            first = from + (long_rows - left) * step;
            pass.rows = min64(left, ORDERED_ROWS);
            pass.row_step = step;
        }
        run_pass(kind, &pass, first, copies * job->width, buffer);
    }
}

INLINE void fold_lines(fold_kind kind, const reduce_block *job, const char *from, int64_t lines,
                       int64_t rows, char *buffer) {
    for (int64_t line = 0; line < lines; line++, from += job->line_step) {
        /* Rows that do not fill a last set of copies follow, as one short row. */
        for (int64_t row = 0, count = 0; row < rows; row += count) {
            count = rows - row < job->copies ? rows - row : (rows - row) & -job->copies;
            fold_rows(kind, job, from + row * job->row_step, count, buffer, line + row == 0);
        }
    }
}

/* Takes narrow accumulators to f32 totals. */
INLINE void drain(fold_kind kind, const char *buffer, int64_t width, float *totals, bool is_first) {
    const fold_traits traits = traits_of(kind);
    for (int64_t done = 0; done < width; done += LANES) {
        const char *from = buffer + done * traits.size;
        vf total;
        if (traits.sums) {
            const vi sums = vi_load_u16(from, LANES);
            total = vi_to_f32(kind == SUM_S8 ? (vi)((vu)sums << 16) >> 16 : sums);
        } else if (uses_keys(kind)) {
            const vi stored = swap_keys(traits.type, vi_load(from, SIMD_BYTES / 2));
            total = load_floats(traits.type, &stored, LANES);
        } else {
            total = load_floats(traits.type, from, LANES);
        }
        vf_store(totals + done, is_first ? total : total + vf_load(totals + done, LANES), LANES);
    }
}

/* Folds the upper half of the copies onto the lower, until one is left. */
INLINE void merge_copies(fold_kind kind, const reduce_block *job) {
    char *totals = job->totals;
    for (int64_t copies = job->copies / 2; copies > 0; copies /= 2) {
        const int64_t half = copies * job->width * traits_of(kind).size;
        for (int64_t done = 0; done < half; done += SIMD_BYTES) {
            const vi upper = vi_load(totals + half + done, SIMD_BYTES);
            vi_store(totals + done, fold_combine(kind, vi_load(totals + done, SIMD_BYTES), upper),
                     SIMD_BYTES);
        }
    }
}

INLINE void reduce(fold_kind kind, rb_type type, const reduce_block *given) {
    const fold_spec fold = {kind, type, .scale = 1};
    reduce_block job = *given; /* a copy, which no store can be taken to change */
    job.fold = &fold;
    char *buffer = folds_into_totals(kind) ? job.totals : job.buffer;
    const int64_t most = sums_bytes(kind) ? BYTE_ROWS * job.copies : job.rows;
    const int64_t most_lines = sums_bytes(kind) ? max64(BYTE_ROWS / job.rows, 1) : job.lines;
    for (int64_t line = 0; line < job.lines; line += most_lines) {
        for (int64_t first = 0; first < job.rows; first += most) {
            const int64_t rows = min64(most, job.rows - first);
            fold_lines(kind, &job, job.src + line * job.line_step + first * job.row_step,
                       min64(most_lines, job.lines - line), rows, buffer);
            if (!folds_into_totals(kind)) {
                const int64_t width = min64(rows, job.copies) * job.width;
                for (int64_t i = width; sums_bytes(kind) && i < round_up(width, LANES); i++) {
                    ((int16_t *)buffer)[i] = 0;
                }
                drain(kind, buffer, width, job.totals, line + first == 0);
            }
        }
    }
    merge_copies(totals_fold(kind), &job);
}

/* A general fold has a loop for each type that has no native one. */
#define SMALL_FLOAT_LOOPS(X, TYPE) X(MAX_ANY, TYPE, false, 4) X(SUM_ANY, TYPE, true, 4)
#define S32_LOOPS(X) X(SUM_ANY, RB_S32, true, 4) X(SUM_EXACT, RB_S32, true, 8)
#define EACH_GENERAL_LOOP(X)                                                                       \
    SMALL_FLOAT_LOOPS(X, RB_F8_E5M2) SMALL_FLOAT_LOOPS(X, RB_F8_E4M3) S32_LOOPS(X)
#define DEFINE_LOOP(KIND, TYPE, sums, size)                                                        \
    static void reduce_##KIND##_##TYPE(const reduce_block *job) {                                  \
        reduce(KIND, TYPE, job);                                                                   \
    }
EACH_NATIVE_FOLD(DEFINE_LOOP)
EACH_GENERAL_LOOP(DEFINE_LOOP)

void PER_ISA(reduce_columns)(const reduce_block *job) {
#define LIST_LOOP(KIND, TYPE, sums, size) [KIND][TYPE] = reduce_##KIND##_##TYPE,
    static void (*const loops[][RB_TYPE_COUNT])(const reduce_block *) = {
        EACH_NATIVE_FOLD(LIST_LOOP) EACH_GENERAL_LOOP(LIST_LOOP)};
    loops[job->fold->kind][job->fold->type](job);
}
