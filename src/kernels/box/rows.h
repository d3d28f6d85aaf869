/* What the loops that fill and empty a box take: rows of contiguous elements in a tensor, and where
 * their lanes lie in the box. */
#ifndef KERNELS_BOX_ROWS_H
#define KERNELS_BOX_ROWS_H

#include "box/lanes.h"
#include "common/output.h"

/* Sums are loaded as (stored - zero_point) * factor, and stored as sum * factor. */
typedef struct {
    lane_form form;
    output_format stored; /* loading uses only its type and zero point */
    double factor;        /* unless each lane has its own */
    /* Stored sums only. Adding this number and taking it away again removes a factor's rounding
     * error, so that an exact average that is a tie is seen to be one. */
    double ruler;
    float divided_scale; /* if not 0, factors are divisors, and this follows them */
    bool marks_empty;    /* a factor of 0 then stands for `empty` */
    float empty;
    /* Stored keys only. If not 0, it is their taps' numbers that are stored, in this many bytes. */
    int number_size;
} box_conversion;

/* Whole vectors are read and written in the box, even at the end of a row. */
typedef struct box_rows {
    const box_conversion *how;
    char *tensor;
    char *box;
    const char *factors; /* NULL, or laid out as the box; f32 unless the sums are doubles */
    int64_t rows;
    int64_t length;
    int64_t tensor_pitch; /* elements */
    int64_t box_pitch;
} box_rows;

static inline int factor_size(lane_form form) {
    return form == SUMS_F64 ? 8 : 4;
}

#endif
