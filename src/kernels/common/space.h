/* A space is an order in which to visit a tensor's elements, padding included: a number in mixed
 * radix, each of whose digits counts along one logical axis. It makes every layout the same thing
 * to a planner: nChw8c is the digits N, C/8, H, W, C%8. */
#ifndef KERNELS_SPACE_H
#define KERNELS_SPACE_H

#include "common/kernel.h"
#include "common/view.h"

typedef struct {
    int axis;
    int64_t size;
    int64_t weight; /* indices of the axis to one step of the digit */
} digit;

/* Outermost digit first. */
typedef struct {
    int count;
    digit digits[MAX_DIGITS];
} space;

/* The tensor's memory order, without digits of size 1. */
space space_of(const rb_tensor *tensor);
void space_add(space *to, digit added);
void space_append(space *to, const space *inner);
int64_t space_size(const space *of);

/* In elements, for a tensor whose blocks the digit does not cross. */
int64_t digit_stride(const rb_tensor *tensor, digit along);

/* Whether `tensor` can be viewed in the spaces of `lead`: their blocks nest. */
bool blocks_nest(const rb_tensor *lead, const rb_tensor *tensor);
bool same_blocks(const rb_tensor *a, const rb_tensor *b);
bool has_padding(const rb_tensor *tensor);
/* The same elements, row-major and unblocked. */
rb_tensor plain_tensor(const rb_tensor *like);

/* How many elements in a row are evenly spaced in both of two views of one space. */
static inline int64_t common_run(const view *a, const view *b) {
    return common_divisor(a->dims[0].size, b->dims[0].size);
}

/* With `broadcasts`, the tensor's axes of size 1 repeat along the space. */
view view_of(kernel *k, const space *order, const rb_tensor *tensor, bool broadcasts);

#endif
