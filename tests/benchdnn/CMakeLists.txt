add_unit_test(benchdnn_batch test_batch.c)
add_test(NAME benchdnn_command_line
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/command_line.sh $<TARGET_FILE:ridgebench>)

set(upstream ${PROJECT_SOURCE_DIR}/../shared/benchdnn)
set(script ${CMAKE_CURRENT_SOURCE_DIR}/upstream_files.sh)
if(EXISTS ${upstream}/listings/counts.txt AND NOT RIDGEBENCH_SANITIZE)
  add_test(NAME benchdnn_listings COMMAND ${script} $<TARGET_FILE:ridgebench> ${upstream} list)
  add_test(NAME benchdnn_ci_files COMMAND ${script} $<TARGET_FILE:ridgebench> ${upstream} run)
endif()
