find_package(PkgConfig REQUIRED)
pkg_check_modules(HWLOC REQUIRED IMPORTED_TARGET GLOBAL hwloc>=2.4)

target_sources(ridgebench_harness PRIVATE
               ceilings_table.c memory.c placement.c record.c resources.c team.c topology.c)
target_link_libraries(ridgebench_harness PUBLIC ridgebench_kernels PRIVATE PkgConfig::HWLOC)
target_compile_definitions(ridgebench_harness PUBLIC RIDGEBENCH_VERSION="${PROJECT_VERSION}"
                           PRIVATE RIDGEBENCH_BUILD_TYPE="$<CONFIG>"
                           RIDGEBENCH_SANITIZED=$<BOOL:${RIDGEBENCH_SANITIZE}>)
