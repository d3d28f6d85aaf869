/* A tensor's element type, logical shape and place in memory. */
#ifndef RIDGEBENCH_TENSOR_H
#define RIDGEBENCH_TENSOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { RB_MAX_RANK = 6, RB_MAX_BLOCKS = 4 };

typedef enum {
    RB_F32,
    RB_F16,
    RB_BF16,
    RB_S32,
    RB_S8,
    RB_U8,
    RB_F8_E5M2,
    RB_F8_E4M3,
    RB_TYPE_COUNT
} rb_type;

/* What a kernel does with a tensor. */
typedef enum {
    RB_UNUSED,
    RB_READ,
    RB_WRITE,
    RB_READ_WRITE,  /* the output of a problem with a `sum` post-op */
    RB_READ_AT_BIND /* backward max pooling's source, from which a backend makes its workspace */
} rb_access;

typedef struct {
    int32_t axis;
    int32_t size;
} rb_block;

/* Axes are logical (N, C, then spatial), whatever the layout.
 *
 * Without blocks, an element lies at the sum of index[axis] * strides[axis]. With them, the
 * innermost memory is a dense tile of `blocks`, outermost first, and the strides step from tile to
 * tile: nChw8c has the one block {1, 8}. A blocked axis is padded to whole tiles. That padding is
 * zero in an input, and a kernel must write zeros to it in an output. Gaps that wider strides leave
 * are not part of the tensor: a kernel neither writes them nor lets them affect a result. */
typedef struct {
    rb_access access;
    rb_type type;
    int32_t rank;
    int32_t block_count;
    int64_t dims[RB_MAX_RANK];
    int64_t strides[RB_MAX_RANK]; /* in elements */
    rb_block blocks[RB_MAX_BLOCKS];
    /* A stored value means scale * (stored - zero_point). The scale is positive and finite. The
     * zero point is a value of the type, and 0 for floating-point types. */
    float scale;
    int32_t zero_point;
} rb_tensor;

static inline size_t rb_type_size(rb_type type) {
    if (type == RB_F32 || type == RB_S32) {
        return 4;
    }
    return type == RB_F16 || type == RB_BF16 ? 2 : 1;
}

static inline bool rb_type_is_integer(rb_type type) {
    return type == RB_S32 || type == RB_S8 || type == RB_U8;
}

/* Logical elements, without padding. */
static inline int64_t rb_tensor_elements(const rb_tensor *tensor) {
    int64_t elements = 1;
    for (int axis = 0; axis < tensor->rank; axis++) {
        elements *= tensor->dims[axis];
    }
    return elements;
}

/* How many indices of an axis one tile holds: 1 unless the axis is blocked. */
static inline int64_t rb_tensor_tile(const rb_tensor *tensor, int axis) {
    int64_t tile = 1;
    for (int block = 0; block < tensor->block_count; block++) {
        if (tensor->blocks[block].axis == axis) {
            tile *= tensor->blocks[block].size;
        }
    }
    return tile;
}

static inline int64_t rb_tensor_padded_dim(const rb_tensor *tensor, int axis) {
    const int64_t tile = rb_tensor_tile(tensor, axis);
    return (tensor->dims[axis] + tile - 1) / tile * tile;
}

/* One axis's share of an element's offset, in elements. The offset is the sum over all axes. */
static inline int64_t rb_tensor_axis_offset(const rb_tensor *tensor, int axis, int64_t index) {
    int64_t offset = 0;
    int64_t step = 1;
    for (int block = tensor->block_count - 1; block >= 0; block--) {
        const int64_t size = tensor->blocks[block].size;
        if (tensor->blocks[block].axis == axis) {
            offset += index % size * step;
            index /= size;
        }
        step *= size;
    }
    return offset + index * tensor->strides[axis];
}

/* Bytes from the first element to the end of the last, padding and gaps included. */
static inline size_t rb_tensor_span(const rb_tensor *tensor) {
    int64_t last = 0;
    for (int axis = 0; axis < tensor->rank; axis++) {
        last += rb_tensor_axis_offset(tensor, axis, rb_tensor_padded_dim(tensor, axis) - 1);
    }
    return (size_t)(last + 1) * rb_type_size(tensor->type);
}

#endif
