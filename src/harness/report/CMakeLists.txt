# The page's scripts share one scope, in this order.
set(scripts dom model scores chart axes figure speedup roofline scaling nodes summary warnings
            table machines main)
list(TRANSFORM scripts REPLACE "(.+)" "page/\\1.js")

include(EmbedText)
add_library(ridgebench_report_page STATIC)
embed_text(ridgebench_report_page report_html page/page.html)
embed_text(ridgebench_report_page report_css page/page.css)
embed_text(ridgebench_report_page report_js ${scripts})

target_sources(ridgebench_harness PRIVATE charts.c json.c nodes.c page.c)
target_link_libraries(ridgebench_harness PRIVATE ridgebench_report_page)
