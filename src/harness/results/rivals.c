/* The parts of the summary that compare rows which were timed together. */
#include "results/summary.h"

#include "results/log_mean.h"
#include "results/terminal.h"

#include <math.h>
#include <string.h>

enum { WORST_SHOWN = 8, MOST_RIVALS = 16, RIVAL_WIDTH = 8 };

/* A rival slower than this many stream loops has only scalar code, and would flatter a mean. */
static constexpr double contested_within = 20;
static constexpr double good_pick_within = 1.1;

typedef struct {
    const summary_row *first;
    const summary_row *end;
} group;

/* Start from {0}. False after the last. */
static bool next_group(const summary *self, group *rows) {
    const summary_row *last = self->rows + self->count;
    rows->first = rows->end ? rows->end : self->rows;
    if (rows->first == last) {
        return false;
    }
    for (rows->end = rows->first + 1; rows->end < last && !rows->end->starts_group;) {
        rows->end++;
    }
    return true;
}

/* The fastest pick of one backend, or of all the others. Null if there is none. */
static const summary_row *fastest(group rows, int backend, bool of_others) {
    const summary_row *best = nullptr;
    for (const summary_row *row = rows.first; row < rows.end; row++) {
        if (row->is_pick && (row->backend != backend) == of_others &&
            (!best || row->median_us < best->median_us)) {
            best = row;
        }
    }
    return best;
}

/* The rows with the lowest speed against another row, lowest first. */
typedef struct {
    int count;
    struct {
        const summary_row *row;
        const summary_row *rival;
        double speed;
    } items[WORST_SHOWN + 1];
} worst_list;

static void consider(worst_list *worst, const summary_row *row, const summary_row *rival) {
    const double speed = rival->median_us / row->median_us;
    int place = worst->count;
    for (; place > 0 && speed < worst->items[place - 1].speed; place--) {
        worst->items[place] = worst->items[place - 1];
    }
    worst->items[place].row = row;
    worst->items[place].rival = rival;
    worst->items[place].speed = speed;
    worst->count += worst->count < WORST_SHOWN;
}

static void print_worst(const summary *self, const worst_list *worst, FILE *stream) {
    for (int i = 0; i < worst->count; i++) {
        const summary_row *row = worst->items[i].row;
        const summary_row *rival = worst->items[i].rival;
        fprintf(stream, "  %6.2f of ", worst->items[i].speed);
        print_plain(stream,
                    rival->backend == row->backend ? rival->impl
                                                   : self->backends.names[rival->backend],
                    RIVAL_WIDTH);
        fprintf(stream, isnan(row->roof_pct) ? "  " : " %4.0f%% of roof  ", row->roof_pct);
        print_plain(stream, row->problem, 0);
        fputc('\n', stream);
    }
}

static int rival_count(const summary *self) {
    return self->backends.count < MOST_RIVALS ? self->backends.count : MOST_RIVALS;
}

typedef struct {
    int problems;
    log_mean speed[MOST_RIVALS];
    log_mean subject_roof_pct;
} standing;

static void add_standing(const summary *self, group rows, int subject, standing *total) {
    total->problems++;
    for (int backend = 0; backend < rival_count(self); backend++) {
        const summary_row *own = fastest(rows, backend, false);
        const summary_row *rival = fastest(rows, backend, true);
        if (own && rival) {
            log_mean_add(&total->speed[backend], rival->median_us / own->median_us);
        }
        if (own && backend == subject) {
            log_mean_add(&total->subject_roof_pct, own->roof_pct);
        }
    }
}

