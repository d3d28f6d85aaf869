#include "files.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *file_label(const char *path) {
    return strcmp(path, "-") == 0 ? "<stdin>" : path;
}

/* Returns 0 or an errno value. */
static int copy_stream(FILE *from, FILE *to) {
    char block[1 << 16];
    size_t total = 0;
    while (!feof(from)) {
        const size_t count = fread(block, 1, sizeof block, from);
        total += count;
        if (total > MAX_INPUT_BYTES) {
            return EFBIG;
        }
        if (ferror(from) || fwrite(block, 1, count, to) != count) {
            return errno != 0 ? errno : EIO;
        }
    }
    return 0;
}

char *read_whole_file(const char *path, size_t *length, error *out) {
    char *text = nullptr;
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    FILE *copy = file != nullptr ? open_memstream(&text, length) : nullptr;
    int cause = copy != nullptr ? copy_stream(file, copy) : errno;
    if (copy != nullptr && fclose(copy) != 0) {
        cause = errno;
    }
    if (file != nullptr && file != stdin) {
        fclose(file);
    }
    if (cause == 0) {
        return text;
    }
    free(text);
    fail(out, "%s: cannot read it: %s", file_label(path),
         cause == EFBIG ? "it is past the limit of 256 MiB" : strerror(cause));
    return nullptr;
}

char *path_beside(arena *memory, const char *neighbour, const char *path) {
    const char *slash = strrchr(neighbour, '/');
    const int folder = path[0] == '/' || slash == nullptr ? 0 : (int)(slash + 1 - neighbour);
    const size_t size = (size_t)folder + strlen(path) + 1;
    char *joined = arena_take(memory, size, 1);
    if (joined != nullptr) {
        snprintf(joined, size, "%.*s%s", folder, neighbour, path);
    }
    return joined;
}
