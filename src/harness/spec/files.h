/* Input files and their paths. */
#ifndef SPEC_FILES_H
#define SPEC_FILES_H

#include "arena.h"

enum { MAX_INPUT_BYTES = 256 << 20 };

/* The whole file with a terminator after it, which the caller frees. A path of "-" is standard
 * input. */
char *read_whole_file(const char *path, size_t *length, error *out);

/* How messages name the file. */
const char *file_label(const char *path);

/* `path` itself if it is absolute, and otherwise that path from the folder that holds `neighbour`.
 */
char *path_beside(arena *memory, const char *neighbour, const char *path);

#endif
