#include "results/reader.h"

#include "results/csv_parse.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char csv_suffix[] = ".csv";

static size_t length_without_suffix(const char *path) {
    const size_t length = strlen(path);
    const size_t suffix = strlen(csv_suffix);
    const bool has_it = length > suffix && strcasecmp(path + length - suffix, csv_suffix) == 0;
    return has_it ? length - suffix : length;
}

char *results_meta_path(const char *csv_path) {
    char *path = nullptr;
    const int length = (int)length_without_suffix(csv_path);
    return asprintf(&path, "%.*s.meta.yaml", length, csv_path) < 0 ? nullptr : path;
}

static void free_file(result_file *file) {
    if (file->meta_tree) {
        tree_free(file->meta_tree);
    }
    free(file->path);
    free(file->rows);
    free(file->text);
}

void results_free(result_set *set) {
    for (size_t i = 0; i < set->count; i++) {
        free_file(&set->files[i]);
    }
    free(set->files);
    *set = (result_set){};
}

size_t results_row_count(const result_set *set) {
    size_t rows = 0;
    for (size_t i = 0; i < set->count; i++) {
        rows += set->files[i].count;
    }
    return rows;
}

/* Takes the text over, which has a terminator after its `length` bytes. */
static bool add_file(const char *name, char *text, size_t length, result_set *set, error *out) {
    result_file file = {.path = strdup(name)};
    file.text = text;
    result_file *files = reallocarray(set->files, set->count + 1, sizeof *files);
    set->files = files ? files : set->files;
    const bool ok = file.path && text && files ? csv_parse(&file, length, out)
                                               : fail(out, "%s: out of memory", name);
    if (ok && files) {
        files[set->count++] = file;
    } else {
        free_file(&file);
    }
    return ok;
}

bool results_parse(const char *name, const char *text, size_t length, result_set *set, error *out) {
    char *copy = calloc(length + 1, 1);
    if (copy) {
        memcpy(copy, text, length);
    }
    return add_file(name, copy, length, set, out);
}

static bool load_meta(result_file *file, error *out) {
    char *path = results_meta_path(file->path);
    const bool exists = path && access(path, F_OK) == 0;
    file->meta_tree = exists ? tree_load(path, out) : nullptr;
    free(path);
    if (!file->meta_tree) {
        return !exists;
    }
    const tree_node *documents = tree_documents(file->meta_tree);
    file->meta = documents->count > 0 ? documents->items[0] : nullptr;
    const tree_node *finished = tree_find(file->meta, "finished");
    file->unfinished = file->unfinished || !finished || strcasecmp(finished->text, "true") != 0;
    return true;
}

static bool load_file(const char *path, result_set *set, error *out) {
    FILE *stream = fopen(path, "re");
    if (!stream) {
        return fail(out, "%s: %s", path, strerror(errno));
    }
    /* This stops after a NUL byte, which is enough for the parser to refuse the file. */
    char *text = nullptr;
    size_t room = 0;
    const ssize_t length = getdelim(&text, &room, '\0', stream);
    const char *cause = feof(stream) ? "the file is empty" : strerror(errno);
    fclose(stream);
    if (length < 0) {
        free(text);
        return fail(out, "%s: %s", path, cause);
    }
    return add_file(path, text, (size_t)length, set, out) &&
           load_meta(&set->files[set->count - 1], out);
}

static int is_csv(const struct dirent *entry) {
    return entry->d_name[0] != '.' && length_without_suffix(entry->d_name) < strlen(entry->d_name);
}

static bool load_folder(const char *folder, result_set *set, error *out) {
    struct dirent **entries = nullptr;
    const int count = scandir(folder, &entries, is_csv, versionsort);
    if (count < 0) {
        return fail(out, "%s: %s", folder, strerror(errno));
    }
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    bool ok = count > 0 || fail(out, "%s: this folder has no .csv file", folder);
    for (int i = 0; i < count; i++) {
        char path[PATH_MAX + NAME_MAX + 2];
        snprintf(path, sizeof path, "%s%s%s", folder, slash, entries[i]->d_name);
        ok = ok && load_file(path, set, out);
        free(entries[i]);
    }
    free(entries);
    return ok;
}

bool results_load(const char *path, result_set *set, error *out) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode) ? load_folder(path, set, out)
                                                               : load_file(path, set, out);
}
