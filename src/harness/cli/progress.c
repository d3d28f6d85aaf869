#include "cli/progress.h"

#include "machine/team.h"

#include <stdio.h>
#include <unistd.h>

enum { WIDTH = 60 };

progress progress_start(int64_t total, bool wanted) {
    return (progress){
        .enabled = wanted && isatty(STDERR_FILENO), .total = total, .started = seconds_now()};
}

void progress_show(progress *line, int64_t done) {
    const double now = seconds_now();
    if (!line->enabled || (line->visible && now - line->last_drawn < 0.1)) {
        return;
    }
    char text[2 * WIDTH];
    int length = snprintf(text, sizeof text, "%lld of %lld problems", (long long)done,
                          (long long)line->total);
    if (done > line->resumed) {
        const double each = (now - line->started) / (double)(done - line->resumed);
        const long long left = (long long)(each * (double)(line->total - done) + 0.5);
        snprintf(text + length, sizeof text - (size_t)length, ", about %lld:%02lld left", left / 60,
                 left % 60);
    }
    fprintf(stderr, "\r%-*s\r", WIDTH, text);
    line->visible = true;
    line->last_drawn = now;
}

void progress_hide(progress *line) {
    if (line->visible) {
        fprintf(stderr, "\r%*s\r", WIDTH, "");
    }
    line->visible = false;
}
