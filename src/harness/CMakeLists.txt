# Everything but main, so that tests can link it. Each folder adds its own sources and libraries.
add_library(ridgebench_harness STATIC error.c)
target_include_directories(ridgebench_harness PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(ridgebench_harness PUBLIC ridgebench_interface OpenMP::OpenMP_C m)

foreach(folder spec check machine run results compare gate report cli)
  add_subdirectory(${folder})
endforeach()
