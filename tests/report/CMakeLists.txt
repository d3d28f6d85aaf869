add_test(NAME report_command COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/command.sh $<TARGET_FILE:ridgebench>)

if(RIDGEBENCH_TEST_ALL)
  add_test(NAME report_browser COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/browser.sh $<TARGET_FILE:ridgebench>)
  set_tests_properties(report_browser PROPERTIES LABELS browser)
endif()
