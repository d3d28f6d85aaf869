add_unit_test(placement test_placement.c)
target_link_libraries(test_placement PRIVATE PkgConfig::HWLOC)
add_unit_test(machine_record test_record.c)
