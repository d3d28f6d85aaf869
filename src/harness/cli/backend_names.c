#include "cli/backend_names.h"

#include "cli/values.h"
#include "spec/shipped.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool add_backend_path(run_options *run, const char *path, error *out) {
    return add_once((char *)run->backends, PATH_MAX, MAX_BACKENDS, &run->backend_count, path, out);
}

static bool add_shipped_plugin(run_options *run, const char *name, error *out) {
    char lower[NAME_MAX + 1];
    snprintf(lower, sizeof lower, "%s", name);
    for (char *letter = lower; *letter; letter++) {
        *letter = (char)tolower((unsigned char)*letter);
    }
    error cause;
    char *path = shipped_find(SHIPPED_PLUGINS, lower, &cause);
    const bool ok = path ? add_backend_path(run, path, out)
                         : fail(out,
                                "%s (a backend is builtin, a plug-in's path, or onednn or xnnpack "
                                "in a build that was given ONEDNN_ROOT or XNNPACK_ROOT)",
                                cause.text);
    free(path);
    return ok;
}

static int is_plugin(const struct dirent *entry) {
    return fnmatch("*.so", entry->d_name, FNM_PERIOD) == 0;
}

static bool add_all_backends(run_options *run, error *out) {
    char *folder = shipped_folder(SHIPPED_PLUGINS);
    struct dirent **entries = nullptr;
    const int count = folder ? scandir(folder, &entries, is_plugin, alphasort) : 0;
    bool ok = add_backend_path(run, "builtin", out);
    for (int i = 0; i < count; i++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", folder, entries[i]->d_name);
        ok = ok && add_backend_path(run, path, out);
        free(entries[i]);
    }
    free(entries);
    free(folder);
    return ok;
}

static bool add_backend(void *target, const char *item, error *out) {
    if (strcasecmp(item, "all") == 0) {
        return add_all_backends(target, out);
    }
    if (strcasecmp(item, "builtin") == 0) {
        return add_backend_path(target, "builtin", out);
    }
    if (!strpbrk(item, "/.")) {
        return add_shipped_plugin(target, item, out);
    }
    /* Given a bare name, dlopen would search the system's folders. */
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s%s", strchr(item, '/') ? "" : "./", item);
    return access(path, R_OK) == 0 ? add_backend_path(target, path, out)
                                   : fail(out, "%s: %s", item, strerror(errno));
}

bool parse_backends(const char *text, run_options *run, error *out) {
    run->backend_count = 0;
    return parse_items(text, add_backend, run, out);
}
