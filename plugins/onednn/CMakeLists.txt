set(ONEDNN_ROOT "" CACHE PATH "Prefix of a oneDNN 3.x that was built with OpenMP")

# The prefix is searched here alone: a conda one holds a libgomp that the program must not link.
find_package(dnnl 3 CONFIG QUIET HINTS ${ONEDNN_ROOT})
if(NOT dnnl_FOUND AND ONEDNN_ROOT)
  message(FATAL_ERROR "ONEDNN_ROOT is ${ONEDNN_ROOT}, which holds no oneDNN 3.x")
elseif(NOT dnnl_FOUND)
  message(STATUS "No oneDNN 3.x, so no onednn plug-in (set ONEDNN_ROOT)")
  return()
elseif(NOT DNNL_CPU_THREADING_RUNTIME STREQUAL "OMP")
  message(STATUS "oneDNN in ${dnnl_DIR} does not use OpenMP, so no onednn plug-in")
  return()
endif()

add_plugin(onednn backend.c binary.c chain.c eltwise.c layout.c pool.c prelu.c way.c)
target_link_libraries(plugin_onednn PRIVATE plugin_common DNNL::dnnl)

# A package can depend only on the system's oneDNN. With any other, `cmake --install` has the
# plug-in and the packages leave it out.
get_target_property(library DNNL::dnnl LOCATION)
get_filename_component(folder ${library} DIRECTORY)
set(component onednn)
if(folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
  set(component ridgebench)
else()
  # Named outright, since CMake leaves out a folder that lies within the source tree.
  set_property(TARGET plugin_onednn APPEND PROPERTY INSTALL_RPATH ${folder})
endif()
install(TARGETS plugin_onednn DESTINATION lib/ridgebench COMPONENT ${component})
