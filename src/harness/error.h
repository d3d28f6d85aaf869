/* How the harness reports a failure: a function returns false (or null) and fills in the caller's
 * `error`. Only the command line prints one, and only main exits. */
#ifndef HARNESS_ERROR_H
#define HARNESS_ERROR_H

/* A place in the user's input, counted from 1. A line of 0 names the whole file. */
typedef struct {
    const char *file;
    int line;
    int column;
} position;

typedef struct {
    char text[1024];
} error;

/* Both return false, so that a caller can write `return fail(...)`. */
[[gnu::format(printf, 2, 3)]] bool fail(error *out, const char *format, ...);
[[gnu::format(printf, 3, 4)]] bool fail_at(error *out, position where, const char *format, ...);

#endif
