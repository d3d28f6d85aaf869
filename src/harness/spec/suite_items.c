#include "suite_items.h"

#include "core/text.h"
#include "suite_values.h"

#include <math.h>
#include <string.h>

/* The keys of an item that are not fields of its problem. */
enum { KEY_NAME = FIELD_COUNT, KEY_DATA, KEY_EXPECT, KEY_RTOL, KEY_ATOL, KEY_COUNT };
static const char *const other_keys[] = {"name", "data", "expect", "rtol", "atol"};

/* An item whose axes are not yet packed; `defaults` is read into one too. */
typedef struct {
    suite_item item;
    const sweep_axis *axes[FIELD_COUNT];
} draft;

static bool is_inherited(const suite_item *item, int key) {
    return item->inherited >> key & 1;
}

static bool read_tolerance(const tree_node *key, const tree_node *value, double *tolerance,
                           error *out) {
    return (slice_to_real(slice_of(value->text), tolerance) && *tolerance >= 0 &&
            isfinite(*tolerance)) ||
           fail_at(out, value->where, "%s: takes one number of 0 or more, such as 0.001",
                   key->text);
}

static sweep_axis *new_axis(item_list *list, draft *into, field key, position where, error *out) {
    sweep_axis *axis = arena_take(&list->memory, 1, sizeof *axis);
    if (allocated(axis, out)) {
        *axis = (sweep_axis){.key = (int)key, .where = where};
        into->axes[key] = axis;
    }
    return axis;
}

static bool read_pair(item_list *list, int index, const tree_node *key, const tree_node *value,
                      draft *into, error *out) {
    suite_item *item = &into->item;
    switch (index) {
    case KEY_NAME:
        item->name = value->text;
        return value->kind == TREE_SCALAR ||
               fail_at(out, value->where, "name: takes one piece of text; put it in quotes");
    case KEY_DATA:
        item->data = read_tensor_set(value, false, &list->files, &list->memory, out);
        return item->data != nullptr;
    case KEY_EXPECT:
        item->expect = read_tensor_set(value, true, &list->files, &list->memory, out);
        return item->expect != nullptr;
    case KEY_RTOL:
        return read_tolerance(key, value, &item->rtol, out);
    case KEY_ATOL:
        return read_tolerance(key, value, &item->atol, out);
    default: {
        sweep_axis *axis = new_axis(list, into, (field)index, key->where, out);
        return axis != nullptr && read_field_axis(value, axis, &list->memory, out);
    }
    }
}

/* Takes back what `defaults` gave the key. */
static void unset_key(int index, draft *into) {
    suite_item *item = &into->item;
    if (index < FIELD_COUNT) {
        into->axes[index] = nullptr;
    }
    item->name = index == KEY_NAME ? "" : item->name;
    item->data = index == KEY_DATA ? nullptr : item->data;
    item->expect = index == KEY_EXPECT ? nullptr : item->expect;
    item->rtol = index == KEY_RTOL ? 0 : item->rtol;
    item->atol = index == KEY_ATOL ? 0 : item->atol;
}

static bool read_map(item_list *list, const tree_node *map, draft *into, error *out) {
    const char *keys[KEY_COUNT];
    for (int key = 0; key < KEY_COUNT; key++) {
        keys[key] = key < FIELD_COUNT ? field_infos[key].key : other_keys[key - FIELD_COUNT];
    }
    if (map->kind != TREE_MAP) {
        return fail_at(
            out, map->where,
            "expected keys and values, such as {op: pool, shape: 1x64x56x56, kernel: 3}");
    }
    for (size_t i = 0; i < map->count; i++) {
        const int index = find_key(map->keys[i], keys, KEY_COUNT, out);
        if (index >= 0 && map->items[i]->is_null) {
            unset_key(index, into);
            continue;
        }
        if (index < 0 || !read_pair(list, index, map->keys[i], map->items[i], into, out)) {
            return false;
        }
        into->item.inherited &= ~(UINT64_C(1) << index);
    }
    return true;
}

static bool add_draft(item_list *list, const draft *whole, error *out) {
    suite_item item = whole->item;
    for (field key = 0; key < FIELD_COUNT; key++) {
        item.axis_count += whole->axes[key] != nullptr;
    }
    item.axes = arena_take(&list->memory, item.axis_count, sizeof(sweep_axis *));
    list->items = arena_grow(&list->memory, list->items, list->count, sizeof item);
    if (!allocated(item.axes, out) || !allocated(list->items, out)) {
        return false;
    }
    for (size_t key = 0, packed = 0; key < FIELD_COUNT; key++) {
        if (whole->axes[key] != nullptr) {
            item.axes[packed++] = whole->axes[key];
        }
    }
    const int64_t before = list->combinations;
    const bool fits = sweep_count(item.axes, item.axis_count, item.where, &list->combinations, out);
    item.size = list->combinations - before;
    list->items[list->count++] = item;
    return fits;
}

