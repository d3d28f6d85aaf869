/* The options that commands share. One table serves the command line, configs and --help. */
#ifndef CLI_SETTINGS_H
#define CLI_SETTINGS_H

#include "machine/ceilings_table.h"
#include "run/options.h"

/* All zeros is the default for everything. */
typedef struct {
    run_options run;
    const char *output; /* Null if not given */
    const char *filter;
    int shard;
    int shard_count;
    bool resume;
    bool quiet;
    ceilings_effort ceilings;
} settings;

enum {
    OPTIONS_OUTPUT = 1 << 0,  /* -o */
    OPTIONS_SELECT = 1 << 1,  /* --filter, --shard */
    OPTIONS_PLACE = 1 << 2,   /* --threads, --pin, --numa, --huge-pages */
    OPTIONS_BACKEND = 1 << 3, /* --backend */
    OPTIONS_CHECK = 1 << 4,   /* --isa, --impl, --cache, --data, --seed, --strict, --timeout... */
    OPTIONS_SESSION = 1 << 5, /* --resume, --quiet */
    OPTIONS_TIME = 1 << 6,    /* --time, --roof, --ceilings */
    OPTIONS_CEILINGS = 1 << 7 /* --ceilings alone */
};

typedef struct {
    const char *name;  /* without dashes; also its key in a config */
    const char *value; /* such as "FILE", for --help; null for a flag */
    const char *help;
    char letter; /* its short form, or 0 */
    unsigned group;
    bool (*apply)(settings *target, const char *text, error *out);
} option;

extern const option shared_options[]; /* ended by {0} */

/* Applies one shared option by name, as ("threads", "1,2"). The text must outlive the settings.
 * A message gives only the cause, for the caller to place. */
bool settings_apply(settings *target, const char *name, const char *text, error *out);

#endif
