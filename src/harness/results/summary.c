#include "results/summary.h"

#include <stdlib.h>
#include <string.h>

/* -1 when out of memory. */
static int name_index(name_list *list, const char *name, size_t length) {
    for (int i = 0; i < list->count; i++) {
        if (strncmp(list->names[i], name, length) == 0 && list->names[i][length] == '\0') {
            return i;
        }
    }
    char **names = reallocarray(list->names, (size_t)list->count + 1, sizeof *names);
    if (!names) {
        return -1;
    }
    list->names = names;
    names[list->count] = strndup(name, length);
    return names[list->count] ? list->count++ : -1;
}

static void free_names(name_list *list) {
    for (int i = 0; i < list->count; i++) {
        free(list->names[i]);
    }
    free(list->names);
}

/* A group ends with its problem or setting, or when the same problem comes a second time. */
static bool starts_group(const summary *self, const summary_row *next) {
    for (size_t i = self->count; i-- > 0;) {
        const summary_row *row = &self->rows[i];
        if (row->setting != next->setting || strcmp(row->problem, next->problem) != 0 ||
            (next->is_pick && row->backend == next->backend && row->isa == next->isa)) {
            return true;
        }
        if (row->starts_group) {
            return false;
        }
    }
    return true;
}

static bool index_names(summary *self, const result_row *row, summary_row *kept) {
    const size_t family_length = row_family_length(row);
    const char *isa = strcmp(row->backend, "builtin") == 0 ? row->isa : "";
    char setting[64];
    snprintf(setting, sizeof setting, "%d thread%s, %s cache", kept->threads,
             kept->threads == 1 ? "" : "s", kept->cold ? "cold" : "warm");
    kept->family = family_length > 0 ? name_index(&self->families, row->name, family_length)
                                     : name_index(&self->families, row->op, strlen(row->op));
    kept->backend = name_index(&self->backends, row->backend, strlen(row->backend));
    kept->isa = name_index(&self->isas, isa, strlen(isa));
    kept->setting = name_index(&self->settings, setting, strlen(setting));
    return kept->family >= 0 && kept->backend >= 0 && kept->isa >= 0 && kept->setting >= 0;
}

bool summary_add(summary *self, const result_row *row) {
    if (!row_is_timed(row)) {
        return true;
    }
    if (self->count == self->room) {
        summary_row *rows = reallocarray(self->rows, 2 * self->room + 64, sizeof *rows);
        if (!rows) {
            return false;
        }
        self->rows = rows;
        self->room = 2 * self->room + 64;
    }
    summary_row kept = {.problem = strdup(row->problem),
                        .impl = strdup(row->impl),
                        .threads = (int)row->threads,
                        .cold = strcmp(row->cache, "cold") == 0,
                        .is_pick = row->variant <= 0,
                        .median_us = row->median_us,
                        .stream_us = row->stream_us,
                        .gbps = row->gbps,
                        .roof_pct = row->roof_pct,
                        .efficiency_pct = row->efficiency_pct};
    if (!kept.problem || !kept.impl || !index_names(self, row, &kept)) {
        free(kept.problem);
        free(kept.impl);
        return false;
    }
    kept.starts_group = starts_group(self, &kept);
    self->rows[self->count++] = kept;
    return true;
}

void summary_free(summary *self) {
    for (size_t i = 0; i < self->count; i++) {
        free(self->rows[i].problem);
        free(self->rows[i].impl);
    }
    free(self->rows);
    free_names(&self->families);
    free_names(&self->backends);
    free_names(&self->isas);
    free_names(&self->settings);
    *self = (summary){};
}

int summary_subject(const summary *self) {
    for (int backend = 0; backend < self->backends.count; backend++) {
        if (strcmp(self->backends.names[backend], "builtin") == 0) {
            return backend;
        }
    }
    return 0;
}

int summary_family_at(const summary *self, int line) {
    return line < self->families.count ? line : ALL_FAMILIES;
}

const char *summary_family_name(const summary *self, int family) {
    return family == ALL_FAMILIES ? "all" : self->families.names[family];
}
