/* The files in page/, as strings. */
#ifndef REPORT_PAGE_FILES_H
#define REPORT_PAGE_FILES_H

static const unsigned char page_html[] = {
#embed "page/page.html"
    , 0};

static const unsigned char page_css[] = {
#embed "page/page.css"
    , 0};

/* The scripts share one scope, in this order. */
static const unsigned char page_js[] = {
#embed "page/dom.js" suffix(, )
#embed "page/model.js" suffix(, )
#embed "page/scores.js" suffix(, )
#embed "page/chart.js" suffix(, )
#embed "page/axes.js" suffix(, )
#embed "page/figure.js" suffix(, )
#embed "page/speedup.js" suffix(, )
#embed "page/roofline.js" suffix(, )
#embed "page/scaling.js" suffix(, )
#embed "page/nodes.js" suffix(, )
#embed "page/summary.js" suffix(, )
#embed "page/warnings.js" suffix(, )
#embed "page/table.js" suffix(, )
#embed "page/machines.js" suffix(, )
#embed "page/main.js" suffix(, )
    0};

#endif
