#include "results/summary.h"

#include "results/terminal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void log_mean_add(log_mean *mean, double value) {
    if (value > 0) {
        mean->log_sum += log(value);
        mean->count++;
    }
}

double log_mean_value(log_mean mean) {
    return mean.count > 0 ? exp(mean.log_sum / mean.count) : NAN;
}

void log_mean_print(FILE *stream, log_mean mean, int width, int decimals) {
    if (mean.count > 0) {
        fprintf(stream, " %*.*f", width, decimals, log_mean_value(mean));
    } else {
        fprintf(stream, " %*s", width, "-");
    }
}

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
    *self = (summary){0};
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

/* Of the picks of one backend, ISA, setting and family. */
typedef struct {
    const summary_row *example;
    int family;
    log_mean gbps, roof_pct, efficiency_pct;
} score;

static score find_score(const summary *self, int backend, int isa, int setting, int family) {
    score found = {.family = family};
    for (const summary_row *row = self->rows; row < self->rows + self->count; row++) {
        if (row->is_pick && row->backend == backend && row->isa == isa && row->setting == setting &&
            (family == ALL_FAMILIES || row->family == family)) {
            found.example = row;
            log_mean_add(&found.gbps, row->gbps);
            log_mean_add(&found.roof_pct, row->roof_pct);
            log_mean_add(&found.efficiency_pct, row->efficiency_pct);
        }
    }
    return found;
}

typedef void score_visitor(const summary *self, const score *found, bool starts_table, void *sink);

static void visit_scores(const summary *self, score_visitor *visit, void *sink) {
    for (int side = 0; side < self->backends.count * self->isas.count; side++) {
        for (int setting = 0; setting < self->settings.count; setting++) {
            for (int line = 0, visited = 0; line <= self->families.count; line++) {
                const score found =
                    find_score(self, side / self->isas.count, side % self->isas.count, setting,
                               summary_family_at(self, line));
                if (found.example) {
                    visit(self, &found, visited++ == 0, sink);
                }
            }
        }
    }
}

static void print_score(const summary *self, const score *found, bool starts_table, void *stream) {
    const summary_row *example = found->example;
    const bool has_efficiency = found->efficiency_pct.count > 0;
    if (example->backend != summary_subject(self)) {
        return;
    }
    if (starts_table) {
        const char *isa = self->isas.names[example->isa];
        fputs("\nScores of ", stream);
        print_plain(stream, self->backends.names[example->backend], 0);
        fprintf(stream, "%s%s, %s (geometric means)\n", isa[0] ? " on " : "", isa,
                self->settings.names[example->setting]);
        fprintf(stream, "  %-*s %8s %8s %8s%s\n", FAMILY_WIDTH, "family", "problems", "GB/s",
                "roof %", has_efficiency ? " efficiency %" : "");
    }
    fputs("  ", stream);
    print_plain(stream, summary_family_name(self, found->family), FAMILY_WIDTH);
    fprintf(stream, " %8d", found->gbps.count);
    log_mean_print(stream, found->gbps, 8, 1);
    log_mean_print(stream, found->roof_pct, 8, 1);
    if (has_efficiency) {
        log_mean_print(stream, found->efficiency_pct, 12, 1);
    }
    fputc('\n', stream);
}

void summary_print_scores(const summary *self, FILE *stream) {
    visit_scores(self, print_score, stream);
}

static void write_score(const summary *self, const score *found, bool starts_table, void *writer) {
    (void)starts_table;
    tree_begin_map(writer, NULL, TREE_ONE_LINE);
    tree_write(writer, "backend", "%s", self->backends.names[found->example->backend]);
    tree_write(writer, "isa", "%s", self->isas.names[found->example->isa]);
    tree_write(writer, "threads", "%d", found->example->threads);
    tree_write(writer, "cache", "%s", found->example->cold ? "cold" : "warm");
    tree_write(writer, "family", "%s", summary_family_name(self, found->family));
    tree_write(writer, "problems", "%d", found->gbps.count);
    tree_write(writer, "gbps", "%.4f", log_mean_value(found->gbps));
    tree_end_map(writer);
}

void summary_write_scores(const summary *self, tree_writer *writer) {
    tree_begin_list(writer, "scores", TREE_BLOCK);
    visit_scores(self, write_score, writer);
    tree_end_list(writer);
}
