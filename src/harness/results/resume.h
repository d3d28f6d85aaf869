/* What an earlier, unfinished run has done already. */
#ifndef RESULTS_RESUME_H
#define RESULTS_RESUME_H

#include "results/reader.h"

/* Start from {0}, which has done nothing. */
typedef struct {
    result_set earlier; /* of one file */
    const result_row **sorted;
    size_t *claimed; /* at the first of each group of equal rows, how often it has been asked for */
} resume_index;

bool resume_load(resume_index *index, const char *path, error *out);
void resume_free(resume_index *index);

/* Whether there are rows with this one's problem, name, backend, thread count and cache mode. A
 * suite may hold a problem twice, so each earlier measurement answers only once. */
bool resume_claim(resume_index *index, const result_row *wanted);

#endif
