/* benchdnn's drivers, and those of their options that describe a problem and may be swept. */
#ifndef BENCHDNN_DRIVER_OPTIONS_H
#define BENCHDNN_DRIVER_OPTIONS_H

#include "core/text.h"
#include "error.h"

typedef enum { DRIVER_POOL, DRIVER_BINARY, DRIVER_PRELU, DRIVER_COUNT } driver;

extern const char *const driver_names[DRIVER_COUNT];

/* In the order of a reproducer. A sweep has the same order, except that `inplace` is innermost. */
typedef enum {
    SWEPT_DIR,
    SWEPT_DT,
    SWEPT_SDT,
    SWEPT_DDT,
    SWEPT_TAG,
    SWEPT_STAG,
    SWEPT_DTAG,
    SWEPT_STRIDES,
    SWEPT_ALG,
    SWEPT_MB,
    SWEPT_INPLACE,
    SWEPT_SCALES,
    SWEPT_POST_OPS,
    SWEPT_COUNT
} swept;

typedef struct {
    const char *name;
    const char *defaults[DRIVER_COUNT]; /* NULL for a driver that lacks the option */
    /* Checks one item of a comma list, and spells it as a reproducer does. */
    bool (*spell)(driver owner, slice item, text_buffer *text, error *out);
} swept_option;

extern const swept_option swept_options[SWEPT_COUNT];

/* Whether oneDNN has a type of this name and ridgebench does not. */
bool is_foreign_type(slice name);

#endif
