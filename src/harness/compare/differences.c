#include "compare/comparison.h"

#include <inttypes.h>
#include <string.h>

/* Of each thing that differs, the first example stands for all. */
static void notice(comparison *self, const char *what, const char *base, const char *latest) {
    if (strcmp(base, latest) == 0 || !base[0] || !latest[0] || self->notice_count == MAX_NOTICES) {
        return;
    }
    char *text = self->notices[self->notice_count];
    const int opening = snprintf(text, sizeof *self->notices, "%.60s differs: ", what);
    for (int i = 0; i < self->notice_count; i++) {
        if (strncmp(self->notices[i], text, (size_t)opening) == 0) {
            return;
        }
    }
    snprintf(text + opening, sizeof *self->notices - (size_t)opening, "%.100s -> %.100s", base,
             latest);
    self->notice_count++;
}

static void notice_rows(comparison *self, const result_row *base, const result_row *latest) {
    notice(self, "host", base->host, latest->host);
    notice(self, "cpu", base->cpu, latest->cpu);
    notice(self, "backend", base->backend, latest->backend);
    notice(self, "isa", base->isa, latest->isa);
    notice(self, "cache", base->cache, latest->cache);
    if (base->threads == latest->threads) {
        notice(self, "cpus", base->cpus, latest->cpus);
        return;
    }
    char threads[SIDES][24];
    snprintf(threads[BASE], sizeof *threads, "%" PRId64, base->threads);
    snprintf(threads[NEW], sizeof *threads, "%" PRId64, latest->threads);
    notice(self, "threads", threads[BASE], threads[NEW]);
}

/* These differ in every run, or have been read from the rows. */
static bool is_beside_the_point(const char *key) {
    const char *const keys[] = {"load", "steal_pct", "other_load_pct", "host", "cpu"};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        if (strcmp(key, keys[i]) == 0) {
            return true;
        }
    }
    return false;
}

static void notice_records(comparison *self, const tree_node *base, const tree_node *latest) {
    const char *const sections[] = {"machine", "method", "build", "backends"};
    for (size_t i = 0; i < sizeof sections / sizeof *sections; i++) {
        const tree_node *section = tree_find(base, sections[i]);
        for (size_t j = 0; section && section->kind == TREE_MAP && j < section->count; j++) {
            const char *key = section->keys[j]->text;
            const tree_node *other = tree_find(tree_find(latest, sections[i]), key);
            if (other && !is_beside_the_point(key)) {
                char what[64];
                snprintf(what, sizeof what, "%s.%s", sections[i], key);
                notice(self, what, section->items[j]->text, other->text);
            }
        }
    }
}

void comparison_notice_differences(comparison *self) {
    for (size_t i = 0; i < self->count; i++) {
        const case_side *sides = self->changes[i].sides;
        for (size_t j = 0; sides[NEW].row && j < sides[BASE].count; j++) {
            notice_rows(self, sides[BASE].first[j].row, sides[NEW].row);
        }
        for (size_t j = 0; sides[BASE].row && j < sides[NEW].count; j++) {
            notice_rows(self, sides[BASE].row, sides[NEW].first[j].row);
        }
    }
    const result_set *sets = self->results;
    for (size_t base = 0; base < sets[BASE].count; base++) {
        for (size_t latest = 0; latest < sets[NEW].count; latest++) {
            notice_records(self, sets[BASE].files[base].meta, sets[NEW].files[latest].meta);
        }
    }
}
