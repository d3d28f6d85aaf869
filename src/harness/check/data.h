/* A problem's input values. Each is a function of the seed and its logical index alone, so they
 * need no memory and do not depend on layouts or threads. They are shaped so that a fault in the
 * operator changes its output; docs/arithmetic.md says how. */
#ifndef CHECK_DATA_H
#define CHECK_DATA_H

#include "check/checker.h"
#include "ref/reference.h"
#include "scramble.h"

typedef enum {
    PATTERN_SPREAD,     /* magnitudes over several octaves, both signs */
    PATTERN_FACTOR,     /* the same, but never zero */
    PATTERN_MODERATE,   /* for a few values that each affect much of the output */
    PATTERN_COMPARED,   /* often equal to the other operand */
    PATTERN_THRESHOLD,  /* the few values that a PATTERN_COMPARED tensor is compared with */
    PATTERN_CONDITION,  /* half are zero */
    PATTERN_COARSE,     /* so that long sums are exact */
    PATTERN_ONE,        /* a factor that changes nothing */
    PATTERN_PLANES,     /* pooling: each plane has a range of its own */
    PATTERN_PEAKS,      /* large maxima: one tap decides each */
    PATTERN_KNIFE_EDGE, /* large averages: any one tap may tip the rounding */
    PATTERN_GIVEN
} data_pattern;

typedef struct {
    const rb_problem *problem;
    const rb_tensor *tensor;
    data_pattern pattern;
    uint64_t key;
    given_values given;
    int least_octave; /* of a magnitude, in stored units */
    int octaves;
    int64_t plane_size; /* these three for the source of a pooling alone */
    double lowest;      /* of the values used */
    double highest;
    double coarse[8];    /* PATTERN_COARSE's values: four magnitudes, each with both signs */
    double special_rate; /* the share of edge values */
} tensor_data;

typedef struct {
    tensor_data tensors[RB_ARG_COUNT];
} problem_data;

void data_plan(problem_data *data, const suite_entry *entry, data_kind kind, uint64_t seed);

/* Stored values, which the tensor's type holds exactly, from logical index `first` in steps. */
void data_values(const tensor_data *data, int64_t first, int64_t step, int64_t count,
                 double *values);
double data_value(const tensor_data *data, int64_t index);

/* A ref_reader over a problem_data. */
void data_read(void *source, rb_arg arg, int64_t first, int64_t count, double *values);

/* Parts of data_values(). The second changes only the elements that are to be special. */
void pooling_values(const tensor_data *data, int64_t first, int64_t step, int64_t count,
                    double *values);
void mix_in_edge_values(const tensor_data *data, int64_t first, int64_t step, int64_t count,
                        double *values);

static inline double truncated(double value, int fraction_bits) {
    return ref_bits_double(ref_double_bits(value) & UINT64_MAX << (52 - fraction_bits));
}

/* From the top 32 bits: in [0, 1). */
static inline double unit_fraction(uint64_t random) {
    return (double)(uint32_t)(random >> 32) * 0x1p-32;
}

#endif
