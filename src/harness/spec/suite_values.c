#include "suite_values.h"

#include "core/suggest.h"
#include "core/text.h"

#include <ctype.h>
#include <string.h>

enum { MAX_QUANT_SWEEP = 100000 };

typedef struct {
    sweep_axis *axis;
    const field_info *info;
    arena *memory;
    error *out;
} axis_reader;

int find_key(const tree_node *key, const char *const known[], size_t count, error *out) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(key->text, known[i]) == 0) {
            return (int)i;
        }
    }
    const char *advice = nullptr;
    if (isdigit((unsigned char)key->text[0])) {
        advice = "a comma ends a value, so write decimals with a point (0.5) and lists in [ ]";
    } else if (strchr(key->text, ':') != nullptr) {
        advice = "put a space after the colon";
    }
    fail_at(out, key->where, "unknown key '%.80s'; %s", key->text,
            advice != nullptr ? advice : suggest(key->text, known, count).text);
    return -1;
}

bool read_keys(const tree_node *map, const char *const known[], size_t count, const char *usage,
               const tree_node *values[], error *out) {
    memset(values, 0, count * sizeof(tree_node *));
    if (map->kind != TREE_MAP) {
        return fail_at(out, map->where, "%s", usage);
    }
    for (size_t i = 0; i < map->count; i++) {
        const int index = find_key(map->keys[i], known, count, out);
        if (index < 0) {
            return false;
        }
        values[index] = map->items[i]->is_null ? nullptr : map->items[i];
    }
    return true;
}

static bool add_text(const axis_reader *reader, const text_buffer *text, position where) {
    if (text->length + 1 == PROBLEM_TEXT_SIZE) {
        return fail_at(reader->out, where, "%s: the value is too long; the limit is %d bytes",
                       reader->info->key, PROBLEM_TEXT_SIZE - 2);
    }
    return axis_add(reader->axis, reader->memory,
                    arena_copy(reader->memory, text->start, text->length), where, reader->out);
}

static bool read_range(const axis_reader *reader, const tree_node *map) {
    static const char *const keys[] = {"from", "to", "step"};
    const tree_node *parts[3];
    int64_t numbers[3] = {0, 0, 1};
    if (!read_keys(map, keys, 3, "", parts, reader->out)) {
        return false;
    }
    for (int i = 0; i < 3; i++) {
        if (parts[i] != nullptr &&
            (!slice_to_whole(slice_of(parts[i]->text), &numbers[i]) || numbers[i] < 1)) {
            return fail_at(reader->out, parts[i]->where,
                           "%s: '%.80s' is not a whole number of 1 or more", keys[i],
                           parts[i]->text);
        }
    }
    if (numbers[0] == 0 || numbers[1] < numbers[0]) {
        return fail_at(reader->out, map->where,
                       "%s: a range needs 'from' and a 'to' that is no smaller, as in {from: 1, "
                       "to: 130, step: 1}",
                       reader->info->key);
    }
    const choice range = {.where = map->where, .from = numbers[0], .step = numbers[2]};
    return axis_add_range(reader->axis, reader->memory, range,
                          (numbers[1] - numbers[0]) / numbers[2] + 1, reader->out);
}

/* A scale or a zero point: one number, or a list to sweep. */
static bool read_numbers(const axis_reader *reader, const tree_node *node, sweep_axis *axis) {
    const size_t count = node->kind == TREE_LIST && node->count > 0 ? node->count : 1;
    for (size_t i = 0; i < count; i++) {
        const tree_node *item = node->kind == TREE_LIST && node->count > 0 ? node->items[i] : node;
        double number = 0;
        if (!slice_to_real(slice_of(item->text), &number)) {
            return fail_at(reader->out, item->where,
                           "quant: '%.80s' is not a number; write it as 0.5 or 3", item->text);
        }
        if (!axis_add(axis, reader->memory, item->text, item->where, reader->out)) {
            return false;
        }
    }
    return true;
}

enum { QUANT_TENSORS = 3, QUANT_AXES = 2 * QUANT_TENSORS };
static const char *const quant_tensors[QUANT_TENSORS] = {"src", "src1", "dst"};

/* Fills an axis of scales and one of zero points. */
static bool read_tensor_quant(const axis_reader *reader, const tree_node *map, sweep_axis axes[2]) {
    static const char *const keys[] = {"scale", "zero_point"};
    static const tree_node neutral[] = {{.text = "1"}, {.text = "0"}};
    const tree_node *parts[2] = {nullptr, nullptr};
    return (map == nullptr ||
            read_keys(map, keys, 2,
                      "quant: a tensor takes a map, such as {scale: 0.5, zero_point: 3}", parts,
                      reader->out)) &&
           read_numbers(reader, parts[0] != nullptr ? parts[0] : &neutral[0], &axes[0]) &&
           read_numbers(reader, parts[1] != nullptr ? parts[1] : &neutral[1], &axes[1]);
}

