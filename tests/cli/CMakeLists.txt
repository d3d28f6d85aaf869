# add_moody(NAME DEFINITION...): a build of the test backend, as NAME.so in this folder.
function(add_moody name)
  add_plugin(${name} moody.c)
  target_compile_definitions(plugin_${name} PRIVATE NAME="${name}" ${ARGN})
  set_target_properties(plugin_${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY
                                                  ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

add_moody(moody)
add_moody(pooled OWN_POOL)
add_moody(future VERSION=999)

function(add_cli_test name)
  add_test(NAME cli_${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh
                                    $<TARGET_FILE:ridgebench> ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

foreach(name usage backends timing pinning output interrupts)
  add_cli_test(${name})
endforeach()

if(RIDGEBENCH_TEST_ALL)
  add_cli_test(slurm)
  set_tests_properties(cli_slurm PROPERTIES LABELS slurm TIMEOUT 300 SKIP_RETURN_CODE 77)
endif()
