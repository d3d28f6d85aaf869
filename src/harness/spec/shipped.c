#include "shipped.h"

#include "core/suggest.h"

#include <dirent.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct {
    const char *folder;
    const char *extension;
    const char *noun;
} kinds[] = {
    [SHIPPED_SUITES] = {"share/ridgebench/suites", ".yaml", "suite"},
    [SHIPPED_CONFIGS] = {"share/ridgebench/configs", ".yaml", "config"},
    [SHIPPED_PLUGINS] = {"lib/ridgebench", ".so", "backend"},
};

char *shipped_folder(shipped_kind kind) {
    static const char *const prefixes[] = {".", ".."};
    char *program = realpath("/proc/self/exe", nullptr);
    const char *home = program != nullptr ? dirname(program) : nullptr;
    char *found = nullptr;
    for (size_t i = 0; i < 2 && home != nullptr && found == nullptr; i++) {
        char *path = nullptr;
        if (asprintf(&path, "%s/%s/%s", home, prefixes[i], kinds[kind].folder) >= 0) {
            found = realpath(path, nullptr);
            free(path);
        }
    }
    free(program);
    return found;
}

static suggestion suggest_shipped(shipped_kind kind, const char *folder, const char *name) {
    enum { MOST_NAMES = 64 };
    const char *names[MOST_NAMES];
    size_t name_count = 0;
    struct dirent **files = nullptr;
    const int file_count = folder != nullptr ? scandir(folder, &files, nullptr, alphasort) : 0;
    for (int i = 0; i < file_count && name_count < MOST_NAMES; i++) {
        char *dot = strrchr(files[i]->d_name, '.');
        if (dot != nullptr && strcmp(dot, kinds[kind].extension) == 0) {
            *dot = '\0';
            names[name_count++] = files[i]->d_name;
        }
    }
    suggestion result = suggest(name, names, name_count);
    if (name_count == 0) {
        snprintf(result.text, sizeof result.text,
                 "there is none in %s, in or beside the program's folder", kinds[kind].folder);
    }
    for (int i = 0; i < file_count; i++) {
        free(files[i]);
    }
    free(files);
    return result;
}

char *shipped_find(shipped_kind kind, const char *name, error *out) {
    char *folder = shipped_folder(kind);
    char *path = nullptr;
    if (folder == nullptr || strchr(name, '/') != nullptr ||
        asprintf(&path, "%s/%s%s", folder, name, kinds[kind].extension) < 0) {
        path = nullptr;
    }
    if (path == nullptr || access(path, R_OK) != 0) {
        fail(out, "%s: no such file, and no shipped %s of that name; %s", name, kinds[kind].noun,
             suggest_shipped(kind, folder, name).text);
        free(path);
        path = nullptr;
    }
    free(folder);
    return path;
}
