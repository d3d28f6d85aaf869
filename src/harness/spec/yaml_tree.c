/* Builds the tree from libyaml's events, so that the limits hold before memory is spent. */
#include "yaml_tree.h"

#include "files.h"
#include "yaml_map.h"
#include "yaml_text.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

struct tree {
    arena memory;
    tree_node documents;
};

typedef struct {
    const char *name;
    const tree_node *node; /* Null while the node is still being read */
    size_t weight;
    int height;
} anchor;

typedef struct {
    yaml_parser_t parser;
    yaml_event_t event;
    const char *file;
    const char *text;
    size_t length;
    arena *memory;
    error *out;
    void *anchors; /* a tsearch tree */
    size_t weight; /* nodes so far, with aliases expanded */
    int deepest;   /* within the node being read, with aliases expanded */
} loader;

typedef struct {
    const tree_node **nodes;
    size_t count;
} node_list;

static position position_of(const loader *state, yaml_mark_t mark) {
    return (position){state->file, (int)mark.line + 1, (int)mark.column + 1};
}

static bool report_syntax_error(const loader *state) {
    const yaml_parser_t *parser = &state->parser;
    if (parser->error == YAML_MEMORY_ERROR) {
        return allocated(nullptr, state->out);
    }
    if (parser->error == YAML_READER_ERROR) {
        position where = {state->file, 1, 1};
        for (size_t i = 0; i < parser->problem_offset; i++) {
            where.line += state->text[i] == '\n';
            where.column = state->text[i] == '\n' ? 1 : where.column + 1;
        }
        return fail_at(state->out, where, "%s; save the file as UTF-8 text", parser->problem);
    }
    const char *advice = advice_near(state->text, state->length, parser->problem_mark.line);
    const position where = position_of(state, parser->problem_mark);
    if (parser->context == nullptr) {
        return fail_at(state->out, where, "not valid YAML: %s%s", parser->problem, advice);
    }
    return fail_at(state->out, where, "not valid YAML: %s %s from line %zu%s", parser->problem,
                   parser->context, parser->context_mark.line + 1, advice);
}

static bool advance(loader *state) {
    yaml_event_delete(&state->event);
    return yaml_parser_parse(&state->parser, &state->event) || report_syntax_error(state);
}

static bool append(loader *state, node_list *list, const tree_node *node) {
    list->nodes = arena_grow(state->memory, list->nodes, list->count, sizeof(tree_node *));
    if (!allocated(list->nodes, state->out)) {
        return false;
    }
    list->nodes[list->count++] = node;
    return true;
}

static bool within_limits(loader *state, size_t weight, int depth) {
    const position where = position_of(state, state->event.start_mark);
    state->weight += weight;
    state->deepest = depth > state->deepest ? depth : state->deepest;
    if (depth > TREE_MAX_DEPTH) {
        return fail_at(state->out, where, "nested too deeply; the limit is %d levels",
                       TREE_MAX_DEPTH);
    }
    return state->weight <= TREE_MAX_NODES ||
           fail_at(state->out, where, "too large with its aliases expanded; the limit is %d nodes",
                   TREE_MAX_NODES);
}

static int compare_anchors(const void *a, const void *b) {
    return strcmp(((const anchor *)a)->name, ((const anchor *)b)->name);
}

static const tree_node *read_alias(loader *state, int depth) {
    const anchor wanted = {.name = (const char *)state->event.data.alias.anchor};
    const anchor *const *found = tfind(&wanted, &state->anchors, compare_anchors);
    if (found == nullptr || (*found)->node == nullptr) {
        fail_at(state->out, position_of(state, state->event.start_mark), "alias *%.80s %s",
                wanted.name,
                found == nullptr ? "has no anchor; define it with & further up"
                                 : "lies inside its own anchor, a cycle; move it out");
        return nullptr;
    }
    return within_limits(state, (*found)->weight, depth + (*found)->height) ? (*found)->node
                                                                            : nullptr;
}

/* A later anchor of the same name replaces the earlier one. */
static anchor *open_anchor(loader *state, const char *name) {
    anchor *opened = arena_take(state->memory, 1, sizeof *opened);
    char *copy = arena_copy(state->memory, name, strlen(name));
    if (opened == nullptr || copy == nullptr) {
        return nullptr;
    }
    opened->name = copy;
    anchor **slot = tsearch(opened, &state->anchors, compare_anchors);
    return slot != nullptr ? *slot = opened : nullptr;
}

static const tree_node *read_node(loader *state, int depth);

bool tree_spells_null(const char *text) {
    return strcasecmp(text, "null") == 0 || strcmp(text, "~") == 0;
}

static bool read_scalar(loader *state, tree_node *node) {
    const char *text = (const char *)state->event.data.scalar.value;
    const size_t length = state->event.data.scalar.length;
    if (strlen(text) != length) {
        return fail_at(state->out, node->where, "a value holds a NUL character; remove it");
    }
    node->is_null = state->event.data.scalar.plain_implicit && tree_spells_null(text);
    node->text = arena_copy(state->memory, text, length);
    /* Long text weighs more, since each alias of it has to be read again. */
    return allocated(node->text, state->out) && within_limits(state, length / 32, 0);
}

