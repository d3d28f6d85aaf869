add_unit_test(reference test_reference.c)
