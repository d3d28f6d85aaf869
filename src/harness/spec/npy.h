/* NumPy's .npy files, to and from dense row-major doubles. */
#ifndef SPEC_NPY_H
#define SPEC_NPY_H

#include "error.h"

#include <stdint.h>
#include <stdio.h>

enum { NPY_MAX_RANK = 32 };

typedef struct {
    int rank;
    int64_t dims[NPY_MAX_RANK];
    int64_t count;
    double *values; /* the caller frees it */
} npy_array;

/* Reads versions 1 to 3, either byte order, C or Fortran order, and every boolean, integer and
 * 16- to 64-bit floating-point type. `name` is for messages. */
bool npy_read(const char *path, npy_array *array, error *out);
bool npy_read_stream(FILE *stream, const char *name, npy_array *array, error *out);

/* Follow it with the values in order, as doubles, which hold every value of every type. */
bool npy_write_header(FILE *stream, int rank, const int64_t dims[]);

#endif
