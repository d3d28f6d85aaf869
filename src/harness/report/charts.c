/* Saves the page's charts without a window. Opened as #export, the page replaces itself with a
 * line for each chart, "chart NAME <svg...", and a headless browser prints the result. */
#include "report/report.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* A scratch folder, and the files in it. It lies in the output folder because a browser that is
 * packaged as a snap cannot see the system's /tmp. */
typedef struct {
    char *folder;
    char page[PATH_MAX];
    char printed[PATH_MAX];
} scratch;

static bool close_written(FILE *stream, const char *path, error *out) {
    if (stream == nullptr) {
        return fail(out, "%s: %s", path, strerror(errno));
    }
    const bool had_error = ferror(stream);
    return (fclose(stream) == 0 && !had_error) || fail(out, "%s: %s", path, strerror(errno));
}

static bool spawn_browser(const char *arguments[], const char *output, pid_t *child) {
    static const char *const browsers[] = {"chromium", "chromium-browser", "google-chrome"};
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, output, O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    bool started = false;
    for (size_t i = 0; !started && i < sizeof browsers / sizeof *browsers; i++) {
        arguments[0] = browsers[i];
        started = posix_spawnp(child, browsers[i], &files, nullptr, (char *const *)arguments,
                               environ) == 0;
    }
    posix_spawn_file_actions_destroy(&files);
    return started;
}

static void write_page_url(char *url, const char *path) {
    url += sprintf(url, "file://");
    for (const unsigned char *next = (const unsigned char *)path; *next != 0; next++) {
        url += *next == '/' ? sprintf(url, "/") : sprintf(url, "%%%02X", *next);
    }
    sprintf(url, "#export");
}

static bool run_browser(const scratch *work, error *out) {
    char profile[PATH_MAX + 32];
    char url[3 * PATH_MAX + 32];
    snprintf(profile, sizeof profile, "--user-data-dir=%s", work->folder);
    write_page_url(url, work->page);
    /* Chromium refuses to start its sandbox as root. */
    const char *arguments[] = {nullptr,
                               "--headless",
                               "--dump-dom",
                               "--disable-gpu",
                               "--disable-quic",
                               "--disable-sync",
                               "--disable-background-networking",
                               "--disable-component-update",
                               "--no-first-run",
                               profile,
                               url,
                               geteuid() == 0 ? "--no-sandbox" : nullptr,
                               nullptr};
    pid_t child = 0;
    if (!spawn_browser(arguments, work->printed, &child)) {
        return fail(out, "--svg needs chromium or google-chrome on the PATH; without one, open the "
                         "page anywhere and use a chart's \"Save SVG\" button");
    }
    int status = 0;
    return (waitpid(child, &status, 0) == child && status == 0) ||
           fail(out, "%s failed to draw the charts", arguments[0]);
}

static bool save_chart(const char *folder, const char *name, const char *svg, error *out) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s.svg", folder, name);
    FILE *stream = fopen(path, "w");
    if (stream != nullptr) {
        fputs(svg, stream);
    }
    return close_written(stream, path, out);
}

static bool save_printed_charts(const char *printed, const char *folder, error *out) {
    FILE *stream = fopen(printed, "r");
    if (stream == nullptr) {
        return fail(out, "%s: %s", printed, strerror(errno));
    }
    char *line = nullptr;
    size_t capacity = 0;
    int saved = 0;
    bool ok = true;
    while (ok && getline(&line, &capacity, stream) > 0) {
        char name[32];
        int start = 0;
        if (sscanf(line, "chart %31[a-z-] %n", name, &start) == 1 && start > 0) {
            ok = save_chart(folder, name, line + start, out);
            saved++;
        }
    }
    free(line);
    fclose(stream);
    return ok && (saved > 0 || fail(out, "there is no chart to save: no row has a time"));
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *) {
    return remove(path);
}

static bool make_scratch(const char *folder, scratch *work, error *out) {
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof pattern, "%s/drawing-XXXXXX", folder);
    const bool exists = mkdir(folder, 0777) == 0 || errno == EEXIST;
    work->folder = exists && mkdtemp(pattern) != nullptr ? realpath(pattern, nullptr) : nullptr;
    if (work->folder == nullptr) {
        fail(out, "%s: %s", folder, strerror(errno));
        return false;
    }
    snprintf(work->page, sizeof work->page, "%s/page.html", work->folder);
    snprintf(work->printed, sizeof work->printed, "%s/printed.html", work->folder);
    return true;
}

bool report_save_charts(const report *content, const char *folder, error *out) {
    scratch work;
    if (!make_scratch(folder, &work, out)) {
        return false;
    }
    FILE *stream = fopen(work.page, "w");
    if (stream != nullptr) {
        report_write(stream, content);
    }
    const bool ok = close_written(stream, work.page, out) && run_browser(&work, out) &&
                    save_printed_charts(work.printed, folder, out);
    nftw(work.folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(work.folder);
    return ok;
}
