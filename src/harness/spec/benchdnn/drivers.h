/* benchdnn's drivers: all that tells one from another is its row in drivers.c. */
#ifndef BENCHDNN_DRIVERS_H
#define BENCHDNN_DRIVERS_H

#include "core/fields.h"
#include "core/text.h"

/* The options that describe a problem, in the order of a reproducer. A sweep has the same order,
 * except that `inplace` is innermost. */
typedef enum {
    SWEPT_DIR,
    SWEPT_DT,
    SWEPT_DT_PAIR, /* also spelled --dt */
    SWEPT_SDT,
    SWEPT_DDT,
    SWEPT_TAG,
    SWEPT_STAG,
    SWEPT_DTAG,
    SWEPT_STRIDES,
    SWEPT_ALG,
    SWEPT_ALPHA,
    SWEPT_BETA,
    SWEPT_MB,
    SWEPT_INPLACE,
    SWEPT_SCALES,
    SWEPT_POST_OPS,
    SWEPT_DROPOUT,
    SWEPT_COUNT
} swept;

#define MEMBER_BIT(enumerator) (UINT64_C(1) << (enumerator))

typedef struct {
    const char *name;
    rb_op op;                          /* its keys decide the form of a descriptor */
    const char *defaults[SWEPT_COUNT]; /* Null for an option that it lacks */
    uint64_t always_shown;             /* options that a reproducer spells even at their default */
    const char *backward;              /* its --dir for a backward pass */
    const char *csv_template;          /* what --perf-template=csv means */
    uint64_t lacking;                  /* fields that benchdnn itself cannot run with this driver */
} driver;

#define PERF_TEMPLATE(problem)                                                                     \
    "perf,%engine%,%impl%,%name%," problem ",%Gops%,%+ctime%,%-time%,%-Gflops%,%0time%,%0Gflops%"

/* For messages and help. */
#define DRIVER_OPTIONS "--pool, --binary, --prelu, --eltwise"

/* Both give null if there is none. */
const driver *driver_named(slice name);
const driver *driver_for(const rb_problem *problem);

#endif
