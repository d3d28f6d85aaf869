#include "tensor_values.h"

#include "core/lookup.h"
#include "core/types.h"
#include "files.h"
#include "suite_values.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct npy_file {
    struct npy_file *older;
    const char *path;
    npy_array array;
};

void npy_cache_free(npy_cache *cache) {
    for (; cache->newest != nullptr; cache->newest = cache->newest->older) {
        free(cache->newest->array.values);
    }
}

static bool read_file(const tree_node *node, tensor_values *tensor, npy_cache *cache, arena *memory,
                      error *out) {
    tensor->file = path_beside(memory, node->where.file, node->text);
    if (!allocated(tensor->file, out)) {
        return false;
    }
    struct npy_file *file = cache->newest;
    while (file != nullptr && strcmp(file->path, tensor->file) != 0) {
        file = file->older;
    }
    if (file == nullptr) {
        error cause;
        file = arena_take(memory, 1, sizeof *file);
        if (!allocated(file, &cause) || !npy_read(tensor->file, &file->array, &cause)) {
            return fail_at(out, node->where, "%s", cause.text);
        }
        file->path = tensor->file;
        file->older = cache->newest;
        cache->newest = file;
    }
    tensor->array = file->array;
    return true;
}

static bool read_numbers(const tree_node *node, npy_array *array, arena *memory, error *out) {
    array->rank = node->kind == TREE_LIST;
    array->count = array->dims[0] = node->kind == TREE_LIST ? (int64_t)node->count : 1;
    array->values = arena_take(memory, (size_t)array->count, sizeof *array->values);
    if (!allocated(array->values, out)) {
        return false;
    }
    for (int64_t i = 0; i < array->count; i++) {
        const tree_node *item = node->kind == TREE_LIST ? node->items[i] : node;
        if (!slice_to_real(slice_of(item->text), &array->values[i])) {
            return fail_at(out, item->where,
                           "'%.80s' is not a number; give a flat list such as [1.5, -2, nan], one "
                           "number for all, or the path of a .npy file",
                           item->kind == TREE_SCALAR ? item->text
                           : item->kind == TREE_LIST ? "[...]"
                                                     : "{...}");
        }
    }
    return true;
}

static bool names_a_file(const tree_node *node) {
    const char *dot = strrchr(node->text, '.');
    return dot != nullptr && strcasecmp(dot, ".npy") == 0;
}

static bool can_give(rb_arg arg, bool is_expect) {
    return arg == RB_DST || is_expect == (arg == RB_DIFF_SRC || arg == RB_DIFF_SRC1);
}

tensor_set *read_tensor_set(const tree_node *map, bool is_expect, npy_cache *cache, arena *memory,
                            error *out) {
    const char *keys[RB_ARG_COUNT];
    rb_arg args[RB_ARG_COUNT];
    size_t count = 0;
    for (rb_arg arg = 0; arg < RB_ARG_COUNT; arg++) {
        keys[count] = arg_name(arg);
        args[count] = arg;
        count += can_give(arg, is_expect);
    }
    const tree_node *nodes[RB_ARG_COUNT];
    const char *usage = is_expect ? "expect: takes a map, such as {dst: [1, 2]}"
                                  : "data: takes a map, such as {src: [1, 2]}";
    tensor_set *set = arena_take(memory, 1, sizeof *set);
    if (!allocated(set, out) || !read_keys(map, keys, count, usage, nodes, out)) {
        return nullptr;
    }
    set->is_expect = is_expect;
    for (size_t i = 0; i < count; i++) {
        if (nodes[i] == nullptr) {
            continue;
        }
        tensor_values *tensor = set->tensors[args[i]] = arena_take(memory, 1, sizeof *tensor);
        if (!allocated(tensor, out) ||
            !(names_a_file(nodes[i]) ? read_file(nodes[i], tensor, cache, memory, out)
                                     : read_numbers(nodes[i], &tensor->array, memory, out))) {
            return nullptr;
        }
        tensor->where = nodes[i]->where;
    }
    return set;
}

