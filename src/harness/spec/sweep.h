/* The cross product behind every front end: keys, each with its choices, indexed without being
 * written out. */
#ifndef SPEC_SWEEP_H
#define SPEC_SWEEP_H

#include "arena.h"

#include <stdint.h>

/* A fuzzer learns nothing from a long sweep, and would spend minutes on it. */
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
enum { MAX_PROBLEMS = 500 };
#else
enum { MAX_PROBLEMS = 5000000 };
#endif

enum { SWEEP_NUMBER_SIZE = 24 };

/* One value, or a range of whole numbers. */
typedef struct {
    position where;
    const char *text; /* Null for a range */
    int64_t from;
    int64_t step;
    int64_t offset; /* of its first value along the axis */
} choice;

typedef struct {
    int key; /* the front end's own */
    position where;
    choice *choices;
    size_t choice_count;
    int64_t size;
} sweep_axis;

/* Both copy nothing: text must outlive the axis. */
bool axis_add(sweep_axis *axis, arena *memory, const char *text, position where, error *out);
bool axis_add_range(sweep_axis *axis, arena *memory, choice range, int64_t count, error *out);

/* Adds the size of the axes' product to `total`; refuses, at `where`, to pass MAX_PROBLEMS. */
bool sweep_count(const sweep_axis *const axes[], size_t axis_count, position where, int64_t *total,
                 error *out);

typedef struct {
    const char *text;
    position where;
    char number[SWEEP_NUMBER_SIZE]; /* what `text` points to, for a value of a range */
} picked_value;

/* Combination `index`, where the last axis varies fastest. Fills picked[key] for each axis. */
void sweep_pick(const sweep_axis *const axes[], size_t axis_count, int64_t index,
                picked_value picked[]);

#endif
