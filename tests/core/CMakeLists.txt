add_unit_test(core_fields test_fields.c)
add_unit_test(core_geometry test_geometry.c)
add_unit_test(core_round_trip test_round_trip.c)
