add_unit_test(plugin_race race_test.c)
target_link_libraries(test_plugin_race PRIVATE plugin_common)

# add_plugin_test(NAME SCRIPT ARGUMENT...): the script gets the program first.
function(add_plugin_test name script)
  add_test(NAME plugin_${name}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script} $<TARGET_FILE:ridgebench> ${ARGN}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(plugin_${name} PROPERTIES LABELS plugins SKIP_RETURN_CODE 77)
endfunction()

add_plugin_test(example coverage.sh $<TARGET_FILE:plugin_example> example.yaml)

# The full tests must not pass for want of oneDNN.
if(TARGET plugin_onednn OR RIDGEBENCH_TEST_ALL)
  add_plugin_test(onednn coverage.sh onednn onednn.yaml)
  add_plugin_test(onednn_differences differences.sh)
endif()
if(RIDGEBENCH_TEST_ALL)
  add_plugin_test(onednn_benchdnn benchdnn.sh ${PROJECT_SOURCE_DIR}/../shared/benchdnn/inputs)
endif()

if(TARGET plugin_xnnpack)
  add_plugin_test(xnnpack coverage.sh xnnpack xnnpack.yaml)
endif()
