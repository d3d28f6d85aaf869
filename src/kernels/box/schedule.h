/* What the pass loop takes. A pass pools a box along one or more axes, a vector of results at a
 * time. The planner has worked out where each lane comes from, so borders, strides, dilation, gaps
 * and short rows are all the same to the loop. Offsets count elements, and those into the tables
 * bytes. */
#ifndef KERNELS_BOX_SCHEDULE_H
#define KERNELS_BOX_SCHEDULE_H

#include "box/lanes.h"
#include "common/output.h"

/* Reads sources for a vector of results, in one of three ways:
 *
 *   straight  one tap for every lane, side by side
 *   masked    the same for some of the lanes
 *   pair      one or two vectors, from which each of several shuffles takes a tap for some lanes
 *
 * With SIMD_TWO_PIECES a pair is two halves of one vector, and each serves that half of the
 * results. Its shuffles are of bytes, and give zero in the other lanes. */
typedef struct {
    int32_t offset;
    int32_t number;   /* of a straight move's tap */
    int32_t second;   /* a pair's other offset; the same, if it needs one vector alone */
    int32_t shuffles; /* of a pair */
} pass_move;

/* The moves of one vector of results, in the order above. Each masked move and each shuffle takes
 * the next of the `vectors`: one that is set in its lanes, then their taps' numbers if the form
 * holds numbers, then for a shuffle the lanes to take. */
typedef struct {
    int32_t straight;
    int32_t masked;
    int32_t pairs;
    int32_t vectors;
    pass_move moves[];
} pass_pattern;

enum { BATCH = 4 };

/* Vectors of results that have the same pattern, and are made together. */
typedef struct {
    int32_t pattern;
    int32_t from[BATCH];
    int32_t to[BATCH];
    int32_t factors[BATCH]; /* one for each lane; f32 unless the sums are doubles */
} pass_batch;

typedef struct {
    const pass_batch *batches;
    int32_t count;
    int32_t width;        /* the lanes of each vector that are results */
    uint32_t number_span; /* a route takes a tap if its number is less than this above the tap's */
    bool is_ordered; /* each straight move's winners have later taps than those of the one before */
} pass_schedule;

/* Adding a ruler and taking it away again rounds a quotient to a grid that is coarser than its
 * error, yet finer than its distance from any tie that it is not on. So an exact average that is a
 * tie is seen to be one. That holds for sums of so many bytes, or s32. */
enum { BYTE_RULER_TAPS = 1 << 12, S32_RULER_TAPS = 1 << 15 };
static constexpr float BYTE_RULER = 0x1.8p10F;
static constexpr double S32_RULER = 0x1.8p34;

/* What a pass does with its sums and their factors. */
typedef enum {
    SCALE_NONE,
    SCALE_MULTIPLY,
    SCALE_EXACTLY, /* and rounds by a ruler */
    SCALE_DIVIDE   /* and multiplies by `scale` */
} box_scaling;

/* How a pass takes its lanes to elements, or to TYPE_LANES. */
typedef struct {
    output_format stored;
    box_scaling scaling;
    float scale;
    bool fits; /* doubles are averages of s32 that need nothing but rounding */
    /* Keys of the type `recast` can become f32, less their zero point and times their factors. A
     * factor of 0 then stands for `empty`. */
    bool recasts;
    rb_type recast;
    int32_t recast_zero_point;
    float empty;
} box_output;

/* The sources of the tile to come, of which each batch prefetches some lines. */
typedef struct {
    uintptr_t next;
    uintptr_t end;
    uintptr_t batch_bytes;
} box_prefetch;

/* One pass over one tile. In a box, numbers are laid out as the values are, in lanes of the same
 * size. */
typedef struct box_pass {
    pass_schedule schedule;
    const char *tables;
    lane_form form;
    rb_type type; /* of the sources */
    int32_t zero_point;
    int number_size; /* of results that go to a workspace; else 0 */
    const char *from;
    const char *workspace; /* the numbers of routes that start in a tensor */
    int64_t box_numbers;   /* bytes from a box's values to its numbers */
    char *to;              /* Null if only the numbers are wanted */
    char *to_numbers;
    box_output output;
    box_prefetch *ahead; /* may be null */
} box_pass;

/* Bytes are made of 16-bit sums in two halves, the even lanes and the odd. Their factors are listed
 * in that order. */
static inline bool splits_words(lane_form form, rb_type stored) {
    return form == SUMS_16 && is_byte_integer(stored);
}

#endif
