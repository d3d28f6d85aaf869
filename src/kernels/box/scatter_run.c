/* Runs a planned scatter. */
#include "box/scatter.h"

#include <string.h>

typedef struct {
    const int32_t *origins;
    const char *numbers;
    const char *gradients;
    int64_t count;
    uint32_t shift;
    char *piece;
    uint32_t size;
    const int32_t *offsets;
    uint32_t last_tap;
    int number_size;
} scatter_run;

/* An empty window's number may be anything. */
static inline int64_t wide_number(const scatter_run *run, int64_t i) {
    return min64(run->number_size == 2 ? ((const uint16_t *)run->numbers)[i]
                                       : ((const uint32_t *)run->numbers)[i],
                 run->last_tap);
}

/* The first three arguments are constants. */
[[gnu::always_inline]] static inline void scatter_window(int size, bool adds, bool has_wide_numbers,
                                                         const scatter_run *run, int64_t i) {
    const int64_t number =
        has_wide_numbers ? wide_number(run, i) : ((const uint8_t *)run->numbers)[i];
    const size_t place = run->shift + (uint32_t)run->origins[i] + (uint32_t)run->offsets[number];
    if (__builtin_expect(place >= run->size, 0)) {
        return;
    }
    if (!adds) {
        memcpy(run->piece + place * (size_t)size, run->gradients + i * size, (size_t)size);
    } else if (size == 4) {
        ((float *)run->piece)[place] += ((const float *)run->gradients)[i];
    } else {
        ((double *)run->piece)[place] += ((const int32_t *)run->gradients)[i];
    }
}

/* Neighbouring windows often share their maximum, and each sum would wait for the last. So it takes
 * turns among the quarters of the run. */
[[gnu::always_inline]] static inline void scatter_as(int size, bool adds, bool has_wide_numbers,
                                                     scatter_run run) {
    const int64_t quarter = run.count / 4;
    for (int64_t i = 0; i < quarter; i++) {
        scatter_window(size, adds, has_wide_numbers, &run, i);
        scatter_window(size, adds, has_wide_numbers, &run, i + quarter);
        scatter_window(size, adds, has_wide_numbers, &run, i + 2 * quarter);
        scatter_window(size, adds, has_wide_numbers, &run, i + 3 * quarter);
    }
    for (int64_t i = 4 * quarter; i < run.count; i++) {
        scatter_window(size, adds, has_wide_numbers, &run, i);
    }
}

static void scatter(const scatter_plan *plan, scatter_run run) {
#define SCATTER_AS(SIZE, ADDS)                                                                     \
    if (element_size(plan->type) == (SIZE) && (plan->epilogue != nullptr) == (ADDS)) {             \
        if (plan->workspace->size > 1) {                                                           \
            scatter_as(SIZE, ADDS, true, run);                                                     \
        } else {                                                                                   \
            scatter_as(SIZE, ADDS, false, run);                                                    \
        }                                                                                          \
    }
#define EACH_SUM(X) X(1, false) X(2, false) X(4, false) X(4, true) X(8, true)
    EACH_SUM(SCATTER_AS)
}

/* The windows, counted through all planes, that may have a tap on this element. */
static range windows_near(const scatter_plan *plan, int64_t element) {
    const int64_t row = element % plan->plane.inputs / plan->row.inputs;
    const range rows = windows_over(plan->rows, (range){row, 1});
    return (range){element / plan->plane.inputs * plan->plane.windows +
                       rows.first * plan->row.windows,
                   rows.count * plan->row.windows};
}

static void make_piece(const scatter_plan *plan, int64_t begin, int64_t end, char *scratch) {
    const int size = element_size(plan->type);
    void *const *buffers = plan->owner->buffers;
    char *piece =
        plan->epilogue ? scratch + plan->sums_scratch : (char *)buffers[RB_DIFF_SRC] + begin * size;
    memset(piece, 0, (size_t)((end - begin) * size));
    const range last = windows_near(plan, end - 1);
    const int64_t plane = plan->spans_planes ? 0 : begin / plan->plane.inputs;
    for (int64_t window = windows_near(plan, begin).first; window < last.first + last.count;) {
        const int64_t periods = (window - plane * plan->plane.windows) / plan->period.windows;
        const int64_t phase = (window - plane * plan->plane.windows) % plan->period.windows;
        const int64_t count = min64(
            min64(plan->period.windows - phase, last.first + last.count - window), WINDOWS_AT_ONCE);
        const char *gradients = scratch + plan->gradients_scratch;
        if (plan->gather) {
            map_range(plan->gather, window, window + count, scratch + plan->gradients_scratch,
                      scratch);
        } else {
            gradients =
                (const char *)buffers[RB_DIFF_DST] + window * element_size(gradient_type(plan));
        }
        const int64_t shift = plane * plan->plane.inputs + periods * plan->period.inputs - begin;
        scatter(plan,
                (scatter_run){plan->origins + phase,
                              (char *)plan->workspace->numbers + window * plan->workspace->size,
                              gradients, count, (uint32_t)shift, piece, (uint32_t)(end - begin),
                              plan->offsets, plan->last_tap, plan->workspace->size});
        window += count;
    }
    if (plan->epilogue) {
        map_range(plan->epilogue, begin, end, piece, scratch);
    }
}

void run_scatter(const void *context, const share *work) {
    const scatter_plan *plan = context;
    for (int64_t begin = work->begin, end = 0; begin < work->end; begin = end) {
        const int64_t plane_end = (begin / plan->plane.inputs + 1) * plan->plane.inputs;
        end = min64(begin + plan->piece, work->end);
        if (end > plane_end) {
            end = plan->spans_planes ? end - end % plan->plane.inputs : plane_end;
        }
        make_piece(plan, begin, end, work->scratch);
    }
}
