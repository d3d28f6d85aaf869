#include "suite.h"

#include "shipped.h"
#include "suite_items.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    uint32_t item;
    uint32_t combination;
} problem_place;

struct suite {
    item_list list;
    tree **trees;
    size_t tree_count;
    problem_place *places;
    int64_t size;
    char id[PROBLEM_TEXT_SIZE];
};

/* Takes over the tree, which is null if it did not load. */
static bool add_tree(suite *loaded, tree *file, error *out) {
    tree **trees = file != nullptr ? arena_grow(&loaded->list.memory, loaded->trees,
                                                loaded->tree_count, sizeof(tree *))
                                   : nullptr;
    if (file == nullptr || !allocated(trees, out)) {
        tree_free(file);
        return false;
    }
    loaded->trees = trees;
    trees[loaded->tree_count++] = file;
    return items_add_tree(&loaded->list, file, out);
}

static bool ends_with(const char *text, const char *end) {
    return strlen(text) >= strlen(end) && strcasecmp(text + strlen(text) - strlen(end), end) == 0;
}

static bool has_suite_extension(const char *name) {
    return ends_with(name, ".yaml") || ends_with(name, ".yml") || ends_with(name, ".json");
}

/* Leaves out hidden files, and the records that stand beside results. */
static int is_suite_file(const struct dirent *file) {
    return file->d_name[0] != '.' && has_suite_extension(file->d_name) &&
           !ends_with(file->d_name, ".meta.yaml");
}

/* Frees the list of files. */
static bool add_folder(suite *loaded, const char *folder, struct dirent **files, int count,
                       error *out) {
    bool valid = true;
    for (int i = 0; i < count; i++) {
        char *path = nullptr;
        if (asprintf(&path, "%s%s%s", folder, ends_with(folder, "/") ? "" : "/", files[i]->d_name) <
            0) {
            path = nullptr;
        }
        valid = valid && allocated(path, out) && add_tree(loaded, tree_load(path, out), out);
        free(path);
        free(files[i]);
    }
    free(files);
    return valid;
}

/* A folder without suites in it, such as one of results, does not hide a shipped suite's name. */
static bool add_argument(suite *loaded, const char *argument, error *out) {
    struct dirent **files = nullptr;
    const int file_count = scandir(argument, &files, is_suite_file, alphasort);
    if (file_count > 0) {
        return add_folder(loaded, argument, files, file_count, out);
    }
    free(files);
    const bool exists = access(argument, F_OK) == 0;
    if (!exists && looks_like_id(argument) && !has_suite_extension(argument)) {
        return items_add_id(&loaded->list, argument, out);
    }
    if (file_count < 0 &&
        (exists || strcmp(argument, "-") == 0 || strchr(argument, '/') != nullptr)) {
        return add_tree(loaded, tree_load(argument, out), out);
    }
    char *path = shipped_find(SHIPPED_SUITES, argument, out);
    if (path == nullptr && exists) {
        fail(out, "%s: the folder holds no .yaml, .yml or .json file", argument);
    }
    const bool valid = path != nullptr && add_tree(loaded, tree_load(path, out), out);
    free(path);
    return valid;
}

/* Equal problems are equal byte for byte, and unused tensors are all zeros. Never 0. */
static uint64_t hash_problem(const rb_problem *problem) {
    const size_t first_unused = offsetof(rb_problem, tensors[RB_POST_OPERAND]) +
                                (size_t)problem->post_op_count * sizeof(rb_tensor);
    uint64_t hash = 0;
    for (size_t at = 0; at < sizeof *problem; at += sizeof hash) {
        uint64_t word = 0;
        at = at == first_unused ? offsetof(rb_problem, windows) : at;
        memcpy(&word, (const char *)problem + at, sizeof word);
        if (word != 0) {
            hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15) + at;
            hash ^= hash >> 32;
        }
    }
    return hash | 1;
}

/* The problems of one sweep so far: an open hash table, never more than half full. */
typedef struct {
    uint64_t hash;
    int64_t combination;
} seen_problem;

static bool is_repeat(const suite_item *item, int64_t combination, const rb_problem *problem,
                      seen_problem table[]) {
    const uint64_t slots = 2 * (uint64_t)item->size;
    const uint64_t hash = hash_problem(problem);
    uint64_t slot = (hash >> 1) % slots;
    for (; table[slot].hash != 0; slot = (slot + 1) % slots) {
        rb_problem earlier;
        error unused;
        if (table[slot].hash == hash &&
            item_build(item, table[slot].combination, &earlier, &unused) &&
            problems_equal(&earlier, problem)) {
            return true;
        }
    }
    table[slot] = (seen_problem){hash, combination};
    return false;
}

/* Validates every combination, and keeps the first of those that make the same problem. */
static bool expand_item(suite *loaded, size_t index, error *out) {
    const suite_item *item = &loaded->list.items[index];
    seen_problem *table = calloc(2 * (size_t)item->size, sizeof *table);
    tensor_use used = {};
    bool valid = allocated(table, out);
    for (int64_t combination = 0; valid && combination < item->size; combination++) {
        rb_problem problem;
        valid = item_build(item, combination, &problem, out) &&
                item_check_values(item, &problem, &used, out);
        if (valid && !is_repeat(item, combination, &problem, table)) {
            loaded->places[loaded->size++] =
                (problem_place){(uint32_t)index, (uint32_t)combination};
        }
    }
    free(table);
    return valid && item_check_use(item, used, out);
}

static suite *expand(suite *loaded, bool valid, error *out) {
    if (valid) {
        loaded->places = arena_take(&loaded->list.memory, (size_t)loaded->list.combinations,
                                    sizeof *loaded->places);
        valid = allocated(loaded->places, out);
    }
    for (size_t i = 0; valid && i < loaded->list.count; i++) {
        valid = expand_item(loaded, i, out);
    }
    if (!valid) {
        suite_free(loaded);
        return nullptr;
    }
    return loaded;
}

suite *suite_load(int count, char *const arguments[], error *out) {
    suite *loaded = calloc(1, sizeof *loaded);
    bool valid = allocated(loaded, out);
    for (int i = 0; valid && i < count; i++) {
        valid = add_argument(loaded, arguments[i], out);
    }
    return expand(loaded, valid, out);
}

suite *suite_parse(const char *file_name, const char *text, size_t length, error *out) {
    suite *loaded = calloc(1, sizeof *loaded);
    return expand(loaded,
                  allocated(loaded, out) &&
                      add_tree(loaded, tree_parse(file_name, text, length, out), out),
                  out);
}

void suite_free(suite *loaded) {
    if (loaded == nullptr) {
        return;
    }
    for (size_t i = 0; i < loaded->tree_count; i++) {
        tree_free(loaded->trees[i]);
    }
    items_free(&loaded->list);
    free(loaded);
}

int64_t suite_size(const suite *loaded) {
    return loaded->size;
}

void suite_get(suite *loaded, int64_t index, suite_entry *entry) {
    const problem_place place = loaded->places[index];
    const suite_item *item = &loaded->list.items[place.item];
    error unused;
    item_build(item, place.combination, &entry->problem, &unused);
    problem_id(&entry->problem, loaded->id);
    give_values(item->data, &entry->problem, entry->data);
    give_values(item->expect, &entry->problem, entry->expect);
    entry->id = loaded->id;
    entry->name = item->name;
    entry->rtol = item->rtol;
    entry->atol = item->atol;
    entry->skip_reason = nullptr;
}