static void print_standings(const summary *self, int setting, int family, FILE *stream) {
    const int subject = summary_subject(self);
    standing halves[2] = {{0}}; /* contested, and the rest */
    for (group rows = {}; next_group(self, &rows);) {
        if (rows.first->setting == setting &&
            (family == ALL_FAMILIES || rows.first->family == family)) {
            const summary_row *rival = fastest(rows, subject, true);
            const bool uncontested = !rival || !fastest(rows, subject, false) ||
                                     rival->median_us >= contested_within * rival->stream_us;
            add_standing(self, rows, subject, &halves[uncontested]);
        }
    }
    fputs("  ", stream);
    print_plain(stream, summary_family_name(self, family), FAMILY_WIDTH);
    for (int half = 0; half < 2; half++) {
        fprintf(stream, " |%10d", halves[half].problems);
        for (int backend = 0; backend < rival_count(self); backend++) {
            const int width = (int)strlen(self->backends.names[backend]);
            log_mean_print(stream, halves[half].speed[backend], width > 7 ? width : 7, 2);
        }
        log_mean_print(stream, halves[half].subject_roof_pct, 6, 0);
    }
    fputc('\n', stream);
}

static void print_rival_header(const summary *self, int setting, FILE *stream) {
    fprintf(stream, "\nSpeed against the fastest other backend, %s (geometric means)\n",
            self->settings.names[setting]);
    fprintf(stream, "  %-*s", FAMILY_WIDTH, "family");
    for (int half = 0; half < 2; half++) {
        fprintf(stream, " |%10s", half == 0 ? "contested" : "the rest");
        for (int backend = 0; backend < rival_count(self); backend++) {
            const int width = (int)strlen(self->backends.names[backend]);
            fprintf(stream, " %*s", width < 7 ? 7 - width : 0, "");
            print_plain(stream, self->backends.names[backend], 0);
        }
        fputs(" roof %", stream);
    }
    fputc('\n', stream);
}

void summary_print_rivals(const summary *self, FILE *stream) {
    const int subject = summary_subject(self);
    for (int setting = 0; setting < self->settings.count && self->backends.count > 1; setting++) {
        print_rival_header(self, setting, stream);
        for (int line = 0; line <= self->families.count; line++) {
            print_standings(self, setting, summary_family_at(self, line), stream);
        }
        worst_list worst = {};
        for (group rows = {}; next_group(self, &rows);) {
            const summary_row *own = fastest(rows, subject, false);
            const summary_row *rival = fastest(rows, subject, true);
            if (own && rival && own->setting == setting) {
                consider(&worst, own, rival);
            }
        }
        fputs("Worst rows of ", stream);
        print_plain(stream, self->backends.names[subject], 0);
        fputs(", whose share of the roof is shown above\n", stream);
        print_worst(self, &worst, stream);
    }
}

/* Null if the pick had no other variant to be measured against. */
static const summary_row *best_other_variant(group rows, const summary_row *pick) {
    const summary_row *best = nullptr;
    for (const summary_row *row = rows.first; row < rows.end; row++) {
        if (!row->is_pick && row->backend == pick->backend && row->isa == pick->isa &&
            (!best || row->median_us < best->median_us)) {
            best = row;
        }
    }
    return best;
}

static void print_picks_of(const summary *self, int setting, FILE *stream) {
    int choices = 0;
    int good = 0;
    worst_list worst = {};
    for (group rows = {}; next_group(self, &rows);) {
        for (const summary_row *pick = rows.first; pick < rows.end; pick++) {
            const summary_row *other = pick->is_pick && pick->setting == setting
                                           ? best_other_variant(rows, pick)
                                           : nullptr;
            choices += other != nullptr;
            if (other && pick->median_us <= good_pick_within * other->median_us) {
                good++;
            } else if (other) {
                consider(&worst, pick, other);
            }
        }
    }
    if (choices > 0) {
        fprintf(stream,
                "\nThe pick is within 10%% of the best variant on %d of %d rows (%.0f%%), %s\n",
                good, choices, 100.0 * good / choices, self->settings.names[setting]);
        print_worst(self, &worst, stream);
    }
}

void summary_print_picks(const summary *self, FILE *stream) {
    for (int setting = 0; setting < self->settings.count; setting++) {
        print_picks_of(self, setting, stream);
    }
}
