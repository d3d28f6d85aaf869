# The installed tree and the packages. The program finds its data and plug-ins relative to itself,
# so these folders are fixed and the tree can be moved.

install(TARGETS ridgebench EXPORT ridgebench DESTINATION bin)
install(DIRECTORY suites configs DESTINATION share/ridgebench)
install(DIRECTORY scripts/slurm DESTINATION share/ridgebench USE_SOURCE_PERMISSIONS)
install(DIRECTORY include/ridgebench DESTINATION include)
install(DIRECTORY docs plugins/example DESTINATION share/doc/ridgebench)
install(FILES README.md DESTINATION share/doc/ridgebench OPTIONAL)
install(FILES LICENSE DESTINATION share/doc/ridgebench RENAME copyright)

set_target_properties(ridgebench_interface PROPERTIES EXPORT_NAME interface)
install(TARGETS ridgebench_interface EXPORT ridgebench INCLUDES DESTINATION include)
install(EXPORT ridgebench NAMESPACE ridgebench:: FILE ridgebench-targets.cmake
        DESTINATION lib/cmake/ridgebench)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(ridgebench-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/ridgebench-config.cmake cmake/RidgebenchTests.cmake
              ${PROJECT_BINARY_DIR}/ridgebench-config-version.cmake
        DESTINATION lib/cmake/ridgebench)

configure_file(cmake/ridgebench.pc.in ridgebench.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/ridgebench.pc DESTINATION share/pkgconfig)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_CONTACT "The ridgebench developers" CACHE STRING "The .deb's Maintainer field")
set(CPACK_PACKAGE_FILE_NAME ridgebench-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} ridgebench ridgebench /)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, chromium")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Checks and times pooling and element-wise kernels on pinned threads, and
rates each against the machine's own ceilings.")
include(CPack)
