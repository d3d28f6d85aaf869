set(XNNPACK_ROOT "" CACHE PATH "Prefix of an installed XNNPACK, built as position-independent code")
if(NOT XNNPACK_ROOT)
  message(STATUS "No XNNPACK_ROOT, so no xnnpack plug-in")
  return()
endif()

add_plugin(xnnpack backend.c function.c map.c pool.c step.c tail.c threads.c view.c)
target_include_directories(plugin_xnnpack SYSTEM PRIVATE ${XNNPACK_ROOT}/include)

# In link order. Which of the later ones exist depends on how XNNPACK was built.
foreach(name XNNPACK xnnpack-microkernels-prod kleidiai pthreadpool cpuinfo)
  find_library(XNNPACK_LIBRARY_${name} ${name} PATHS ${XNNPACK_ROOT} PATH_SUFFIXES lib lib64
               NO_DEFAULT_PATH)
  if(XNNPACK_LIBRARY_${name})
    target_link_libraries(plugin_xnnpack PRIVATE ${XNNPACK_LIBRARY_${name}})
  endif()
endforeach()
if(NOT XNNPACK_LIBRARY_XNNPACK)
  message(FATAL_ERROR "XNNPACK_ROOT is ${XNNPACK_ROOT}, which holds no XNNPACK library")
endif()

# XNNPACK has no version number, so the record names its header by a checksum.
file(SHA1 ${XNNPACK_ROOT}/include/xnnpack.h header_sum)
string(SUBSTRING ${header_sum} 0 10 header_sum)
target_compile_definitions(plugin_xnnpack PRIVATE XNNPACK_HEADER_SUM="${header_sum}")

find_package(Threads REQUIRED)
target_link_libraries(plugin_xnnpack PRIVATE plugin_common Threads::Threads stdc++)
# To load the system's libstdc++ needlessly would shut out the newer one of conda's oneDNN.
target_link_options(plugin_xnnpack PRIVATE LINKER:--exclude-libs,ALL,--as-needed)
install(TARGETS plugin_xnnpack DESTINATION lib/ridgebench)
