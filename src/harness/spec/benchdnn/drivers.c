#include "drivers.h"

#define ATTRIBUTES [SWEPT_SCALES] = "", [SWEPT_POST_OPS] = ""

/* Only the binary driver has these. */
#define OWN_PLACES_AND_SCALES                                                                      \
    (MEMBER_BIT(FIELD_DST_LAYOUT) | MEMBER_BIT(FIELD_SRC_STRIDES) |                                \
     MEMBER_BIT(FIELD_SRC1_STRIDES) | MEMBER_BIT(FIELD_DST_STRIDES) | MEMBER_BIT(FIELD_QUANT))

static const driver drivers[] = {
    {.name = "pool",
     .op = RB_POOL,
     .defaults = {[SWEPT_DIR] = "FWD_D",
                  [SWEPT_DT_PAIR] = "f32:f32",
                  [SWEPT_TAG] = "abx",
                  [SWEPT_ALG] = "max",
                  [SWEPT_MB] = "0",
                  ATTRIBUTES},
     .backward = "BWD_D",
     .csv_template = PERF_TEMPLATE("%dir%,%sdt%,%tag%,%alg%,%attr%,%desc%"),
     .lacking = OWN_PLACES_AND_SCALES},
    {.name = "binary",
     .op = RB_BINARY,
     .defaults = {[SWEPT_SDT] = "f32:f32",
                  [SWEPT_DDT] = "f32",
                  [SWEPT_STAG] = "abx:any",
                  [SWEPT_DTAG] = "any",
                  [SWEPT_STRIDES] = "",
                  [SWEPT_ALG] = "add",
                  [SWEPT_INPLACE] = "false",
                  ATTRIBUTES},
     .csv_template = PERF_TEMPLATE("%sdt%,%ddt%,%stag%,%dtag%,%alg%,%attr%,%desc%")},
    {.name = "prelu",
     .op = RB_PRELU,
     .defaults =
         {[SWEPT_DIR] = "FWD_D", [SWEPT_SDT] = "f32:f32", [SWEPT_STAG] = "abx:any", ATTRIBUTES},
     .backward = "BWD_DW",
     .csv_template = PERF_TEMPLATE("%dir%,%sdt%,%stag%,%attr%,%desc%"),
     .lacking = OWN_PLACES_AND_SCALES | MEMBER_BIT(FIELD_INPLACE) | MEMBER_BIT(FIELD_DST_DTYPE) |
                MEMBER_BIT(FIELD_POST_OPS)},
    {.name = "eltwise",
     .op = RB_ELTWISE,
     .defaults = {[SWEPT_DIR] = "FWD_D",
                  [SWEPT_DT] = "f32",
                  [SWEPT_TAG] = "abx",
                  [SWEPT_ALG] = "relu",
                  [SWEPT_ALPHA] = "0",
                  [SWEPT_BETA] = "0",
                  [SWEPT_MB] = "0",
                  [SWEPT_INPLACE] = "false",
                  [SWEPT_DROPOUT] = "",
                  ATTRIBUTES},
     .always_shown = MEMBER_BIT(SWEPT_ALG) | MEMBER_BIT(SWEPT_ALPHA) | MEMBER_BIT(SWEPT_BETA),
     .backward = "BWD_D",
     .csv_template = PERF_TEMPLATE("%dir%,%dt%,%tag%,%alg%,%attr%,%desc%"),
     .lacking = OWN_PLACES_AND_SCALES | MEMBER_BIT(FIELD_DST_DTYPE)},
};
enum { DRIVER_COUNT = sizeof drivers / sizeof *drivers };

const driver *driver_named(slice name) {
    for (const driver *each = drivers; each < drivers + DRIVER_COUNT; each++) {
        if (slice_is(name, each->name)) {
            return each;
        }
    }
    return nullptr;
}

const driver *driver_for(const rb_problem *problem) {
    for (const driver *each = drivers; each < drivers + DRIVER_COUNT; each++) {
        if (each->op == (rb_is_pooling(problem) ? RB_POOL : problem->op)) {
            return each;
        }
    }
    return nullptr;
}
