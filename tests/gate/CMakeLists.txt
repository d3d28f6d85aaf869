add_unit_test(gate_statistics test_statistics.c)
add_unit_test(compare test_compare.c)
add_unit_test(gate_scatter test_scatter.c)

# For scripts/gate-reach.
add_executable(ridgebench_slowed EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/src/harness/cli/main.c slowed.c)
target_link_libraries(ridgebench_slowed PRIVATE ridgebench_harness)
target_link_options(ridgebench_slowed PRIVATE LINKER:--wrap=builtin_backend)

add_test(NAME gate COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/gate.sh $<TARGET_FILE:ridgebench>
                           $<TARGET_FILE:plugin_faulty>)

# The functions that users' projects call, on backends that are targets.
set(RIDGEBENCH_EXECUTABLE ridgebench)
include(RidgebenchTests)
ridgebench_add_check(cmake_check SUITES prelu/2x8x8 BACKEND plugin_faulty OPTIONS --threads 1)
ridgebench_add_gate(cmake_gate SUITES prelu/2x8x8 BASE plugin_faulty NEW ridgebench
                    OPTIONS --threads 1 --threshold 1000%)
