# What a problem means. It sees the plug-in interface and nothing else.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(ridgebench_core STATIC ${sources})
target_include_directories(ridgebench_core PUBLIC include)
target_link_libraries(ridgebench_core PUBLIC ridgebench_interface m)