static bool read_quant_map(const axis_reader *reader, const tree_node *map) {
    const tree_node *tensors[QUANT_TENSORS];
    sweep_axis axes[QUANT_AXES];
    const sweep_axis *order[QUANT_AXES];
    for (int i = 0; i < QUANT_AXES; i++) {
        axes[i] = (sweep_axis){.key = i};
        order[i] = &axes[i];
    }
    bool valid = read_keys(map, quant_tensors, QUANT_TENSORS, "", tensors, reader->out);
    for (int i = 0; valid && i < QUANT_TENSORS; i++) {
        valid = read_tensor_quant(reader, tensors[i], &axes[2 * i]);
    }
    int64_t count = 0;
    valid = valid && sweep_count(order, QUANT_AXES, map->where, &count, reader->out);
    if (valid && reader->axis->size + count > MAX_QUANT_SWEEP) {
        return fail_at(reader->out, map->where, "quant: too many combinations; the limit is %d",
                       MAX_QUANT_SWEEP);
    }
    for (int64_t index = 0; valid && index < count; index++) {
        picked_value picked[QUANT_AXES];
        char storage[PROBLEM_TEXT_SIZE];
        text_buffer text = text_begin(storage);
        sweep_pick(order, QUANT_AXES, index, picked);
        for (int i = 0; i < QUANT_TENSORS; i++) {
            if (tensors[i] != nullptr) {
                text_format(&text, "%s%s:%s:%s", text.length > 0 ? "+" : "", quant_tensors[i],
                            picked[2 * i].text, picked[2 * i + 1].text);
            }
        }
        valid = add_text(reader, &text, map->where);
    }
    return valid;
}

/* What joins the list's items if together they are one value; null if they are a sweep. */
static const char *joiner_of(const tree_node *list, field_form form) {
    bool all_words = true;
    bool all_numbers = true;
    for (size_t i = 0; i < list->count; i++) {
        double number = 0;
        all_words &= list->items[i]->kind == TREE_SCALAR;
        all_numbers &= slice_to_real(slice_of(list->items[i]->text), &number);
    }
    if (form == FORM_CHAIN ||
        (form != FORM_WORD && form != FORM_SIZE && form != FORM_AXES && list->count == 0)) {
        return all_words ? "+" : nullptr;
    }
    if (!all_numbers || list->count == 0) {
        return nullptr;
    }
    return form == FORM_AXES ? "x" : form == FORM_BOUNDS ? ":" : nullptr;
}

static bool read_one_value(const axis_reader *reader, const tree_node *node) {
    const field_form form = reader->info->form;
    if (node->kind == TREE_MAP && (form == FORM_SIZE || form == FORM_QUANT)) {
        return form == FORM_SIZE ? read_range(reader, node) : read_quant_map(reader, node);
    }
    const char *joiner = node->kind == TREE_LIST ? joiner_of(node, form) : nullptr;
    if (joiner == nullptr && node->text[0] == '\0') {
        const char *found = node->kind == TREE_SCALAR ? "has no value"
                            : node->kind == TREE_MAP  ? "cannot be a map"
                            : node->count == 0        ? "is an empty list"
                                                      : "is nested too deeply";
        return fail_at(reader->out, node->where, "%s: %s; give %s", reader->info->key, found,
                       reader->info->help);
    }
    char storage[PROBLEM_TEXT_SIZE];
    text_buffer text = text_begin(storage);
    text_add(&text, node->text);
    for (size_t i = 0; joiner != nullptr && i < node->count; i++) {
        text_add(&text, i > 0 ? joiner : "");
        text_add(&text, node->items[i]->text);
    }
    return add_text(reader, &text, node->where);
}

bool read_field_axis(const tree_node *node, sweep_axis *axis, arena *memory, error *out) {
    const axis_reader reader = {axis, &field_infos[axis->key], memory, out};
    if (node->kind != TREE_LIST || node->count == 0 ||
        joiner_of(node, reader.info->form) != nullptr) {
        return read_one_value(&reader, node);
    }
    for (size_t i = 0; i < node->count; i++) {
        if (!read_one_value(&reader, node->items[i])) {
            return false;
        }
    }
    return true;
}
