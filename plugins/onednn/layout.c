/* ridgebench's tensors as oneDNN memory descriptors. */
#include "plan.h"

static const dnnl_data_type_t data_types[RB_TYPE_COUNT] = {
    [RB_F32] = dnnl_f32,         [RB_F16] = dnnl_f16,         [RB_BF16] = dnnl_bf16,
    [RB_S32] = dnnl_s32,         [RB_S8] = dnnl_s8,           [RB_U8] = dnnl_u8,
    [RB_F8_E5M2] = dnnl_f8_e5m2, [RB_F8_E4M3] = dnnl_f8_e4m3,
};

static bool has_layout(const_dnnl_memory_desc_t candidate, const rb_tensor *tensor) {
    int block_count = 0;
    const dnnl_dims_t *sizes = nullptr;
    const dnnl_dims_t *axes = nullptr;
    const dnnl_dims_t *strides = nullptr;
    dnnl_memory_desc_query(candidate, dnnl_query_inner_nblks_s32, &block_count);
    dnnl_memory_desc_query(candidate, dnnl_query_inner_blks, &sizes);
    dnnl_memory_desc_query(candidate, dnnl_query_inner_idxs, &axes);
    dnnl_memory_desc_query(candidate, dnnl_query_strides, &strides);
    bool same = block_count == tensor->block_count && sizes && axes && strides;
    for (int block = 0; same && block < block_count; block++) {
        same = (*sizes)[block] == tensor->blocks[block].size &&
               (*axes)[block] == tensor->blocks[block].axis;
    }
    for (int axis = 0; same && axis < tensor->rank; axis++) {
        const bool is_one_tile = tensor->dims[axis] <= rb_tensor_tile(tensor, axis);
        same = is_one_tile || (*strides)[axis] == tensor->strides[axis];
    }
    return same;
}

/* The C API makes a blocked descriptor only from a tag, so this tries them all. */
static dnnl_memory_desc_t describe_blocked(const rb_tensor *tensor, const dnnl_dims_t dims) {
    for (int tag = dnnl_a; tag < dnnl_format_tag_last; tag++) {
        dnnl_memory_desc_t candidate = nullptr;
        if (dnnl_memory_desc_create_with_tag(&candidate, tensor->rank, dims,
                                             data_types[tensor->type],
                                             (dnnl_format_tag_t)tag) != dnnl_success) {
            continue;
        }
        if (has_layout(candidate, tensor)) {
            return candidate;
        }
        dnnl_memory_desc_destroy(candidate);
    }
    return nullptr;
}

dnnl_memory_desc_t describe_tensor(const rb_tensor *tensor) {
    dnnl_dims_t dims = {};
    dnnl_dims_t strides = {};
    for (int axis = 0; axis < tensor->rank; axis++) {
        dims[axis] = tensor->dims[axis];
        strides[axis] = tensor->strides[axis];
    }
    if (tensor->block_count > 0) {
        return describe_blocked(tensor, dims);
    }
    dnnl_memory_desc_t layout = nullptr;
    dnnl_memory_desc_create_with_strides(&layout, tensor->rank, dims, data_types[tensor->type],
                                         strides);
    return layout;
}
