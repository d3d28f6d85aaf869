# What the answer is. It sees the plug-in interface alone, and so shares no code with the kernels.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(ridgebench_ref STATIC ${sources})
target_include_directories(ridgebench_ref PUBLIC include)
target_link_libraries(ridgebench_ref PUBLIC ridgebench_interface m)
# The tests' faulty plug-in links it too.
set_target_properties(ridgebench_ref PROPERTIES POSITION_INDEPENDENT_CODE ON
                                                C_VISIBILITY_PRESET hidden)
