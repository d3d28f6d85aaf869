#include "results/output.h"

#include "results/csv.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static bool expand_pattern(const char *pattern, const char *host, int shard, char path[PATH_MAX],
                           error *out) {
    size_t length = 0;
    for (const char *next = pattern; *next && length < PATH_MAX; next++) {
        const bool is_code = next[0] == '%' && next[1] && strchr("hr%", next[1]);
        next += is_code;
        char *end = path + length;
        if (is_code && *next == 'h') {
            length += (size_t)snprintf(end, PATH_MAX - length, "%s", host);
        } else if (is_code && *next == 'r') {
            length += (size_t)snprintf(end, PATH_MAX - length, "%d", shard);
        } else {
            length += (size_t)snprintf(end, PATH_MAX - length, "%c", *next);
        }
    }
    if (length >= PATH_MAX) {
        return fail(out, "the output's name is too long");
    }
    /* `run -o a.yaml b.yaml` is a slip that would destroy a suite. */
    return fnmatch("*.@(yaml|yml|json|npy|so)", path, FNM_EXTMATCH | FNM_CASEFOLD) != 0 ||
           fail(out, "%s: results are CSV, and this is an input's name; end it in .csv", path);
}

/* Creating the file claims its name, even against a run that starts in the same second. */
static int create_new(char path[PATH_MAX], const char *host) {
    char stamp[32];
    const time_t now = time(nullptr);
    struct tm local;
    strftime(stamp, sizeof stamp, "%Y%m%d-%H%M%S", localtime_r(&now, &local));
    snprintf(path, PATH_MAX, "results");
    if (mkdir(path, 0777) != 0 && errno != EEXIST) {
        return -1;
    }
    for (int copy = 1;; copy++) {
        snprintf(path, PATH_MAX, copy > 1 ? "results/%s-%s-%d.csv" : "results/%s-%s.csv", stamp,
                 host, copy);
        const int descriptor = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0 || errno != EEXIST) {
            return descriptor;
        }
    }
}

/* A pipe opened for reading too would never be seen to close. */
static int open_named(const char *path) {
    struct stat status;
    const bool is_special = stat(path, &status) == 0 && !S_ISREG(status.st_mode);
    return open(path, (is_special ? O_WRONLY : O_RDWR | O_CREAT) | O_CLOEXEC, 0666);
}

bool output_open(output *file, const char *pattern, const char *host, int shard, error *out) {
    output opened = {};
    if (!expand_pattern(pattern, host, shard, opened.path, out)) {
        return false;
    }
    const bool is_stdout = strcmp(pattern, "-") == 0;
    if (is_stdout) {
        opened.descriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    } else {
        opened.descriptor = pattern[0] ? open_named(opened.path) : create_new(opened.path, host);
    }
    struct stat status;
    if (opened.descriptor < 0 || fstat(opened.descriptor, &status) != 0) {
        return fail(out, "%s: cannot write the results there: %s", opened.path, strerror(errno));
    }
    opened.is_file = !is_stdout && S_ISREG(status.st_mode);
    opened.size = status.st_size;
    *file = opened;
    /* A file system without locks is no reason to stop. */
    if (file->is_file && flock(file->descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        return fail(out, "%s: another run is writing it; put %%h or %%r in the name", file->path);
    }
    return true;
}

static bool fail_to_write(const output *file, int code, error *out) {
    return fail(out, "%s: cannot write the results: %s",
                strcmp(file->path, "-") == 0 ? "standard output" : file->path, strerror(code));
}

static bool cut_to(output *file, off_t size) {
    file->size = size;
    return !file->is_file ||
           (ftruncate(file->descriptor, size) == 0 && lseek(file->descriptor, size, SEEK_SET) >= 0);
}

/* With no rows, the header. The caller frees the text; null when out of memory. */
static char *render(const result_row rows[], size_t count, size_t *length) {
    char *text = nullptr;
    FILE *stream = open_memstream(&text, length);
    if (stream && !rows) {
        csv_write_header(stream);
    }
    for (size_t i = 0; stream && rows && i < count; i++) {
        csv_write_row(stream, &rows[i]);
    }
    if (!stream || fclose(stream) != 0) {
        free(text);
        return nullptr;
    }
    return text;
}

bool output_append(output *file, const result_row rows[], size_t count, error *out) {
    size_t length = 0;
    char *text = render(rows, count, &length);
    int code = text ? 0 : ENOMEM;
    for (size_t done = 0; done < length && code == 0;) {
        const ssize_t written = write(file->descriptor, text + done, length - done);
        code = written < 0 ? errno : 0;
        done += written > 0 ? (size_t)written : 0;
    }
    free(text);
    if (code != 0) {
        cut_to(file, file->size);
        return fail_to_write(file, code, out);
    }
    file->size += (off_t)length;
    return true;
}

bool output_start_afresh(output *file, error *out) {
    return cut_to(file, 0) ? output_append(file, nullptr, 0, out) : fail_to_write(file, errno, out);
}

bool output_go_on(output *file, error *out) {
    size_t length = 0;
    char *header = render(nullptr, 0, &length);
    char found[1024];
    const bool is_ours = header && length <= sizeof found &&
                         pread(file->descriptor, found, length, 0) == (ssize_t)length &&
                         memcmp(found, header, length) == 0;
    free(header);
    if (!is_ours) {
        return fail(out, "%s: cannot resume, as its header is not as ridgebench writes it",
                    file->path);
    }
    off_t whole = file->size;
    for (char last = 0; pread(file->descriptor, &last, 1, whole - 1) == 1 && last != '\n';) {
        whole--;
    }
    return cut_to(file, whole) || fail_to_write(file, errno, out);
}

bool output_close(output *file, error *out) {
    const bool ok =
        !file->path[0] || close(file->descriptor) == 0 || fail_to_write(file, errno, out);
    file->path[0] = '\0';
    return ok;
}
