find_package(PkgConfig REQUIRED)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET GLOBAL yaml-0.1)
find_package(Iconv REQUIRED) # part of glibc, but conda has its own

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
target_sources(ridgebench_harness PRIVATE ${sources})
target_link_libraries(ridgebench_harness PUBLIC ridgebench_core PRIVATE PkgConfig::YAML Iconv::Iconv)

# Lets a program in the build folder find the shipped files where an installed one would.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/ridgebench)
foreach(folder suites configs)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/ridgebench/${folder}
       SYMBOLIC)
endforeach()