static bool read_children(loader *state, int depth, node_list *children) {
    while (advance(state)) {
        if (state->event.type == YAML_SEQUENCE_END_EVENT ||
            state->event.type == YAML_MAPPING_END_EVENT) {
            return true;
        }
        const tree_node *child = read_node(state, depth + 1);
        if (child == nullptr || !append(state, children, child)) {
            return false;
        }
    }
    return false;
}

static bool read_content(loader *state, int depth, tree_node *node) {
    if (state->event.type == YAML_SCALAR_EVENT) {
        return read_scalar(state, node);
    }
    node->kind = state->event.type == YAML_MAPPING_START_EVENT ? TREE_MAP : TREE_LIST;
    node_list children = {};
    if (!read_children(state, depth, &children)) {
        return false;
    }
    node->items = children.nodes;
    node->count = children.count;
    return node->kind == TREE_LIST || tree_pair_up(node, state->memory, state->out);
}

static const char *anchor_name(const yaml_event_t *event) {
    if (event->type == YAML_SCALAR_EVENT) {
        return (const char *)event->data.scalar.anchor;
    }
    return (const char *)(event->type == YAML_MAPPING_START_EVENT
                              ? event->data.mapping_start.anchor
                              : event->data.sequence_start.anchor);
}

/* Starts at the node's first event and ends at its last. */
static const tree_node *read_node(loader *state, int depth) {
    if (state->event.type == YAML_ALIAS_EVENT) {
        return read_alias(state, depth);
    }
    const char *name = anchor_name(&state->event);
    anchor unnamed;
    anchor *mark = name != nullptr ? open_anchor(state, name) : &unnamed;
    tree_node *node = arena_take(state->memory, 1, sizeof *node);
    if (!allocated(mark, state->out) || !allocated(node, state->out)) {
        return nullptr;
    }
    *node = (tree_node){.where = position_of(state, state->event.start_mark), .text = ""};
    const size_t weight_before = state->weight;
    const int deepest_before = state->deepest;
    state->deepest = depth;
    if (!within_limits(state, 1, depth) || !read_content(state, depth, node)) {
        return nullptr;
    }
    mark->node = node;
    mark->weight = state->weight - weight_before;
    mark->height = state->deepest - depth;
    state->deepest = deepest_before > state->deepest ? deepest_before : state->deepest;
    return node;
}

static bool read_documents(loader *state, node_list *documents) {
    while (advance(state)) {
        if (state->event.type == YAML_STREAM_END_EVENT) {
            return true;
        }
        if (state->event.type != YAML_DOCUMENT_START_EVENT) {
            continue;
        }
        const tree_node *root = advance(state) ? read_node(state, 1) : nullptr;
        if (root == nullptr) {
            return false;
        }
        const bool empty = root->kind == TREE_SCALAR && root->text[0] == '\0';
        if (!empty && !append(state, documents, root)) {
            return false;
        }
    }
    return false;
}

static void leave_to_arena(void *) {}

static tree *parse_in_place(const char *file_name, char *text, size_t length, error *out) {
    tree *loaded = calloc(1, sizeof *loaded);
    if (!allocated(loaded, out)) {
        return nullptr;
    }
    join_surrogate_pairs(text, length);
    loader state = {.text = text, .length = length, .memory = &loaded->memory, .out = out};
    state.file = arena_copy(&loaded->memory, file_name, strlen(file_name));
    node_list documents = {};
    bool valid = allocated(yaml_parser_initialize(&state.parser) ? state.file : nullptr, out);
    if (valid) {
        yaml_parser_set_input_string(&state.parser, (const unsigned char *)text, length);
        valid = read_documents(&state, &documents);
    }
    yaml_event_delete(&state.event);
    yaml_parser_delete(&state.parser);
    tdestroy(state.anchors, leave_to_arena);
    if (!valid) {
        tree_free(loaded);
        return nullptr;
    }
    loaded->documents = (tree_node){
        TREE_LIST, {state.file, 0, 0}, "", documents.count, documents.nodes, nullptr, false};
    return loaded;
}

tree *tree_parse(const char *file_name, const char *text, size_t length, error *out) {
    char *copy = malloc(length + 1);
    tree *loaded = allocated(copy, out)
                       ? parse_in_place(file_name, memcpy(copy, text, length), length, out)
                       : nullptr;
    free(copy);
    return loaded;
}

tree *tree_load(const char *path, error *out) {
    size_t length = 0;
    char *text = read_whole_file(path, &length, out);
    tree *loaded = text != nullptr ? parse_in_place(file_label(path), text, length, out) : nullptr;
    free(text);
    return loaded;
}

void tree_free(tree *loaded) {
    if (loaded != nullptr) {
        arena_free(&loaded->memory);
        free(loaded);
    }
}

const tree_node *tree_documents(const tree *loaded) {
    return &loaded->documents;
}
