add_plugin(faulty faulty.c)
target_link_libraries(plugin_faulty PRIVATE ridgebench_ref)
target_include_directories(plugin_faulty PRIVATE ${PROJECT_SOURCE_DIR}/src/harness)
set_target_properties(plugin_faulty PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_unit_test(encoding test_encoding.c)
add_unit_test(checker test_checker.c trial.c faulty.c)
add_unit_test(check_data test_data.c trial.c faulty.c)

add_test(NAME faults COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/faults.sh $<TARGET_FILE:ridgebench>
                             $<TARGET_FILE:plugin_faulty>)
