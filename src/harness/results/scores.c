/* The summary's scores, for the terminal and for the run's record. */
#include "results/summary.h"

#include "results/log_mean.h"
#include "results/terminal.h"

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

static void write_score(const summary *self, const score *found, bool, void *writer) {
    tree_begin_map(writer, nullptr, TREE_ONE_LINE);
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
