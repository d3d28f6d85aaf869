/* The HTML report. This side only embeds the results: the scripts in page/ score and draw them. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "report/nodes.h"

typedef struct {
    const char *title; /* empty for the page's own */
    result_set results;
    /* results.files[i] came from the folder folders[i], or was named by itself if that is null. */
    const char **folders;
    node_list nodes;
    double slow_tolerance;
} report;

/* The caller checks the stream for errors. */
void report_write(FILE *stream, const report *content);

/* Has a headless Chromium draw the page, and saves each chart as FOLDER/NAME.svg. */
bool report_save_charts(const report *content, const char *folder, error *out);

#endif
