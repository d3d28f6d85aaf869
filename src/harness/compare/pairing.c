/* Joins the two sides' rows by problem id. Rows of one problem are then told apart by each other
 * key in turn, but only where a side has several values of it: so one backend, ISA or thread count
 * can be compared with another. */
#include "compare/comparison.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef enum { BY_PROBLEM, BY_BACKEND, BY_THREADS, BY_CACHE, BY_ISA, BY_VARIANT, KEYS } join_key;

static int order_by(join_key key, const result_row *a, const result_row *b) {
    switch (key) {
    case BY_PROBLEM:
        return strcmp(a->problem, b->problem);
    case BY_BACKEND:
        return strcmp(a->backend, b->backend);
    case BY_THREADS:
        return (a->threads > b->threads) - (a->threads < b->threads);
    case BY_CACHE:
        return strcmp(a->cache, b->cache);
    case BY_ISA:
        return strcmp(a->isa, b->isa);
    default:
        return (a->variant > b->variant) - (a->variant < b->variant);
    }
}

static int by_every_key(const void *left, const void *right) {
    const observation *a = left;
    const observation *b = right;
    for (join_key key = 0; key < KEYS; key++) {
        const int order = order_by(key, a->row, b->row);
        if (order != 0) {
            return order;
        }
    }
    return (a->run > b->run) - (a->run < b->run);
}

static bool runs(const result_row *row) {
    return row && (row->status == STATUS_PASS || row->status == STATUS_RELAXED);
}

static bool is_wrong(const result_row *row) {
    return row && (row->status == STATUS_FAIL || row->status == STATUS_CRASH);
}

static int gravity(const result_row *row) {
    return is_wrong(row) ? 2 : !runs(row);
}

static void find_worst_row(case_side *side) {
    side->microseconds = NAN;
    for (size_t i = 0; i < side->count; i++) {
        if (!side->row || gravity(side->first[i].row) > gravity(side->row)) {
            side->row = side->first[i].row;
        }
    }
}

static change_kind judge_by_status(change *item) {
    const result_row *base = item->sides[BASE].row;
    const result_row *latest = item->sides[NEW].row;
    if (is_wrong(base) || is_wrong(latest)) {
        const result_row *wrong = is_wrong(latest) ? latest : base;
        change_note(item, "%s in %s: %s", status_name(wrong->status),
                    wrong == base ? "the base" : "the new side", wrong->note);
        return CHANGE_WRONG;
    }
    if (!runs(base)) {
        return runs(latest) ? CHANGE_ADDED : CHANGE_SKIPPED;
    }
    if (!runs(latest)) {
        change_note(item, "%s%s", latest ? "now skipped: " : "missing", latest ? latest->note : "");
        return CHANGE_VANISHED;
    }
    if (strcmp(base->impl, latest->impl) != 0) {
        change_note(item, "impl %s -> %s", base->impl, latest->impl);
    }
    if (base->status == STATUS_PASS && latest->status == STATUS_RELAXED) {
        change_note(item, "now relaxed: %s", latest->note);
    }
    return CHANGE_UNMEASURED;
}

static void add_case(comparison *self, const case_side sides[SIDES]) {
    change *item = &self->changes[self->count++];
    *item = (change){.sides = {sides[BASE], sides[NEW]}, .log_ratio = {NAN, NAN, NAN}};
    find_worst_row(&item->sides[BASE]);
    find_worst_row(&item->sides[NEW]);
    item->kind = judge_by_status(item);
}

static bool has_one_value(const case_side *side, join_key key) {
    return side->count == 0 ||
           order_by(key, side->first[0].row, side->first[side->count - 1].row) == 0;
}

/* Takes the leading rows that agree with `model` off the front of `rest`. */
static case_side take_like(case_side *rest, join_key key, const result_row *model) {
    case_side taken = {.first = rest->first};
    while (rest->count > 0 && order_by(key, rest->first->row, model) == 0) {
        taken.count++;
        rest->first++;
        rest->count--;
    }
    return taken;
}

static void join(comparison *self, case_side base, case_side latest, join_key key) {
    if (key == KEYS) {
        add_case(self, (case_side[]){base, latest});
        return;
    }
    if (key != BY_PROBLEM && has_one_value(&base, key) && has_one_value(&latest, key)) {
        join(self, base, latest, key + 1);
        return;
    }
    while (base.count > 0 || latest.count > 0) {
        const bool base_leads =
            latest.count == 0 ||
            (base.count > 0 && order_by(key, base.first->row, latest.first->row) < 0);
        const result_row *model = (base_leads ? base : latest).first->row;
        join(self, take_like(&base, key, model), take_like(&latest, key, model), key + 1);
    }
}

/* False when out of memory. */
static bool gather(comparison *self, int side, case_side *all) {
    const result_set *set = &self->results[side];
    const size_t count = results_row_count(set);
    observation *list = self->observations[side] = calloc(count + 1, sizeof *list);
    if (!list) {
        return false;
    }
    *all = (case_side){.first = list};
    for (size_t run = 0; run < set->count; run++) {
        const result_file *file = &set->files[run];
        for (size_t i = 0; i < file->count; i++) {
            list[all->count++] = (observation){&file->rows[i], run};
        }
        if (file->unfinished) {
            fail(&self->unfinished, "%s is from a run that did not finish", file->path);
        }
    }
    qsort(list, count, sizeof *list, by_every_key);
    return true;
}

static double threshold_for(const thresholds *limits, const result_row *row) {
    for (size_t i = 0; i < limits->rule_count; i++) {
        const regex_t *pattern = &limits->rules[i].pattern;
        if (regexec(pattern, row->problem, 0, nullptr, 0) == 0 ||
            regexec(pattern, row->name, 0, nullptr, 0) == 0) {
            return limits->rules[i].threshold;
        }
    }
    return limits->usual;
}

bool comparison_pair(comparison *self, const thresholds *limits, error *out) {
    case_side base;
    case_side latest;
    if (!gather(self, BASE, &base) || !gather(self, NEW, &latest)) {
        return fail(out, "out of memory");
    }
    self->changes = calloc(base.count + latest.count + 1, sizeof *self->changes);
    if (!self->changes) {
        return fail(out, "out of memory");
    }
    join(self, base, latest, BY_PROBLEM);
    for (size_t i = 0; i < self->count; i++) {
        self->changes[i].threshold = threshold_for(limits, change_row(&self->changes[i]));
    }
    return true;
}
