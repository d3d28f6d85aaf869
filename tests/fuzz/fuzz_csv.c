#include "fuzz.h"

#include "results/csv.h"
#include "results/reader.h"

#include <string.h>

static void require_same_rows(const result_file *first, const result_file *second) {
    if (first->count != second->count) {
        abort();
    }
    for (size_t i = 0; i < first->count; i++) {
        const result_row *a = &first->rows[i];
        const result_row *b = &second->rows[i];
        if (strcmp(a->name, b->name) != 0 || strcmp(a->note, b->note) != 0 ||
            a->status != b->status || a->bytes != b->bytes) {
            abort();
        }
    }
}

/* Whatever was read can be written, and then reads back the same. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    result_set set = {};
    error cause;
    if (results_parse("fuzz.csv", (const char *)data, size, &set, &cause)) {
        char *text = nullptr;
        size_t length = 0;
        FILE *stream = open_memstream(&text, &length);
        csv_write_header(stream);
        for (size_t i = 0; i < set.files->count; i++) {
            csv_write_row(stream, &set.files->rows[i]);
        }
        fclose(stream);
        if (!results_parse("again.csv", text, length, &set, &cause)) {
            fprintf(stderr, "%s\n", cause.text);
            abort();
        }
        require_same_rows(&set.files[0], &set.files[1]);
        free(text);
    }
    results_free(&set);
    return 0;
}
