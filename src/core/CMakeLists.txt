# What a problem means. It sees the plug-in interface and nothing else.
add_library(ridgebench_core STATIC names.c suggest.c)
target_include_directories(ridgebench_core PUBLIC include)
target_link_libraries(ridgebench_core PUBLIC ridgebench_interface m)
