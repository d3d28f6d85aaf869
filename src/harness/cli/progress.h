/* A line on stderr, when that is a terminal, with the problems done and the time left. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include <stdint.h>

typedef struct {
    bool enabled;
    bool visible;
    int64_t total;
    int64_t resumed; /* problems that took no time, having been done by an earlier run */
    double started;
    double last_drawn;
} progress;

progress progress_start(int64_t total, bool wanted);
void progress_show(progress *line, int64_t done);

/* Call it before printing anything else. */
void progress_hide(progress *line);

#endif
