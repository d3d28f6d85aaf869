/* Finds what ships with the program, relative to the executable: PREFIX/share/ridgebench and
 * PREFIX/lib/ridgebench for an installed PREFIX/bin/ridgebench, and the same two paths inside the
 * build folder for a program that runs from there. */
#ifndef SPEC_SHIPPED_H
#define SPEC_SHIPPED_H

#include "error.h"

typedef enum { SHIPPED_SUITES, SHIPPED_CONFIGS, SHIPPED_PLUGINS } shipped_kind;

/* The folder's path, which the caller frees; null if there is no such folder. */
char *shipped_folder(shipped_kind kind);

/* The path of a shipped suite or config (NAME.yaml) or plug-in (NAME.so), which the caller frees.
 * Null if there is none, with a message that suggests those there are. */
char *shipped_find(shipped_kind kind, const char *name, error *out);

#endif
