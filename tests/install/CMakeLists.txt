add_test(NAME install_tree COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/tree.sh ${PROJECT_BINARY_DIR})
add_test(NAME install_missing COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/apt.sh ${PROJECT_SOURCE_DIR})

if(RIDGEBENCH_TEST_ALL)
  add_test(NAME install_packages COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/packages.sh ${PROJECT_SOURCE_DIR})
  set_tests_properties(install_packages PROPERTIES LABELS install SKIP_RETURN_CODE 77 COST 1000)
endif()
