/* Holds one SIMD header to the contract in simd/simd.h. All files here but main.c are compiled for
 * that header. Each check ends the program at its first fault. */
#ifndef TESTS_ISA_CONFORMANCE_H
#define TESTS_ISA_CONFORMANCE_H

#include "support.h"

#include <math.h>
#include <string.h>

void check_memory();
void check_floats();
void check_integers();
void check_conversions();
void check_functions();

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

/* Any NaN is as good as another, but zeros must agree in sign. */
static inline bool same_float(float a, float b) {
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

static inline float float_of_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

#endif
