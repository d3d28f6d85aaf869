#include "error.h"

#include <stdarg.h>
#include <stdio.h>

bool fail(error *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(out->text, sizeof out->text, format, arguments);
    va_end(arguments);
    return false;
}

bool fail_at(error *out, position where, const char *format, ...) {
    error cause;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause.text, sizeof cause.text, format, arguments);
    va_end(arguments);
    if (where.line == 0) {
        return fail(out, "%s: %s", where.file, cause.text);
    }
    return fail(out, "%s:%d:%d: %s", where.file, where.line, where.column, cause.text);
}
