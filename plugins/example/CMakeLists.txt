# Builds the example on its own, against an installed ridgebench.
cmake_minimum_required(VERSION 4.4)
project(example LANGUAGES C)
set(CMAKE_C_STANDARD 23)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_package(ridgebench REQUIRED)
find_package(OpenMP REQUIRED)

add_library(example MODULE example.c)
target_link_libraries(example PRIVATE ridgebench::interface OpenMP::OpenMP_C)
set_target_properties(example PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden)

enable_testing()
ridgebench_add_check(example_is_right SUITES binary/add/2x3x4x5 BACKEND example)
