cmake_minimum_required(VERSION 4.4)
project(ridgebench VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Checked roofline benchmarks for memory-bound neural network kernels")

set(oldest_GNU 16)
set(oldest_Clang 22)
if(CMAKE_C_COMPILER_VERSION VERSION_LESS "${oldest_${CMAKE_C_COMPILER_ID}}")
  message(FATAL_ERROR "ridgebench needs GCC 16 or Clang 22, and ${CMAKE_C_COMPILER} is version "
                      "${CMAKE_C_COMPILER_VERSION}. docs/install.md says where to get one.")
endif()

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 23)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME ridgebench) # what the packages hold
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON) # for libraries from conda or a cluster's modules
list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)

include(CompilerOptions)
option(BUILD_TESTING "Build the tests, which need cmocka" ON)
option(RIDGEBENCH_TEST_ALL "Add the slow tests, and those that need emulators, Chromium or Slurm" OFF)
find_package(OpenMP REQUIRED COMPONENTS C)

# The plug-in interface: all that a backend, ours included, may see.
add_library(ridgebench_interface INTERFACE)
target_include_directories(ridgebench_interface INTERFACE
                           $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)

add_subdirectory(src/core)
add_subdirectory(src/ref)
add_subdirectory(src/kernels)
add_subdirectory(src/harness)
add_subdirectory(src/manual)
add_subdirectory(plugins)
include(Install)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
