# Registers ridgebench suites as CTest tests of your own project. docs/gating.md has an example.
#
#   ridgebench_add_check(NAME SUITES suite... [BACKEND plug-in] [OPTIONS option...])
#   ridgebench_add_gate(NAME SUITES suite... BASE side NEW side [OPTIONS option...])
#
# A plug-in or a side is a CMake target or a path. Relative paths start at the current source
# folder. Set RIDGEBENCH_EXECUTABLE to choose the program.

include_guard(GLOBAL)

# The file of a target, or else the text as it is.
function(_ridgebench_file result name)
  if(TARGET "${name}")
    set(name "$<TARGET_FILE:${name}>")
  endif()
  set(${result} "${name}" PARENT_SCOPE)
endfunction()

function(_ridgebench_add_test name)
  if(NOT RIDGEBENCH_EXECUTABLE AND TARGET ridgebench::ridgebench)
    set(RIDGEBENCH_EXECUTABLE ridgebench::ridgebench)
  endif()
  if(NOT RIDGEBENCH_EXECUTABLE)
    find_program(RIDGEBENCH_EXECUTABLE ridgebench REQUIRED
                 HINTS "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../../bin")
  endif()
  add_test(NAME ${name} COMMAND "${RIDGEBENCH_EXECUTABLE}" ${ARGN}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(${name} PROPERTIES LABELS ridgebench)
endfunction()

function(ridgebench_add_check name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" BACKEND "SUITES;OPTIONS")
  if(NOT arg_SUITES OR arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "Use ridgebench_add_check(NAME SUITES ... [BACKEND ...] [OPTIONS ...])")
  endif()
  if(arg_BACKEND)
    _ridgebench_file(backend "${arg_BACKEND}")
    list(PREPEND arg_OPTIONS --backend "${backend}")
  endif()
  _ridgebench_add_test(${name} check ${arg_OPTIONS} ${arg_SUITES})
endfunction()

function(ridgebench_add_gate name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "BASE;NEW" "SUITES;OPTIONS")
  if(NOT arg_SUITES OR NOT arg_BASE OR NOT arg_NEW OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "Use ridgebench_add_gate(NAME SUITES ... BASE ... NEW ... [OPTIONS ...])")
  endif()
  _ridgebench_file(base "${arg_BASE}")
  _ridgebench_file(new "${arg_NEW}")
  _ridgebench_add_test(${name} gate --base "${base}" --new "${new}" ${arg_OPTIONS} ${arg_SUITES})
  # Other tests running beside it would be timed too.
  set_tests_properties(${name} PROPERTIES RUN_SERIAL ON)
endfunction()
