/* Which numbers each element type can hold. */
#ifndef CORE_TYPES_H
#define CORE_TYPES_H

#include <ridgebench/tensor.h>

/* The ends of the finite range. */
double type_lowest(rb_type type);
double type_highest(rb_type type);

/* The nearest value of the type, ties to even; infinite if that is out of range. */
double type_round(rb_type type, double value);

/* Whether storing the value loses nothing but, for a floating-point type, low digits. */
bool type_can_take(rb_type type, double value);

#endif
