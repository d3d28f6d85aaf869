/* The names of the rb_relaxation bits, as results and docs/arithmetic.md spell them. */
#ifndef CHECK_RELAXATIONS_H
#define CHECK_RELAXATIONS_H

#include <stdint.h>
#include <stdio.h>

/* Narrowest first: when either of two would excuse a result, the earlier one is named. */
typedef struct {
    uint32_t bit;
    const char *name;
} relaxation;

extern const relaxation relaxation_table[];
extern const int relaxation_count;

/* Such as "ties, one_unit". */
void print_relaxations(FILE *stream, uint32_t bits);

#endif
