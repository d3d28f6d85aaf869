#include "yaml_tree.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

struct tree_writer {
    yaml_emitter_t emitter;
    yaml_event_t event;
    FILE *stream;
    bool failed;
};

/* `made` is the result of initialising the writer's event. */
static void emit(tree_writer *writer, int made) {
    if (made && writer->failed) {
        yaml_event_delete(&writer->event);
    } else if (!made || !yaml_emitter_emit(&writer->emitter, &writer->event)) {
        writer->failed = true;
    }
}

static int make_scalar(tree_writer *writer, const char *text) {
    const yaml_scalar_style_t style = *text == '\0' || tree_spells_null(text)
                                          ? YAML_DOUBLE_QUOTED_SCALAR_STYLE
                                          : YAML_ANY_SCALAR_STYLE;
    return yaml_scalar_event_initialize(&writer->event, nullptr, nullptr, (const yaml_char_t *)text,
                                        -1, 1, 1, style);
}

static void emit_key(tree_writer *writer, const char *key) {
    if (key != nullptr) {
        emit(writer, make_scalar(writer, key));
    }
}

tree_writer *tree_writer_open(FILE *stream) {
    tree_writer *writer = calloc(1, sizeof *writer);
    if (writer == nullptr || !yaml_emitter_initialize(&writer->emitter)) {
        free(writer);
        return nullptr;
    }
    writer->stream = stream;
    yaml_emitter_set_output_file(&writer->emitter, stream);
    yaml_emitter_set_unicode(&writer->emitter, 1);
    yaml_emitter_set_width(&writer->emitter, -1);
    emit(writer, yaml_stream_start_event_initialize(&writer->event, YAML_UTF8_ENCODING));
    emit(writer,
         yaml_document_start_event_initialize(&writer->event, nullptr, nullptr, nullptr, 1));
    tree_begin_map(writer, nullptr, TREE_BLOCK);
    return writer;
}

void tree_write(tree_writer *writer, const char *key, const char *format, ...) {
    char *text = nullptr;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0) {
        writer->failed = true;
        return;
    }
    emit_key(writer, key);
    int made = make_scalar(writer, text);
    if (!made) {
        /* A path need not be UTF-8, but YAML must be, and the rest of the file is worth keeping. */
        for (int i = 0; i < length; i++) {
            text[i] = (char)((unsigned char)text[i] < 0x80 ? text[i] : '?');
        }
        made = make_scalar(writer, text);
    }
    emit(writer, made);
    free(text);
}

void tree_begin_map(tree_writer *writer, const char *key, tree_style style) {
    emit_key(writer, key);
    emit(writer, yaml_mapping_start_event_initialize(
                     &writer->event, nullptr, nullptr, 1,
                     style == TREE_BLOCK ? YAML_BLOCK_MAPPING_STYLE : YAML_FLOW_MAPPING_STYLE));
}

void tree_end_map(tree_writer *writer) {
    emit(writer, yaml_mapping_end_event_initialize(&writer->event));
}

void tree_begin_list(tree_writer *writer, const char *key, tree_style style) {
    emit_key(writer, key);
    emit(writer, yaml_sequence_start_event_initialize(
                     &writer->event, nullptr, nullptr, 1,
                     style == TREE_BLOCK ? YAML_BLOCK_SEQUENCE_STYLE : YAML_FLOW_SEQUENCE_STYLE));
}

void tree_end_list(tree_writer *writer) {
    emit(writer, yaml_sequence_end_event_initialize(&writer->event));
}

bool tree_writer_close(tree_writer *writer) {
    tree_end_map(writer);
    emit(writer, yaml_document_end_event_initialize(&writer->event, 1));
    emit(writer, yaml_stream_end_event_initialize(&writer->event));
    const bool written =
        !writer->failed && yaml_emitter_flush(&writer->emitter) && fflush(writer->stream) == 0;
    yaml_emitter_delete(&writer->emitter);
    free(writer);
    return written;
}
