#include "common/space.h"

#include <string.h>

void space_add(space *to, digit added) {
    if (added.size > 1) {
        to->digits[to->count++] = added;
    }
}

void space_append(space *to, const space *inner) {
    for (int i = 0; i < inner->count; i++) {
        space_add(to, inner->digits[i]);
    }
}

int64_t space_size(const space *of) {
    int64_t size = 1;
    for (int i = 0; i < of->count; i++) {
        size *= of->digits[i].size;
    }
    return size;
}

int64_t digit_stride(const rb_tensor *tensor, digit along) {
    return rb_tensor_axis_offset(tensor, along.axis, along.weight);
}

space space_of(const rb_tensor *tensor) {
    space order = {};
    for (int axis = 0; axis < tensor->rank; axis++) {
        int64_t weight = 1;
        for (int b = tensor->block_count - 1; b >= 0; b--) {
            if (tensor->blocks[b].axis == axis) {
                space_add(&order, (digit){axis, tensor->blocks[b].size, weight});
                weight *= tensor->blocks[b].size;
            }
        }
        space_add(&order, (digit){axis, divide_up(tensor->dims[axis], weight), weight});
    }
    for (int i = 1; i < order.count; i++) {
        const digit moved = order.digits[i];
        int j = i;
        for (; j > 0 && digit_stride(tensor, order.digits[j - 1]) < digit_stride(tensor, moved);
             j--) {
            order.digits[j] = order.digits[j - 1];
        }
        order.digits[j] = moved;
    }
    return order;
}

bool blocks_nest(const rb_tensor *lead, const rb_tensor *tensor) {
    const space a = space_of(lead);
    const space b = space_of(tensor);
    for (int i = 0; i < a.count; i++) {
        for (int j = 0; j < b.count; j++) {
            const int64_t small = min64(a.digits[i].weight, b.digits[j].weight);
            const int64_t large = max64(a.digits[i].weight, b.digits[j].weight);
            if (a.digits[i].axis == b.digits[j].axis && large % small != 0) {
                return false;
            }
        }
    }
    return true;
}

bool same_blocks(const rb_tensor *a, const rb_tensor *b) {
    return a->block_count == b->block_count &&
           memcmp(a->blocks, b->blocks, (size_t)a->block_count * sizeof a->blocks[0]) == 0;
}

bool has_padding(const rb_tensor *tensor) {
    for (int axis = 0; axis < tensor->rank; axis++) {
        if (rb_tensor_padded_dim(tensor, axis) != tensor->dims[axis]) {
            return true;
        }
    }
    return false;
}

rb_tensor plain_tensor(const rb_tensor *like) {
    rb_tensor plain = *like;
    plain.block_count = 0;
    int64_t stride = 1;
    for (int axis = plain.rank - 1; axis >= 0; axis--) {
        plain.strides[axis] = stride;
        stride *= plain.dims[axis];
    }
    return plain;
}

static view_dim dim_along(kernel *k, const rb_tensor *tensor, digit along) {
    view_dim dim = {along.size, digit_stride(tensor, along), nullptr};
    /* Offsets repeat from tile to tile, so one tile's worth shows whether they are even. */
    const int64_t tested = min64(along.size - 1, rb_tensor_tile(tensor, along.axis));
    bool is_even = true;
    for (int64_t i = 2; i <= tested; i++) {
        is_even &= rb_tensor_axis_offset(tensor, along.axis, i * along.weight) == i * dim.stride;
    }
    int64_t *table = is_even ? nullptr : kernel_allocate(k, (size_t)along.size * sizeof *table);
    for (int64_t i = 0; table && i < along.size; i++) {
        table[i] = rb_tensor_axis_offset(tensor, along.axis, i * along.weight);
    }
    dim.table = table;
    return dim;
}

view view_of(kernel *k, const space *order, const rb_tensor *tensor, bool broadcasts) {
    view result = {};
    for (int i = order->count - 1; i >= 0; i--) {
        const digit along = order->digits[i];
        view_dim dim = {along.size, 0, nullptr};
        if (!broadcasts || tensor->dims[along.axis] > 1) {
            dim = dim_along(k, tensor, along);
            if (along.size * along.weight > rb_tensor_padded_dim(tensor, along.axis)) {
                result.limit = (int64_t)(rb_tensor_span(tensor) / rb_type_size(tensor->type));
            }
        }
        view_append(&result, dim);
    }
    if (result.count == 0) {
        result.dims[result.count++] = (view_dim){1, 1, nullptr};
    }
    return result;
}
