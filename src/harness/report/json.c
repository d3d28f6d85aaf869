#include "report/json.h"

#include <math.h>
#include <string.h>

void json_text(FILE *stream, const char *text) {
    putc_unlocked('"', stream);
    for (const unsigned char *next = (const unsigned char *)text; *next != 0; next++) {
        if (strchr("\"\\<>&", *next) != nullptr) {
            fprintf(stream, "\\u%04x", *next);
        } else {
            putc_unlocked(*next < ' ' || *next == 0x7f ? ' ' : *next, stream);
        }
    }
    putc_unlocked('"', stream);
}

void json_number(FILE *stream, double value) {
    if (isfinite(value)) {
        fprintf(stream, "%.6g", value);
    } else {
        fputs("null", stream);
    }
}

void json_tree(FILE *stream, const tree_node *node) {
    if (node == nullptr) {
        fputs("null", stream);
        return;
    }
    if (node->kind == TREE_SCALAR) {
        json_text(stream, node->text);
        return;
    }
    const bool is_map = node->kind == TREE_MAP;
    fputc(is_map ? '{' : '[', stream);
    for (size_t i = 0; i < node->count; i++) {
        fputs(i > 0 ? "," : "", stream);
        if (is_map) {
            json_text(stream, node->keys[i]->text);
            fputc(':', stream);
        }
        json_tree(stream, node->items[i]);
    }
    fputc(is_map ? '}' : ']', stream);
}
