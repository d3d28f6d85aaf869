/* benchdnn's problem descriptors: `mb2ic16ih7kh3` for pooling, else a shape for each operand,
 * as in `2x3x4:1x3x1`. */
#ifndef BENCHDNN_DESCRIPTOR_H
#define BENCHDNN_DESCRIPTOR_H

#include "driver_options.h"

typedef struct {
    int rank;
    int64_t dims[RB_MAX_RANK];
    int64_t dims1[RB_MAX_RANK]; /* the second operand's; for pooling, the output's spatial sizes */
    rb_window windows[RB_MAX_SPATIAL];
    const char *name; /* as written, quotes and all; it points into the text that was read */
} descriptor;

/* Deduces whatever the text leaves out. A message gives only the cause. */
bool descriptor_parse(const driver *owner, const char *text, descriptor *result, error *out);

/* As a reproducer spells it; `canonical` leaves nothing out. */
void descriptor_write(const driver *owner, const descriptor *described, bool canonical,
                      text_buffer *text);

#endif
