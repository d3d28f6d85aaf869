#include "compare/writers.h"
#include "results/csv.h"

#include <math.h>

static void write_text(FILE *stream, const char *text) {
    csv_write_text(stream, text);
    fputc(',', stream);
}

static void write_number(FILE *stream, double value) {
    if (isfinite(value)) {
        fprintf(stream, "%.6g", value);
    }
    fputc(',', stream);
}

static void write_change(FILE *stream, const change *item) {
    const result_row *row = change_row(item);
    write_text(stream, row->problem);
    write_text(stream, row->name);
    write_text(stream, row->backend);
    write_text(stream, row->isa);
    write_number(stream, row->variant == NO_COUNT ? NAN : (double)row->variant);
    write_number(stream, row->threads == NO_COUNT ? NAN : (double)row->threads);
    write_text(stream, row->cache);
    write_text(stream, change_name(item->kind));
    write_number(stream, 100 * expm1(item->log_ratio.centre));
    write_number(stream, isfinite(item->log_ratio.low) ? 100 * expm1(item->log_ratio.low) : NAN);
    write_number(stream, 100 * expm1(item->log_ratio.high));
    write_number(stream, 100 * item->threshold);
    write_number(stream, item->samples);
    for (int side = 0; side < SIDES; side++) {
        write_number(stream, item->sides[side].microseconds);
    }
    for (int side = 0; side < SIDES; side++) {
        write_text(stream, item->sides[side].row ? item->sides[side].row->impl : "");
    }
    csv_write_text(stream, item->note);
    fputs("\r\n", stream);
}

void write_change_csv(FILE *stream, const comparison *self) {
    fputs("problem,name,backend,isa,variant,threads,cache,verdict,change_pct,low_pct,high_pct,"
          "threshold_pct,samples,base_us,new_us,base_impl,new_impl,note\r\n",
          stream);
    for (size_t i = 0; i < self->count; i++) {
        write_change(stream, &self->changes[i]);
    }
}
