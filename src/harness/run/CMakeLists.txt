target_sources(ridgebench_harness PRIVATE
               # In the command's process
               casualty.c interrupt.c link.c plan.c rows.c runner.c
               # In the worker
               arena.c checking.c contender.c impl_filter.c judge.c samples.c stopwatch.c
               stream_backend.c timing.c workbench.c worker.c
               # In both
               protocol.c)
target_link_libraries(ridgebench_harness PUBLIC ${CMAKE_DL_LIBS})
