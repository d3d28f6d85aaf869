add_unit_test(results_csv test_csv.c)
add_unit_test(results_summary test_summary.c)
