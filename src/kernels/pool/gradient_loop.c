/* The backward pass of pooling; spread.h explains it. */
#include "common/loops.h"
#include "common/typed.h"
#include "pool/spread.h"

typedef struct {
    bool is_max;
    rb_type type;
    rb_type result_type;
    int vectors;
} spread_shape;

INLINE vi load_numbers(const pool_spread *job, int64_t offset, int count) {
    return job->layout->number_size == 1 ? vi_load_u8(job->numbers + offset, count)
                                         : vi_load(job->numbers + offset * 4, count * 4);
}

/* `window` and `element` locate the first tap's first lane. */
INLINE void sum_taps(spread_shape shape, const pool_spread *job, const spread_stretch *stretch,
                     int64_t window, int64_t element, int count, vf sums[]) {
    const spread_layout *layout = job->layout;
    const int size = element_size(shape.type);
    for (int32_t tap = 0; tap < stretch->taps; tap++, window += layout->window_step) {
        const int64_t dense = window * layout->inner + element;
        const char *gradient = job->gradient + (window * layout->gradient_pixel + element) * size;
        for (const spread_line *line = job->lines; line < job->lines + job->line_count; line++) {
            const vi number = vi_splat(line->tap + stretch->tap - tap * layout->tap_step);
            UNROLLED
            for (int i = 0; i < shape.vectors; i++) {
                vf value = load_floats(
                    shape.type, gradient + (line->gradient_offset + i * LANES) * size, count);
                if (shape.is_max) {
                    const vi won =
                        load_numbers(job, line->number_offset + dense + i * LANES, count);
                    sums[i] = vf_select(vi_eq(won, number), sums[i] + value, sums[i]);
                    continue;
                }
                vf weight = vf_splat(line->weight);
                if (layout->weights) {
                    weight *= vf_load(layout->weights + dense + i * LANES, LANES);
                }
                sums[i] = vf_fma(value, weight, sums[i]);
            }
        }
    }
}

/* An integer maximum's gradient is exact, so it is summed in 64 bits. */
static __attribute__((noinline)) vi sum_integers(const pool_spread *job,
                                                 const spread_stretch *stretch, int64_t window,
                                                 int64_t element, int count) {
    const spread_layout *layout = job->layout;
    int64_t sums[LANES] = {0};
    for (int32_t tap = 0; tap < stretch->taps; tap++, window += layout->window_step) {
        for (const spread_line *line = job->lines; line < job->lines + job->line_count; line++) {
            const int64_t offset =
                line->gradient_offset + window * layout->gradient_pixel + element;
            const vi values = load_integers(
                layout->type, job->gradient + offset * element_size(layout->type), count);
            const vi won =
                load_numbers(job, line->number_offset + window * layout->inner + element, count);
            const vi kept = values & (won == line->tap + stretch->tap - tap * layout->tap_step);
            for (int lane = 0; lane < LANES; lane++) {
                sums[lane] += kept[lane];
            }
        }
    }
    vi finished;
    for (int lane = 0; lane < LANES; lane++) {
        finished[lane] = (int32_t)min64(max64(sums[lane], INT32_MIN), INT32_MAX);
    }
    return finished;
}

INLINE void spread_tile(spread_shape shape, const pool_spread *job, const spread_stretch *stretch,
                        int64_t pixel, int64_t element, int count) {
    const spread_layout *layout = job->layout;
    const bool is_exact =
        shape.is_max && rb_type_is_integer(shape.type) && rb_type_is_integer(shape.result_type);
    const int64_t window = stretch->window + pixel;
    vf sums[SPREAD_VECTORS] = {0};
    if (!is_exact) {
        sum_taps(shape, job, stretch, window, element, count, sums);
    }
    UNROLLED
    for (int i = 0; i < shape.vectors; i++) {
        const int64_t offset = stretch->offset + pixel * layout->result_pixel + element + i * LANES;
        const vi finished = is_exact
                                ? sum_integers(job, stretch, window, element + i * LANES, count)
                                : finish_floats(shape.result_type, &layout->output, sums[i]);
        store_finished(shape.result_type, job->row + offset * element_size(shape.result_type),
                       finished, count);
    }
}

/* Returns where it got to: the stretch's end, or with `is_whole` its last whole tile's. */
INLINE int64_t spread_pixel(spread_shape shape, const pool_spread *job,
                            const spread_stretch *stretch, int64_t pixel, int64_t done,
                            bool is_whole) {
    const int lanes = is_whole ? shape.vectors * LANES : LANES;
    for (; (is_whole || !SIMD_MASKED_TAILS) && done + lanes <= stretch->length; done += lanes) {
        spread_tile(shape, job, stretch, pixel, done, LANES);
    }
    for (; !is_whole && done < stretch->length; done += LANES) {
        spread_tile(shape, job, stretch, pixel, done, (int)min64(stretch->length - done, LANES));
    }
    return done;
}

INLINE void spread_row(bool is_max, rb_type type, rb_type result_type, const pool_spread *given) {
    /* Copies, which no store can be taken to change. */
    const spread_layout layout = *given->layout;
    pool_spread job = *given;
    job.layout = &layout;
    const spread_shape along = {is_max, type, result_type, SPREAD_VECTORS};
    const spread_shape single = {is_max, type, result_type, 1};
    for (int64_t s = 0; s < layout.stretch_count; s++) {
        const spread_stretch stretch = layout.stretches[s];
        for (int64_t pixel = 0; pixel < stretch.pixels; pixel++) {
            const int64_t done = spread_pixel(along, &job, &stretch, pixel, 0, true);
            spread_pixel(single, &job, &stretch, pixel, done, false);
        }
    }
}

INLINE void spread_either(rb_type type, rb_type result_type, const pool_spread *job) {
    if (job->layout->is_max) {
        spread_row(true, type, result_type, job);
    } else {
        spread_row(false, type, result_type, job);
    }
}

void PER_ISA(pool_gradient)(const pool_spread *job) {
    const rb_type type = job->layout->type;
    const rb_type result_type = job->layout->output.type;
    if (type == RB_F32 && result_type == RB_F32) {
        spread_either(RB_F32, RB_F32, job);
    } else if (type == RB_BF16 && result_type == RB_BF16) {
        spread_either(RB_BF16, RB_BF16, job);
    } else if (type == RB_F16 && result_type == RB_F16) {
        spread_either(RB_F16, RB_F16, job);
    } else {
        spread_either(type, result_type, job);
    }
}