static bool applies(const tensor_set *set, const rb_problem *problem, rb_arg arg) {
    if (set == nullptr || set->tensors[arg] == nullptr) {
        return false;
    }
    const rb_access access = problem->tensors[arg].access;
    if (set->is_expect) {
        return access == RB_WRITE || access == RB_READ_WRITE;
    }
    return arg == RB_SRC || (access != RB_UNUSED && access != RB_WRITE);
}

void give_values(const tensor_set *set, const rb_problem *problem,
                 given_values given[RB_ARG_COUNT]) {
    for (rb_arg arg = 0; arg < RB_ARG_COUNT; arg++) {
        given[arg] = (given_values){nullptr, 0};
        if (applies(set, problem, arg)) {
            given[arg] =
                (given_values){set->tensors[arg]->array.values, set->tensors[arg]->array.count};
        }
    }
}

/* A flat array fits by its length, and any other by its axes, apart from those of size 1. */
static bool shape_fits(const npy_array *array, const rb_tensor *tensor) {
    if (array->rank == 0 || array->count != rb_tensor_elements(tensor)) {
        return array->rank == 0;
    }
    int next = 0;
    for (int axis = 0; axis < array->rank && array->rank > 1; axis++) {
        while (next < tensor->rank && tensor->dims[next] == 1) {
            next++;
        }
        if (array->dims[axis] != 1 &&
            (next == tensor->rank || array->dims[axis] != tensor->dims[next])) {
            return false;
        }
        next += array->dims[axis] != 1;
    }
    return true;
}

static bool check_shape(const tensor_values *given, const rb_tensor *tensor, rb_arg arg,
                        error *out) {
    if (shape_fits(&given->array, tensor)) {
        return true;
    }
    const short_text wanted = axes_text(tensor->dims, tensor->rank);
    if (given->file != nullptr) {
        return fail_at(out, given->where,
                       "%s: %s has shape %s, but the tensor is %s; save it in logical order (N, C, "
                       "spatial), whatever the layout",
                       arg_name(arg), given->file,
                       axes_text(given->array.dims, given->array.rank).text, wanted.text);
    }
    return fail_at(out, given->where,
                   "%s: has %" PRId64 " values, but the tensor is %s; give %" PRId64
                   ", or one number without brackets for all",
                   arg_name(arg), given->array.count, wanted.text, rb_tensor_elements(tensor));
}

static bool check_type(tensor_values *given, rb_type type, rb_arg arg, error *out) {
    for (int64_t i = 0; !(given->checked_types >> type & 1) && i < given->array.count; i++) {
        if (!type_can_take(type, given->array.values[i])) {
            return fail_at(
                out, given->where,
                "%s: element %" PRId64
                " is %.10g, which %s cannot hold; give stored values, %s from %.10g to %.10g",
                arg_name(arg), i, given->array.values[i], type_name(type),
                rb_type_is_integer(type) ? "whole numbers" : "numbers", type_lowest(type),
                type_highest(type));
        }
    }
    given->checked_types |= 1U << type;
    return true;
}

bool check_values(const tensor_set *set, const rb_problem *problem, bool exact, uint32_t *used,
                  error *out) {
    for (rb_arg arg = 0; set != nullptr && arg < RB_ARG_COUNT; arg++) {
        const rb_tensor *tensor = &problem->tensors[arg];
        if (!applies(set, problem, arg)) {
            continue;
        }
        *used |= 1U << arg;
        if (!check_shape(set->tensors[arg], tensor, arg, out) ||
            (exact && !check_type(set->tensors[arg], tensor->type, arg, out))) {
            return false;
        }
    }
    return true;
}

bool check_all_used(const tensor_set *set, uint32_t used, error *out) {
    for (rb_arg arg = 0; set != nullptr && arg < RB_ARG_COUNT; arg++) {
        if (set->tensors[arg] != nullptr && !(used >> arg & 1)) {
            return fail_at(out, set->tensors[arg]->where,
                           "%s: this problem has no such %s; remove it%s", arg_name(arg),
                           set->is_expect ? "output" : "input",
                           arg == RB_DST && !set->is_expect
                               ? ", or move it under expect (only a sum post-op reads dst)"
                               : "");
        }
    }
    return true;
}
