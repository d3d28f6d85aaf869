add_unit_test(run_plan test_plan.c)
add_unit_test(run_numbers test_numbers.c)

add_unit_test(run_balance test_balance.c)
target_include_directories(test_run_balance PRIVATE ${PROJECT_SOURCE_DIR}/src/kernels)
target_compile_definitions(test_run_balance PRIVATE
                           HEADLINE_SUITE="${PROJECT_SOURCE_DIR}/suites/headline.yaml")
