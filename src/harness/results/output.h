/* The CSV that a run writes. Whatever happens to the run, the file holds only whole rows. */
#ifndef RESULTS_OUTPUT_H
#define RESULTS_OUTPUT_H

#include "error.h"
#include "results/row.h"

#include <limits.h>
#include <sys/types.h>

typedef struct {
    char path[PATH_MAX]; /* empty when closed */
    int descriptor;
    bool is_file; /* rather than a pipe or a device, which have no .meta.yaml */
    off_t size;
} output;

/* In the pattern %h is the host, %r the shard and %% a percent sign; "-" is standard output and ""
 * a new file in results/. It leaves an existing file as it is, and refuses one that another run is
 * writing. */
bool output_open(output *file, const char *pattern, const char *host, int shard, error *out);

/* Either empties the file and writes the header, or goes on after its last whole row. */
bool output_start_afresh(output *file, error *out);
bool output_go_on(output *file, error *out);

/* All of the rows or none, in one write. */
bool output_append(output *file, const result_row rows[], size_t count, error *out);

bool output_close(output *file, error *out);

#endif
