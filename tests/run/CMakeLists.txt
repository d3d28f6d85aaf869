add_unit_test(run_plan test_plan.c)
add_unit_test(run_numbers test_numbers.c)