static bool add_id(item_list *list, const char *id, position where, error *out) {
    rb_problem problem;
    field_fault fault;
    if (!problem_from_id(id, &problem, &fault)) {
        return fail_at(out, where, "%s", fault.text);
    }
    draft whole = {.item = {.where = where, .name = ""}};
    for (field key = 0; key < FIELD_COUNT; key++) {
        char text[PROBLEM_TEXT_SIZE];
        if (!problem_field_text(&problem, key, text)) {
            continue;
        }
        sweep_axis *axis = new_axis(list, &whole, key, where, out);
        if (axis == nullptr ||
            !axis_add(axis, &list->memory, arena_copy(&list->memory, text, strlen(text)), where,
                      out)) {
            return false;
        }
    }
    return add_draft(list, &whole, out);
}

bool items_add_id(item_list *list, const char *id, error *out) {
    return add_id(list, id, (position){id, 0, 0}, out);
}

static bool add_item(item_list *list, const tree_node *node, const draft *defaults, error *out) {
    if (looks_like_id(node->text)) {
        return add_id(list, node->text, node->where, out);
    }
    draft whole = *defaults;
    whole.item.where = node->where;
    whole.item.inherited = UINT64_MAX;
    if (!read_map(list, node, &whole, out)) {
        return false;
    }
    if (whole.item.expect == nullptr &&
        !(is_inherited(&whole.item, KEY_RTOL) && is_inherited(&whole.item, KEY_ATOL))) {
        const char *key = is_inherited(&whole.item, KEY_RTOL) ? "atol" : "rtol";
        return fail_at(out, tree_find(node, key)->where,
                       "%s: applies only to values under expect; remove it", key);
    }
    return add_draft(list, &whole, out);
}

static bool add_document(item_list *list, const tree_node *root, error *out) {
    static const char *const keys[] = {"defaults", "problems"};
    static const char usage[] =
        "a suite needs a list under 'problems:', such as - {op: prelu, shape: 1x64x56x56}";
    const tree_node *parts[2];
    draft defaults = {.item.name = ""};
    if (!read_keys(root, keys, 2, usage, parts, out) ||
        (parts[0] != nullptr && !read_map(list, parts[0], &defaults, out))) {
        return false;
    }
    const tree_node *problems = parts[1];
    if (problems == nullptr || problems->kind != TREE_LIST || problems->count == 0) {
        return fail_at(out, (problems != nullptr ? problems : root)->where, "%s", usage);
    }
    for (size_t i = 0; i < problems->count; i++) {
        if (!add_item(list, problems->items[i], &defaults, out)) {
            return false;
        }
    }
    return true;
}

bool items_add_tree(item_list *list, const tree *file, error *out) {
    const tree_node *documents = tree_documents(file);
    for (size_t i = 0; i < documents->count; i++) {
        if (!add_document(list, documents->items[i], out)) {
            return false;
        }
    }
    return documents->count > 0 ||
           fail_at(out, documents->where, "is empty; a suite needs a list under 'problems:'");
}

void items_free(item_list *list) {
    npy_cache_free(&list->files);
    arena_free(&list->memory);
}

/* A key that the operator lacks is blamed itself, and any other fault on its value. */
static position place_of_fault(const suite_item *item, const picked_value picked[], rb_op op,
                               field culprit) {
    for (size_t i = 0; i < item->axis_count; i++) {
        if (item->axes[i]->key == (int)culprit) {
            return op_has_field(op, culprit) ? picked[culprit].where : item->axes[i]->where;
        }
    }
    return item->where;
}

bool item_build(const suite_item *item, int64_t index, rb_problem *problem, error *out) {
    picked_value picked[FIELD_COUNT];
    field_values values = {};
    field_fault fault;
    sweep_pick(item->axes, item->axis_count, index, picked);
    for (size_t i = 0; i < item->axis_count; i++) {
        const int key = item->axes[i]->key;
        values.text[key] = picked[key].text;
        values.is_default[key] = is_inherited(item, key);
    }
    if (problem_build(&values, problem, &fault)) {
        return true;
    }
    const position where = place_of_fault(item, picked, problem->op, fault.culprit);
    if (values.is_default[fault.culprit]) {
        return fail_at(out, where, "%s (a default, used by the problem on line %d)", fault.text,
                       item->where.line);
    }
    return fail_at(out, where, "%s", fault.text);
}

bool item_check_values(const suite_item *item, const rb_problem *problem, tensor_use *used,
                       error *out) {
    return check_values(item->data, problem, true, &used->data, out) &&
           check_values(item->expect, problem, item->rtol == 0 && item->atol == 0, &used->expect,
                        out);
}

bool item_check_use(const suite_item *item, tensor_use used, error *out) {
    return (is_inherited(item, KEY_DATA) || check_all_used(item->data, used.data, out)) &&
           (is_inherited(item, KEY_EXPECT) || check_all_used(item->expect, used.expect, out));
}
