/* The options that describe a problem and may be swept: how each is checked and spelled. */
#ifndef BENCHDNN_DRIVER_OPTIONS_H
#define BENCHDNN_DRIVER_OPTIONS_H

#include "drivers.h"
#include "error.h"

typedef struct {
    const char *name;
    /* Checks one item of a comma list, and spells it as a reproducer does. */
    bool (*spell)(const driver *owner, slice item, text_buffer *text, error *out);
} swept_option;

extern const swept_option swept_options[SWEPT_COUNT];

/* Whether oneDNN has a type of this name and ridgebench does not. */
bool is_foreign_type(slice name);

/* The algorithm that a word of --alg, as spelled here, computes going forward; -1 for one of
 * oneDNN's functions that ridgebench lacks. */
int forward_alg(const char *spelled);
const char *benchdnn_alg_name(rb_alg alg);

#endif
