/* Turns what a user calls a backend into what the worker loads: "builtin", or a plug-in's path. */
#ifndef CLI_BACKEND_NAMES_H
#define CLI_BACKEND_NAMES_H

#include "run/options.h"

/* Replaces the backends with those of a comma list of names, paths and `all`. */
bool parse_backends(const char *text, run_options *run, error *out);

#endif
