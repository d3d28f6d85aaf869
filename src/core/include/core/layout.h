/* Layouts: an order of the axes and, perhaps, inner blocks. */
#ifndef CORE_LAYOUT_H
#define CORE_LAYOUT_H

#include "core/text.h"

/* The largest tensor, in elements, padding and gaps included. Sums of sizes stay far from overflow.
 */
#define MAX_TENSOR_ELEMENTS (INT64_C(1) << 48)

typedef struct {
    int rank;
    int order[RB_MAX_RANK]; /* outermost axis first */
    int block_count;
    rb_block blocks[RB_MAX_BLOCKS];
} layout;

layout layout_row_major(int rank);
layout layout_channels_last(int rank);

/* Reads nchw, nChw16c, acdb, ABx32a16b and the like, in any letter case. Returns null, or what is
 * wrong with the tag. */
const char *layout_parse(slice tag, int rank, layout *result);

/* nchw, nhwc or nChw8c where one of those forms fits, and otherwise the oneDNN tag. */
void layout_add_name(text_buffer *text, const layout *described);
void layout_add_tag(text_buffer *text, const layout *described);

/* Sets the tensor's strides and blocks. False if that would be past MAX_TENSOR_ELEMENTS. */
bool layout_apply(const layout *wanted, rb_tensor *tensor);

/* Whether applying the layout would leave the tensor as it is. */
bool layout_matches(const layout *candidate, const rb_tensor *tensor);

/* A layout that matches the tensor; for a tensor with gaps, the one with the order of its strides.
 */
layout layout_of(const rb_tensor *tensor);
bool tensor_is_dense(const rb_tensor *tensor);

/* What an operand with no layout of its own takes from `leader`: its order, without the blocks on
 * axes along which the operand broadcasts to `output`. */
layout layout_for_operand(layout leader, const rb_tensor *operand, const rb_tensor *output);

#endif
