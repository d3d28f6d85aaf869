# Plug-ins see include/ alone, as an outsider's would.

# add_plugin(NAME SOURCE...): builds NAME.so where the program looks for backends.
function(add_plugin name)
  add_library(plugin_${name} MODULE ${ARGN})
  target_link_libraries(plugin_${name} PRIVATE ridgebench_interface m)
  set_target_properties(plugin_${name} PROPERTIES
                        OUTPUT_NAME ${name} PREFIX "" C_VISIBILITY_PRESET hidden
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/ridgebench)
endfunction()

add_library(plugin_common STATIC EXCLUDE_FROM_ALL common/answer.c common/race.c)
target_include_directories(plugin_common PUBLIC common)
target_link_libraries(plugin_common PUBLIC ridgebench_interface)
set_target_properties(plugin_common PROPERTIES POSITION_INDEPENDENT_CODE ON
                                               C_VISIBILITY_PRESET hidden)

# The example is a lesson, not a rival: it stays out of the folder that `--backend all` searches.
add_plugin(example example/example.c)
target_link_libraries(plugin_example PRIVATE OpenMP::OpenMP_C)
set_target_properties(plugin_example PROPERTIES LIBRARY_OUTPUT_DIRECTORY
                                                ${CMAKE_CURRENT_BINARY_DIR})

add_subdirectory(onednn)
add_subdirectory(xnnpack)
