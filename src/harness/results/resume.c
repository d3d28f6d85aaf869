#include "results/resume.h"

#include <stdlib.h>
#include <string.h>

static int compare_rows(const result_row *a, const result_row *b) {
    int order = strcmp(a->problem, b->problem);
    order = order ? order : strcmp(a->name, b->name);
    order = order ? order : strcmp(a->backend, b->backend);
    order = order ? order : strcmp(a->cache, b->cache);
    return order ? order : (a->threads > b->threads) - (a->threads < b->threads);
}

static int compare_pointers(const void *left, const void *right) {
    return compare_rows(*(const result_row *const *)left, *(const result_row *const *)right);
}

bool resume_load(resume_index *index, const char *path, error *out) {
    if (!results_load(path, &index->earlier, out)) {
        return false;
    }
    const result_file *file = index->earlier.files;
    index->sorted = calloc(file->count + 1, sizeof(const result_row *));
    index->claimed = calloc(file->count + 1, sizeof *index->claimed);
    if (!index->sorted || !index->claimed) {
        return fail(out, "out of memory");
    }
    for (size_t i = 0; i < file->count; i++) {
        index->sorted[i] = &file->rows[i];
    }
    qsort(index->sorted, file->count, sizeof(const result_row *), compare_pointers);
    return true;
}

void resume_free(resume_index *index) {
    results_free(&index->earlier);
    free(index->sorted);
    free(index->claimed);
    *index = (resume_index){};
}

static size_t first_not_before(const resume_index *index, size_t count, const result_row *wanted) {
    size_t low = 0;
    for (size_t high = count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (compare_rows(index->sorted[middle], wanted) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

bool resume_claim(resume_index *index, const result_row *wanted) {
    if (!index->sorted) {
        return false;
    }
    const size_t count = index->earlier.files->count;
    const size_t first = first_not_before(index, count, wanted);
    /* Each measurement left one row for each ISA's pick. */
    size_t measurements = 0;
    for (size_t i = first; i < count && compare_rows(index->sorted[i], wanted) == 0; i++) {
        measurements += index->sorted[i]->variant == 0 &&
                        strcmp(index->sorted[i]->isa, index->sorted[first]->isa) == 0;
    }
    return measurements > 0 && index->claimed[first]++ < measurements;
}
