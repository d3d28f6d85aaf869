#include "operator.h"

#include <ctype.h>
#include <string.h>

/* The algorithm and the shape stand in an id without their keys. */
static bool is_bare(field key) {
    return key == FIELD_ALG || key == FIELD_SHAPE;
}

void problem_id(const rb_problem *problem, char text[PROBLEM_TEXT_SIZE]) {
    const operator_info *info = operators[problem->op];
    text_buffer id = text_begin(text);
    text_add(&id, info->name);
    for (const field_row *row = info->rows; row < info->rows + info->row_count; row++) {
        char storage[PROBLEM_TEXT_SIZE];
        text_buffer value = text_begin(storage);
        if (row->write != nullptr) {
            row->write(problem, row->arg, &value);
        }
        if (value.length == 0) {
            continue;
        }
        text_add(&id, "/");
        if (!is_bare(row->key)) {
            text_add(&id, field_infos[row->key].key);
            text_add(&id, "=");
        }
        text_add(&id, storage);
    }
}

bool looks_like_id(const char *text) {
    slice rest = slice_of(text);
    return name_find(NAMES_OP, slice_cut(&rest, '/')) >= 0 && rest.start != nullptr;
}

static bool reject_unknown_key(field_fault *fault, const char *key) {
    const char *keys[FIELD_COUNT];
    for (field each = 0; each < FIELD_COUNT; each++) {
        keys[each] = field_infos[each].key;
    }
    snprintf(fault->text, sizeof fault->text, "unknown key '%.80s'; %s", key,
             suggest(key, keys, FIELD_COUNT).text);
    return false;
}

static bool read_part(char *part, field_values *values, field_fault *fault) {
    char *value = strchr(part, '=');
    field key = isdigit((unsigned char)part[0]) ? FIELD_SHAPE : FIELD_ALG;
    if (value != nullptr) {
        *value++ = '\0';
        key = field_find(part);
    }
    if (key == FIELD_COUNT) {
        return reject_unknown_key(fault, part);
    }
    if (values->text[key] != nullptr) {
        snprintf(
            fault->text, sizeof fault->text,
            "%s: given twice, or '%.80s' lacks its key; an id reads OP/ALG/SHAPE/KEY=VALUE/...",
            field_infos[key].key, part);
        return false;
    }
    values->text[key] = value != nullptr ? value : part;
    return true;
}

bool problem_from_id(const char *id, rb_problem *problem, field_fault *fault) {
    char copy[PROBLEM_TEXT_SIZE];
    fault->culprit = FIELD_OP;
    if (snprintf(copy, sizeof copy, "%s", id) >= (int)sizeof copy) {
        snprintf(fault->text, sizeof fault->text, "too long for an id; the limit is %zu bytes",
                 sizeof copy - 1);
        return false;
    }
    char *rest = copy;
    field_values values = {.text[FIELD_OP] = strsep(&rest, "/")};
    while (rest != nullptr) {
        if (!read_part(strsep(&rest, "/"), &values, fault)) {
            return false;
        }
    }
    return problem_build(&values, problem, fault);
}

/* The source's value alone if the id gives no other, and otherwise one for each main tensor. */
static void write_column(const rb_problem *problem, bool alike,
                         void (*add)(text_buffer *, const rb_tensor *),
                         char text[PROBLEM_TEXT_SIZE]) {
    text_buffer column = text_begin(text);
    add(&column, &problem->tensors[RB_SRC]);
    const rb_arg others[] = {RB_SRC1, RB_DST};
    for (size_t i = 0; i < 2 && !alike; i++) {
        if (problem->tensors[others[i]].rank > 0) {
            text_add(&column, ":");
            add(&column, &problem->tensors[others[i]]);
        }
    }
}

static bool id_has(const rb_problem *problem, field key) {
    char text[PROBLEM_TEXT_SIZE];
    return problem_field_text(problem, key, text);
}

static void add_type(text_buffer *text, const rb_tensor *tensor) {
    text_add(text, type_name(tensor->type));
}

static void add_layout(text_buffer *text, const rb_tensor *tensor) {
    const layout found = layout_of(tensor);
    if (layout_matches(&found, tensor)) {
        layout_add_name(text, &found);
    } else {
        text_add(text, "strided");
    }
}

void problem_dtype_text(const rb_problem *problem, char text[PROBLEM_TEXT_SIZE]) {
    write_column(problem, !id_has(problem, FIELD_DTYPE1) && !id_has(problem, FIELD_DST_DTYPE),
                 add_type, text);
}

void problem_layout_text(const rb_problem *problem, char text[PROBLEM_TEXT_SIZE]) {
    bool alike = true;
    for (field key = FIELD_LAYOUT1; key <= FIELD_DST_STRIDES; key++) {
        alike &= !id_has(problem, key);
    }
    write_column(problem, alike, add_layout, text);
}

void problem_shape_text(const rb_problem *problem, char text[PROBLEM_TEXT_SIZE]) {
    text_buffer column = text_begin(text);
    write_shape(problem, RB_SRC, &column);
    if (problem->tensors[RB_SRC1].rank > 0 &&
        !same_shape(&problem->tensors[RB_SRC], &problem->tensors[RB_SRC1])) {
        text_add(&column, ":");
        write_shape(problem, RB_SRC1, &column);
    }
}

bool problems_equal(const rb_problem *a, const rb_problem *b) {
    /* problem_build zeroes the padding, and stores neither a NaN nor a negative zero. */
    return memcmp((const char *)a, (const char *)b, sizeof *a) == 0;
}
