target_sources(ridgebench_harness PRIVATE charts.c json.c nodes.c page.c)
