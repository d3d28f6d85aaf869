find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# add_unit_test(NAME SOURCE...): a cmocka program linked against the harness.
function(add_unit_test name)
  add_executable(test_${name} ${ARGN})
  target_link_libraries(test_${name} PRIVATE ridgebench_harness PkgConfig::CMOCKA)
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

# A folder for each area, each with its own CMakeLists.txt.
file(GLOB areas CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(area ${areas})
  get_filename_component(folder ${area} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
