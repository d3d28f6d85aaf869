/* Folds rows into one: global pooling with the channels innermost. */
#include "common/fold.h"
#include "common/loops.h"
#include "common/prefetch.h"
#include "reduce/block.h"

enum { VECTORS = 8 };

/* The fold that combines totals. */
INLINE fold_kind totals_fold(fold_kind kind) {
    return general_fold(traits_of(kind).sums, traits_of(kind).size == 8);
}

/* Vector `part` of the totals that an accumulator makes. */
INLINE vi widen(fold_kind kind, vi folded, int part) {
    if (kind == SUM_S8 || kind == SUM_U8) {
        const vi wide = vi_load_u16((const int16_t *)&folded + part * LANES, LANES);
        return (vi)vi_to_f32(kind == SUM_S8 ? (vi)((vu)wide << 16) >> 16 : wide);
    }
    if (traits_of(kind).sums || !is_native_fold(kind)) {
        return folded;
    }
    const vi stored = uses_keys(kind) ? from_keys(kind, folded) : folded;
    return (vi)load_floats(traits_of(kind).type,
                           (const char *)&stored + part * LANES * traits_of(kind).size, LANES);
}

typedef struct {
    fold_spec fold;
    int64_t rows;
    int64_t row_step;
    bool is_first;
    uintptr_t ahead; /* 0 for no prefetching */
} pass_state;

INLINE void fold_columns(fold_kind kind, pass_state *pass, const char *from, char *totals,
                         int vectors, int count) {
    const int bytes = fold_lanes(kind) * fold_source_size(kind, &pass->fold);
    vi folded[VECTORS];
    UNROLLED
    for (int i = 0; i < vectors; i++) {
        folded[i] = fold_identity(kind);
    }
    for (int64_t left = pass->rows; left > 0; left--, from += pass->row_step) {
        if (pass->ahead) {
            UNROLLED
            for (int offset = 0; offset < vectors * bytes; offset += CACHE_LINE) {
                prefetch_line(pass->ahead + (unsigned)offset);
            }
            pass->ahead += (unsigned)(vectors * bytes);
        }
        UNROLLED
        for (int i = 0; i < vectors; i++) {
            folded[i] = fold_combine(kind, folded[i],
                                     fold_load(kind, &pass->fold, from + i * bytes, count));
        }
    }
    const int total_lanes = fold_lanes(totals_fold(kind));
    UNROLLED
    for (int i = 0; i < vectors; i++) {
        UNROLLED
        for (int part = 0; part < fold_lanes(kind) / total_lanes; part++, totals += SIMD_BYTES) {
            vi total = widen(kind, folded[i], part);
            const int kept = (int)max64(min64(count - part * total_lanes, total_lanes), 0);
            if (!pass->is_first) {
                total = fold_combine(totals_fold(kind), vi_load(totals, SIMD_BYTES), total);
            }
            vi_store(totals, total, kept * (SIMD_BYTES / total_lanes));
        }
    }
}

INLINE void run_pass(fold_kind kind, pass_state *pass, const char *from, int64_t width,
                     char *totals) {
    const int lanes = fold_lanes(kind);
    const int size = fold_source_size(kind, &pass->fold);
    const int total_size = traits_of(totals_fold(kind)).size;
    int64_t done = 0;
    for (; done + VECTORS * lanes <= width; done += VECTORS * lanes) {
        fold_columns(kind, pass, from + done * size, totals + done * total_size, VECTORS, lanes);
    }
    UNROLLED
    for (int vectors = VECTORS / 2; vectors > 0; vectors /= 2) {
        if (done + vectors * lanes <= width) {
            fold_columns(kind, pass, from + done * size, totals + done * total_size, vectors,
                         lanes);
            done += vectors * lanes;
        }
    }
    if (done < width) {
        fold_columns(kind, pass, from + done * size, totals + done * total_size, 1,
                     (int)(width - done));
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

INLINE void reduce(fold_kind kind, const reduce_block *job) {
    pass_state pass = {*job->fold, .row_step = job->row_step * job->copies, .is_first = true};
    const char *from = job->src;
    for (int64_t left = job->rows; left > 0; pass.is_first = false) {
        /* The rows that do not fill a last set of copies make one short row. */
        const int64_t copies = min64(job->copies, left);
        pass.rows = min64(left / copies, job->pass_rows);
        const char *next = from + pass.rows * copies * job->row_step;
        pass.ahead = job->prefetches ? (uintptr_t)next : 0;
        run_pass(kind, &pass, from, copies * job->width, job->totals);
        from = next;
        left -= pass.rows * copies;
    }
    merge_copies(totals_fold(kind), job);
}

#define DEFINE_LOOP(KIND, type, sums, size)                                                        \
    static void reduce_##KIND(const reduce_block *job) {                                           \
        reduce(KIND, job);                                                                         \
    }
EACH_FOLD(DEFINE_LOOP)

void PER_ISA(reduce_columns)(const reduce_block *job) {
#define LIST_LOOP(KIND, type, sums, size) reduce_##KIND,
    static void (*const loops[])(const reduce_block *) = {EACH_FOLD(LIST_LOOP)};
    loops[job->fold->kind](job);
}
