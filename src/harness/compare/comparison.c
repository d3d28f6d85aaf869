#include "compare/comparison.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

const char *change_name(change_kind kind) {
    static const char *const names[CHANGE_KINDS] = {"wrong",      "vanished",     "slower",
                                                    "unmeasured", "inconclusive", "faster",
                                                    "same",       "added",        "skipped"};
    return names[kind];
}

const result_row *change_row(const change *item) {
    return item->sides[NEW].row ? item->sides[NEW].row : item->sides[BASE].row;
}

void change_note(change *item, const char *format, ...) {
    char addition[sizeof item->note];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(addition, sizeof addition, format, arguments);
    va_end(arguments);
    const size_t used = strlen(item->note);
    snprintf(item->note + used, sizeof item->note - used, "%s%s", used ? "; " : "", addition);
}

bool change_fails(const comparison *self, const change *item) {
    return item->kind <= CHANGE_UNMEASURED ||
           (item->kind == CHANGE_INCONCLUSIVE && self->fails_inconclusive);
}

static int worst_first(const void *left, const void *right) {
    const change *a = left;
    const change *b = right;
    if (a->kind != b->kind) {
        return a->kind < b->kind ? -1 : 1;
    }
    const double difference = b->log_ratio.centre - a->log_ratio.centre;
    if (difference > 0 || difference < 0) {
        return difference > 0 ? 1 : -1;
    }
    return strcmp(change_row(a)->problem, change_row(b)->problem);
}

void comparison_sort(comparison *self) {
    if (self->count > 0) {
        qsort(self->changes, self->count, sizeof *self->changes, worst_first);
    }
}

size_t comparison_tally(const comparison *self, change_kind kind) {
    size_t tally = 0;
    for (size_t i = 0; i < self->count; i++) {
        tally += self->changes[i].kind == kind;
    }
    return tally;
}

gate_outcome comparison_outcome(const comparison *self, error *why) {
    size_t in_common = 0;
    size_t failures = 0;
    for (size_t i = 0; i < self->count; i++) {
        const change *item = &self->changes[i];
        in_common += item->sides[BASE].row && item->sides[NEW].row && item->kind < CHANGE_ADDED;
        failures += change_fails(self, item);
    }
    const size_t unmeasured = comparison_tally(self, CHANGE_UNMEASURED);
    if (comparison_tally(self, CHANGE_WRONG) > 0) {
        return OUTCOME_WRONG;
    }
    if (self->unfinished.text[0]) {
        *why = self->unfinished;
    } else if (in_common == 0) {
        fail(why, "%s and %s have no problem in common that ran", self->labels[BASE],
             self->labels[NEW]);
    } else if (unmeasured > 0) {
        fail(why, "%zu of the cases have no times to compare", unmeasured);
    } else {
        return failures > 0 ? OUTCOME_REGRESSION : OUTCOME_PASS;
    }
    return OUTCOME_INCOMPLETE;
}

void comparison_free(comparison *self) {
    for (int side = 0; side < SIDES; side++) {
        results_free(&self->results[side]);
        free(self->observations[side]);
    }
    free(self->changes);
}
