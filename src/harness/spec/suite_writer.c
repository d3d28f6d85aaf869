#include "suite_writer.h"

#include "core/fields.h"
#include "core/text.h"

#include <errno.h>
#include <string.h>

tree_writer *suite_writer_open(FILE *stream) {
    tree_writer *writer = tree_writer_open(stream);
    if (writer != nullptr) {
        tree_begin_list(writer, "problems", TREE_BLOCK);
    }
    return writer;
}

static void write_next_part(tree_writer *writer, const char *key, slice *rest) {
    const slice part = slice_cut(rest, ':');
    if (part.length > 0) {
        tree_write(writer, key, "%.*s", SLICE_ARGS(part));
    }
}

static void write_quant(tree_writer *writer, const char *key, slice rest) {
    tree_begin_map(writer, key, TREE_ONE_LINE);
    while (rest.start != nullptr) {
        slice link = slice_cut_link(&rest);
        const slice name = slice_cut(&link, ':');
        char tensor[16];
        snprintf(tensor, sizeof tensor, "%.*s", SLICE_ARGS(name));
        tree_begin_map(writer, tensor, TREE_ONE_LINE);
        write_next_part(writer, "scale", &link);
        write_next_part(writer, "zero_point", &link);
        tree_end_map(writer);
    }
    tree_end_map(writer);
}

static void write_field(tree_writer *writer, const field_info *info, const char *text) {
    slice rest = slice_of(text);
    if (info->form == FORM_QUANT) {
        write_quant(writer, info->key, rest);
    } else if (info->form == FORM_BOUNDS) {
        tree_begin_list(writer, info->key, TREE_ONE_LINE);
        write_next_part(writer, nullptr, &rest);
        write_next_part(writer, nullptr, &rest);
        tree_end_list(writer);
    } else {
        tree_write(writer, info->key, "%s", text);
    }
}

void suite_writer_add(tree_writer *writer, const char *name, const rb_problem *problem) {
    tree_begin_map(writer, nullptr, TREE_ONE_LINE);
    if (name[0] != '\0') {
        tree_write(writer, "name", "%s", name);
    }
    for (field key = 0; key < FIELD_COUNT; key++) {
        char text[PROBLEM_TEXT_SIZE];
        if (problem_field_text(problem, key, text)) {
            write_field(writer, &field_infos[key], text);
        }
    }
    tree_end_map(writer);
}

bool suite_writer_close(tree_writer *writer, error *out) {
    tree_end_list(writer);
    return tree_writer_close(writer) || fail(out, "cannot write the suite: %s", strerror(errno));
}
