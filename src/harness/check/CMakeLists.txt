target_sources(ridgebench_harness PRIVATE
               answers.c checker.c data.c data_edge.c data_pool.c digest.c dump.c feedback.c fill.c
               judge.c poison.c relaxations.c survey.c verify.c)
target_link_libraries(ridgebench_harness PUBLIC ridgebench_ref)
