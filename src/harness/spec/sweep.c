#include "sweep.h"

#include <inttypes.h>
#include <stdio.h>

static bool refuse_size(position where, error *out) {
    return fail_at(out, where, "too many problems; the limit is %d in all, so narrow the sweep",
                   MAX_PROBLEMS);
}

bool axis_add_range(sweep_axis *axis, arena *memory, choice range, int64_t count, error *out) {
    if (count > MAX_PROBLEMS - axis->size) {
        return refuse_size(range.where, out);
    }
    axis->choices = arena_grow(memory, axis->choices, axis->choice_count, sizeof range);
    if (!allocated(axis->choices, out)) {
        return false;
    }
    range.offset = axis->size;
    axis->choices[axis->choice_count++] = range;
    axis->size += count;
    return true;
}

bool axis_add(sweep_axis *axis, arena *memory, const char *text, position where, error *out) {
    return allocated(text, out) &&
           axis_add_range(axis, memory, (choice){.where = where, .text = text}, 1, out);
}

bool sweep_count(const sweep_axis *const axes[], size_t axis_count, position where, int64_t *total,
                 error *out) {
    int64_t size = 1;
    for (size_t i = 0; i < axis_count && size <= MAX_PROBLEMS; i++) {
        size *= axes[i]->size;
    }
    *total += size;
    return *total <= MAX_PROBLEMS || refuse_size(where, out);
}

static const choice *choice_at(const sweep_axis *axis, int64_t index) {
    size_t low = 0;
    for (size_t high = axis->choice_count; high - low > 1;) {
        const size_t middle = (low + high) / 2;
        if (axis->choices[middle].offset <= index) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return &axis->choices[low];
}

void sweep_pick(const sweep_axis *const axes[], size_t axis_count, int64_t index,
                picked_value picked[]) {
    for (size_t i = axis_count; i-- > 0;) {
        const int64_t along = index % axes[i]->size;
        const choice *chosen = choice_at(axes[i], along);
        picked_value *value = &picked[axes[i]->key];
        value->where = chosen->where;
        value->text = chosen->text != nullptr ? chosen->text : value->number;
        if (chosen->text == nullptr) {
            snprintf(value->number, sizeof value->number, "%" PRId64,
                     chosen->from + (along - chosen->offset) * chosen->step);
        }
        index /= axes[i]->size;
    }
}
