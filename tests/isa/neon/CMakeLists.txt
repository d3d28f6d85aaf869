# A project of its own, which a test cross-compiles: the kernels and the programs that try them,
# without the harness and so without hwloc and libyaml.
cmake_minimum_required(VERSION 4.4)
project(ridgebench_neon_tests VERSION 0 LANGUAGES C)
get_filename_component(top ${PROJECT_SOURCE_DIR}/../../.. ABSOLUTE)

set(CMAKE_C_STANDARD 23)
set(CMAKE_C_EXTENSIONS OFF)
include(${top}/cmake/CompilerOptions.cmake)
find_package(OpenMP REQUIRED COMPONENTS C)

add_library(ridgebench_interface INTERFACE)
target_include_directories(ridgebench_interface INTERFACE ${top}/include)
add_subdirectory(${top}/src/kernels kernels)
# No test here runs the portable loops, and specialising them would be over half of the build.
target_compile_definitions(ridgebench_portable PRIVATE SIMD_OUT_OF_LINE)
target_compile_options(ridgebench_portable PRIVATE -O0)

include(../programs.cmake)
add_conformance(neon neon)
